#include "core/training/augmentation/example_sampler.h"

#include "core/domain/tr.h"
#include "core/image/resample.h"
#include "core/training/augmentation/view_augmentation.h"

namespace dn {
namespace {

/// Returns the `side` × `side` crop of `map` at (x, y), padded with `fillValue`.
Tensor cropPaddedSquare(const Tensor& map, std::int64_t x, std::int64_t y, std::int64_t side, int fillValue) {
    Tensor cropped = map.slice(0, y, y + side).slice(1, x, x + side);
    if (cropped.size(0) == side && cropped.size(1) == side) return cropped;
    return torch::constant_pad_nd(cropped, {0, 0, 0, side - cropped.size(1), 0, side - cropped.size(0)}, fillValue);
}

}  // namespace

ExampleSampler::ExampleSampler(const TrainingSet& trainingSet, const Network& network, const Recipe& recipe)
    : trainingSet_(trainingSet), network_(network), recipe_(recipe) {
    rebuildIndex();
}

void ExampleSampler::rebuildIndex() {
    objects_.clear();
    cumulativeObjectWeights_.clear();
    cumulativeClassWeights_.clear();
    edgeBoxCache_.clear();
    imagesByClass_.assign(trainingSet_.classes().size(), {});
    std::vector<int> objectCounts(trainingSet_.classes().size());
    for (const TrainingImage& image : trainingSet_.training()) {
        edgeBoxCache_.try_emplace(&image);
        for (const int classIndex : image.classIndices) imagesByClass_[classIndex].push_back(&image);
        for (const ObjectInfo& object : image.objects) {
            objects_.push_back({&image, &object});
            ++objectCounts[object.classId];
        }
    }
    double sum = 0;
    for (const ObjectRef& objectRef : objects_)
        cumulativeObjectWeights_.push_back(sum += std::pow(objectCounts[objectRef.object->classId], -recipe_.balance));
    sum = 0;
    for (const auto& images : imagesByClass_)
        cumulativeClassWeights_.push_back(sum += images.empty() ? 0 : std::pow(images.size(), 1 - recipe_.balance));
}

TrainingStage ExampleSampler::filterSupportedKinds(TrainingStage stage) const {
    const Capabilities& capabilities = network_.capabilities();
    if (capabilities.cropSide == 0 || objects_.empty()) stage.objects = stage.proposals = 0;
    if (capabilities.imageStride == 0) stage.regions = 0;
    if (!capabilities.proposesBoxes || objects_.empty()) stage.layouts = 0;
    if (!capabilities.supportsPrompts) stage.clickRounds = 0;
    if (stage.objects + stage.proposals + stage.regions + stage.layouts == 0) {
        throw Error(i18n::tr("the stage '{}' has no training examples for {} with these labels", stage.name,
                             network_.metadata().architecture));
    }
    return stage;
}

View ExampleSampler::sampleView(const TrainingImage& image, RandomStream& rng) const {
    if (!image.views.empty()) return image.views[rng.sampleIndex(image.views.size())];
    const double scale = recipe_.views[rng.sampleIndex(recipe_.views.size())].scale;
    const Size size = network_.computeViewSize(image.window, scale);
    return {image.bounds, toTensor(resampleImage(trainingSet_.loadTile(image)->image, image.bounds, size))};
}

Tensor ExampleSampler::applyColorJitter(const Tensor& pixels, RandomStream& rng) const {
    const double maxJitter = recipe_.augmentation.colorJitter;
    const double contrast = rng.sampleUniform(1 - maxJitter, 1 + maxJitter);
    const auto sampleGain = [&] {
        return static_cast<float>(contrast * rng.sampleUniform(1 - maxJitter / 3, 1 + maxJitter / 3));
    };
    const Tensor gains = torch::tensor({sampleGain(), sampleGain(), sampleGain()}).repeat(pixels.size(1));
    const double offset = 128 * (1 - contrast + rng.sampleUniform(-maxJitter, maxJitter));
    return pixels.flatten(1).to(torch::kFloat).mul_(gains).add_(offset).clamp_(0, 255).view(pixels.sizes());
}

RegionExample ExampleSampler::sampleRegion(RandomStream& rng) const {
    // Sampling only around a selected class would underrepresent background-only regions.
    constexpr double uniformSamplingProbability = 0.35;
    const auto targetClass = rng.sampleBernoulli(uniformSamplingProbability)
                                 ? std::nullopt
                                 : std::optional(rng.sampleWeightedIndex(cumulativeClassWeights_));
    const TrainingImage& image =
        targetClass ? *imagesByClass_[*targetClass][rng.sampleIndex(imagesByClass_[*targetClass].size())]
                    : trainingSet_.training()[rng.sampleIndex(trainingSet_.training().size())];
    const View view = sampleView(image, rng);
    const Size size = getSpatialSize(view.pixels);
    const int stride = network_.capabilities().imageStride;
    const auto tile = trainingSet_.loadTile(image);
    const Size gridSize{size.width / stride, size.height / stride};
    const LabelMap labels = resampleIds(tile->labels.classes, image.bounds, gridSize);

    const Point anchor = sampleLabeledPixel(labels, targetClass, rng);
    const int side = recipe_.regionSide;
    const int patchSize = network_.patchSize();
    const auto sampleOrigin = [&](int anchorPosition, int length) {
        return std::clamp(anchorPosition * stride / patchSize - rng.sampleIndex(side / patchSize), 0,
                          std::max(0, length - side) / patchSize) *
               patchSize;
    };
    const int x = sampleOrigin(anchor.x, size.width);
    const int y = sampleOrigin(anchor.y, size.height);
    // A streamed view was oriented before encoding. Reorienting its tokens would blur the positions within a patch.
    const Orientation orientation =
        recipe_.isStreamed() ? Orientation() : sampleOrientation(network_, recipe_.augmentation, rng);
    const auto makeTarget = [&](const LabelMap& ids) {
        return orientation(
                   cropPaddedSquare(toTensor(ids).unsqueeze(2), x / stride, y / stride, side / stride, ignoreId))
            .squeeze(2);
    };
    return {applyColorJitter(orientation(cropPaddedSquare(view.pixels, x, y, side, 0)), rng),
            view.tokens.defined()
                ? orientation(cropPaddedSquare(view.tokens, x / patchSize, y / patchSize, side / patchSize, 0))
                : Tensor(),
            makeTarget(labels),
            tile->cores.empty() ? Tensor() : makeTarget(resampleIds(tile->cores, image.bounds, gridSize))};
}

LayoutExample ExampleSampler::sampleLayout(RandomStream& rng) const {
    const TrainingImage& image = trainingSet_.training()[rng.sampleIndex(trainingSet_.training().size())];
    const View view = sampleView(image, rng);
    const auto tile = trainingSet_.loadTile(image);
    const Size gridSize{static_cast<int>(view.tokens.size(1)) * 2, static_cast<int>(view.tokens.size(0)) * 2};
    const LabelMap classes = resampleIds(tile->labels.classes, image.bounds, gridSize);
    const ObjectMap objectIds = resampleIds(tile->labels.objects, image.bounds, gridSize);
    const float scaleX = static_cast<float>(gridSize.width) / static_cast<float>(image.bounds.width());
    const float scaleY = static_cast<float>(gridSize.height) / static_cast<float>(image.bounds.height());
    const Orientation orientation{.flipHorizontal = rng.sampleBernoulli(0.5)};

    const Tensor boxes = torch::zeros({gridSize.height, gridSize.width, 4});
    const Tensor weights = torch::zeros({gridSize.height, gridSize.width});
    auto boxValues = boxes.accessor<float, 3>();
    auto weightValues = weights.accessor<float, 2>();
    for (const ObjectInfo& object : image.objects) {
        std::array coordinates{static_cast<float>(object.box.x0) * scaleX, static_cast<float>(object.box.y0) * scaleY,
                               static_cast<float>(object.box.x1) * scaleX, static_cast<float>(object.box.y1) * scaleY};
        const Box cellBounds = intersect({static_cast<int>(coordinates[0]), static_cast<int>(coordinates[1]),
                                          static_cast<int>(coordinates[2]) + 1, static_cast<int>(coordinates[3]) + 1},
                                         objectIds.bounds());
        if (orientation.flipHorizontal)
            coordinates = {static_cast<float>(gridSize.width) - coordinates[2], coordinates[1],
                           static_cast<float>(gridSize.width) - coordinates[0], coordinates[3]};
        // Weighting cells by area^-0.75 gives a small object nearly the same total weight as a large one.
        const float weight = std::pow(std::max(1.0F, static_cast<float>(object.area) * scaleX * scaleY), -0.75F);
        for (int y = cellBounds.y0; y < cellBounds.y1; ++y) {
            for (int x = cellBounds.x0; x < cellBounds.x1; ++x) {
                if (objectIds.at(x, y) != object.id) continue;
                weightValues[y][x] = weight;
                std::ranges::copy(coordinates, &boxValues[y][x][0]);
            }
        }
    }
    const Tensor backgroundMask =
        toTensor(classes).to(torch::kInt).eq(findBackgroundIndex(trainingSet_.classes()).value_or(-1));
    return {orientation(view.tokens), orientation(boxes).flatten(0, 1), orientation(weights).flatten(),
            orientation(backgroundMask).flatten().to(torch::kFloat)};
}

}  // namespace dn
