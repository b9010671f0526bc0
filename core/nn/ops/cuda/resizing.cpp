#include "core/domain/tr.h"
#include "core/nn/ops/cuda/launch.h"
#include "core/nn/ops/cuda/pipeline_ops.h"
#include "core/nn/tensors.h"

namespace dn::cuda {

Tensor resampleCrops(const Image& image, std::vector<Box> squares, int side, const torch::Device& device) {
    Box sourceRegion;
    for (const Box& square : squares) sourceRegion = unite(sourceRegion, intersect(square, image.bounds()));
    for (Box& square : squares) square = square.translated(-sourceRegion.x0, -sourceRegion.y0);
    const Tensor pixels = copyToDevice(image.cropped(sourceRegion).pixels(), device);
    const Tensor boxes = copyToDevice(std::span(squares), device);
    Tensor crops = torch::empty({std::ssize(squares), side, side, 3}, pixels.options());
    launchKernel(ResampleCrops{getDataPointer<Rgb>(pixels), sourceRegion.size(), getDataPointer<Box>(boxes), side,
                               getDataPointer<Rgb>(crops)},
                 crops.numel() / 3, device);
    return crops;
}

void aggregateScores(const Tensor& scores, std::span<const Box> crops, const Box& window, Aggregation rule,
                     const Tensor& map) {
    if (scores.size(1) != map.size(2))
        throw Error(i18n::tr("the model's scores have {} channels; expected {}, one for each class", scores.size(1),
                             map.size(2)));
    const Size size{static_cast<int>(map.size(1)), static_cast<int>(map.size(0))};
    const Size scoreSize{static_cast<int>(scores.size(3)), static_cast<int>(scores.size(2))};
    // Use the CPU's interpolation taps so that both backends align boxes identically.
    std::vector<BilinearTap> taps;
    const auto addTaps = [&taps](const GridAxis& source, const GridAxis& target, int first, int end) {
        for (int cell = 0; cell < target.cellCount; ++cell)
            taps.push_back(cell >= first && cell < end ? source.computeTap(target.getCellCenter(cell))
                                                       : BilinearTap{-1});
    };
    const Grid grid(window, size);
    for (const Box& crop : crops) {
        const Box cells = grid.mapToCells(crop);
        const Grid cropGrid(crop, scoreSize);
        addTaps(cropGrid.xAxis, grid.xAxis, cells.x0, cells.x1);
        addTaps(cropGrid.yAxis, grid.yAxis, cells.y0, cells.y1);
    }
    const Tensor deviceTaps = copyToDevice(std::span(taps), map.device());
    const Tensor values = toChannelsLast(scores).contiguous();
    dispatchByDtype(values, [&]<class Value>(Value) {
        launchKernel(Aggregate<Value>{getDataPointer<Value>(values), scoreSize, static_cast<int>(crops.size()),
                                      static_cast<int>(map.size(2)), getDataPointer<BilinearTap>(deviceTaps), size,
                                      rule == Aggregation::max, getDataPointer<float>(map)},
                     map.numel(), map.device());
    });
}

}  // namespace dn::cuda
