#include "core/io/png_encoder.h"

#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <csetjmp>

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

/// Exceptions must not propagate through libpng, so its callbacks store the error here and longjmp to writePng.
struct PngOutput {
    std::string bytes;
    std::array<char, 200> errorMessage{};
};

[[noreturn]] void handlePngError(png_structp png, png_const_charp cause) {
    auto& errorMessage = static_cast<PngOutput*>(png_get_error_ptr(png))->errorMessage;
    std::string_view(cause).copy(errorMessage.data(), errorMessage.size() - 1);
    png_longjmp(png, 1);
}

void appendPngBytes(png_structp png, png_bytep bytes, std::size_t count) {
    bool isAllocated = true;
    try {
        static_cast<PngOutput*>(png_get_io_ptr(png))->bytes.append(reinterpret_cast<const char*>(bytes), count);
    } catch (const std::bad_alloc&) {
        isAllocated = false;
    }
    if (!isAllocated) png_error(png, "out of memory");
}

/// Mask rows mostly repeat the previous row, so the fixed Up filter with run-length encoding is both fast and compact.
/// Qt's writer offers neither, and masks are saved after every brush stroke.
template <class T>
bool writePng(png_structp png, png_infop info, const Raster<T>& raster, const std::span<const png_color>& palette) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_IHDR(png, info, raster.width(), raster.height(), 8 * sizeof(T),
                 palette.empty() ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!palette.empty()) png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_set_check_for_invalid_index(png, 0);
    png_write_info(png, info);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
    for (int y = 0; y < raster.height(); ++y) png_write_row(png, reinterpret_cast<png_const_bytep>(raster.row(y)));
    png_write_end(png, nullptr);
    return true;
}

template <class T>
std::string encodePng(const Raster<T>& raster, std::span<const png_color> palette = {}) {
    PngOutput output;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &output, handlePngError, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &output, appendPngBytes, [](png_structp /*png*/) {});
    const bool wasCreated = info != nullptr;
    const bool succeeded = wasCreated && writePng(png, info, raster, palette);
    png_destroy_write_struct(&png, &info);
    if (!wasCreated) throw std::bad_alloc();
    if (!succeeded) throw Error(i18n::tr("a mask cannot be encoded: {}", output.errorMessage.data()));
    return std::move(output.bytes);
}

}  // namespace

std::string encodeLabelMap(const LabelMap& labels, const ClassTable& classes) {
    const auto toPngColor = [](Rgb color) { return png_color{color.r, color.g, color.b}; };
    std::array<png_color, 256> palette{};
    for (std::size_t id = 0; id < palette.size(); ++id) palette[id] = toPngColor(getPaletteColor(id));
    for (const ClassInfo& info : classes) palette[info.id] = toPngColor(info.color);
    return encodePng(labels, palette);
}

std::string encodeObjectMap(const ObjectMap& objects) { return encodePng(objects); }

std::string encodeBinaryMask(Mask mask) {
    for (std::uint8_t& level : mask.pixels()) level = level != 0 ? 255 : 0;
    return encodePng(mask);
}

std::string encodeGrayscale(const Mask& levels) { return encodePng(levels); }

}  // namespace dn
