#include "core/training/data/decoded_tile.h"

#include <array>

#include "core/image/objects.h"
#include "core/image/resample.h"
#include "core/io/tensor_file.h"

namespace dn {
namespace {

template <class TileType, class Visitor>
void forEachRaster(TileType& tile, const Visitor& visit) {
    visit("image", tile.image);
    visit("classes", tile.labels.classes);
    visit("objects", tile.labels.objects);
    visit("cores", tile.cores);
}

}  // namespace

std::int64_t DecodedTile::computeByteSize() const {
    std::size_t total = 0;
    forEachRaster(*this, [&total](const char* /*name*/, const auto& raster) { total += raster.pixels().size_bytes(); });
    return static_cast<std::int64_t>(total);
}

DecodedTile extractTrainingTile(const LoadedSample& sample, const Box& window, Size size, const ClassTable& classes) {
    DecodedTile tile{resampleImage(*sample.image, window, size),
                     {resampleIds(sample.labels->classes, window, size, ignoreId), {}}};
    Labels& labels = tile.labels;
    std::array<ClassId, 256> idToIndex{};
    for (int id = 0; id < std::ssize(idToIndex); ++id)
        idToIndex.at(id) = findClassIndexById(classes, id).value_or(ignoreId);
    for (ClassId& id : labels.classes.pixels()) id = idToIndex[id];
    if (!sample.labels->objects.empty()) labels.objects = resampleIds(sample.labels->objects, window, size);
    labelUnassignedComponents(labels, findBackgroundIndex(classes));
    return tile;
}

void writeDecodedTile(const std::filesystem::path& file, const DecodedTile& tile) {
    TensorFile contents;
    forEachRaster(tile, [&contents](const char* name, const auto& raster) {
        contents.tensors[name] = {"U8",
                                  {raster.height(), raster.width(), sizeof(*raster.data())},
                                  {reinterpret_cast<const char*>(raster.data()), raster.pixels().size_bytes()}};
    });
    writeTensorFile(file, contents);
}

DecodedTile readDecodedTile(const std::filesystem::path& file) {
    const TensorFile contents = readTensorFile(file);
    DecodedTile tile;
    forEachRaster(tile, [&contents]<class T>(const char* name, Raster<T>& raster) {
        const auto& stored = contents.tensors.at(name);
        raster = Raster<T>({static_cast<int>(stored.shape.at(1)), static_cast<int>(stored.shape.at(0))});
        std::copy_n(stored.bytes.data(), raster.pixels().size_bytes(), reinterpret_cast<char*>(raster.data()));
    });
    return tile;
}

}  // namespace dn
