#include "core/training/augmentation/example_sheet.h"

#include "core/image/resample.h"

namespace dn {

Image renderExampleSheet(const ExampleSampler& sampler, const TrainingStage& stage, const ClassTable& classes,
                         RandomStream rng) {
    constexpr int side = 112;
    constexpr int gap = 8;
    constexpr int columns = 4;
    constexpr int rows = 4;
    Image sheet({columns * (2 * side + gap) - gap, rows * (side + gap) - gap}, {255, 255, 255});
    const auto drawCell = [&](int cell, const Tensor& pixels, const Tensor& classIndices) {
        const Image image = toImage(pixels.to(torch::kByte));
        const Mask sourceLabels = toMask(classIndices);
        const Mask labels = resampleIds(sourceLabels, sourceLabels.bounds(), {side, side});
        Image colors(labels.size());
        std::ranges::transform(labels.pixels(), colors.pixels().begin(), [&](ClassId index) {
            return index == ignoreId ? getPaletteColor(ignoreId) : classes[index].color;
        });
        const Point topLeft{cell % columns * (2 * side + gap), cell / columns * (side + gap)};
        sheet.paste(resampleImage(image, image.bounds(), {side, side}), topLeft);
        sheet.paste(colors, {topLeft.x + side, topLeft.y});
    };

    // The example kinds appear in the same proportions as in a step.
    const int exampleCount = stage.objects + stage.proposals + stage.regions;
    for (int cell = 0; cell < rows * columns && exampleCount > 0; ++cell) {
        const int exampleIndex = cell * exampleCount / (rows * columns);
        if (exampleIndex < stage.objects + stage.proposals) {
            const BoxExample box =
                exampleIndex < stage.objects ? sampler.sampleObject(rng) : sampler.sampleProposal(rng);
            drawCell(cell, box.pixels, box.classes);
        } else {
            const RegionExample region = sampler.sampleRegion(rng);
            drawCell(cell, region.pixels, region.classes);
        }
    }
    return sheet;
}

}  // namespace dn
