#include "core/nn/tensors.h"

namespace dn {
namespace {

template <class T>
Raster<T> toRaster(const Tensor& map, torch::ScalarType type) {
    Raster<T> raster(getSpatialSize(map));
    torch::from_blob(raster.data(), map.sizes(), type).copy_(map.detach());
    return raster;
}

}  // namespace

Tensor toTensor(const Image& image) {
    return torch::from_blob(const_cast<Rgb*>(image.data()), {image.height(), image.width(), 3}, torch::kByte).clone();
}

Tensor toTensor(const Raster<std::uint8_t>& ids) {
    return torch::from_blob(const_cast<std::uint8_t*>(ids.data()), {ids.height(), ids.width()}, torch::kByte).clone();
}

Tensor toTensor(const ScoreMap& map) {
    return torch::from_blob(const_cast<float*>(map.data()), {map.height(), map.width(), map.channels()}).clone();
}

Image toImage(const Tensor& pixels) { return toRaster<Rgb>(pixels, torch::kByte); }

Mask toMask(const Tensor& values) { return toRaster<std::uint8_t>(values, torch::kByte); }

FloatMap toFloatMap(const Tensor& values) { return toRaster<float>(values, torch::kFloat); }

ScoreMap toScoreMap(const Tensor& scores) {
    const Tensor interleaved = scores.permute({1, 2, 0});
    ScoreMap map(getSpatialSize(interleaved), static_cast<int>(scores.size(0)));
    torch::from_blob(map.data(), interleaved.sizes(), torch::kFloat).copy_(interleaved);
    return map;
}

Tensor preprocessPixels(const Tensor& pixels, const Preprocessing& preprocessing, const Runtime& runtime) {
    const auto& [bgr, mean, deviation] = preprocessing;
    const auto toDeviceTensor = [&](const std::array<float, 3>& values) {
        return torch::tensor(at::ArrayRef<float>(values)).to(runtime.device);
    };
    const Tensor values = pixels.to(runtime.device).contiguous().to(c10::promoteTypes(runtime.dtype, torch::kFloat));
    return toChannelsFirst(((bgr ? values.flip(3) : values) - toDeviceTensor(mean)).div_(toDeviceTensor(deviation)));
}

Tensor resizeFeatureMaps(const Tensor& maps, std::int64_t height, std::int64_t width) {
    return torch::upsample_bilinear2d(maps, {height, width}, false);
}

Tensor Orientation::operator()(Tensor map) const {
    if (flipHorizontal) map = map.flip(1);
    if (flipVertical) map = map.flip(0);
    return transpose ? map.transpose(0, 1) : map;
}

}  // namespace dn
