#include "core/image/resample.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/nn/hints.h"
#include "core/training/augmentation/click_simulation.h"
#include "core/training/augmentation/example_sampler.h"
#include "core/training/augmentation/view_augmentation.h"

namespace dn {
namespace {

constexpr double minProposalIou = 0.5;

/// Moves each edge by up to `maxFraction` of the box's width or height, and clips the result to `imageBounds`.
Box jitterBoxEdges(const Box& box, double maxFraction, const Box& imageBounds, RandomStream& rng) {
    const auto sampleOffset = [&](int length) {
        return static_cast<int>(std::lround(length * rng.sampleUniform(-maxFraction, maxFraction)));
    };
    const Box jittered{box.x0 + sampleOffset(box.width()), box.y0 + sampleOffset(box.height()),
                       box.x1 + sampleOffset(box.width()), box.y1 + sampleOffset(box.height())};
    const Box clipped = intersect(jittered, imageBounds);
    return clipped.empty() ? box : clipped;
}

Box sampleRandomBox(const Box& imageBounds, RandomStream& rng) {
    const double scale = rng.sampleLogUniform(0.08, 0.8);
    const auto sampleLength = [&](int maxLength) {
        return std::clamp(static_cast<int>(maxLength * scale * rng.sampleLogUniform(0.6, 1.6)), 1, maxLength);
    };
    const Size size{sampleLength(imageBounds.width()), sampleLength(imageBounds.height())};
    const int x = rng.sampleIndex(imageBounds.width() - size.width + 1);
    return Box::fromSize(size).translated(x, rng.sampleIndex(imageBounds.height() - size.height + 1));
}

Box jitterBoxPosition(const Box& square, double maxFraction, RandomStream& rng) {
    const auto sampleOffset = [&] {
        return static_cast<int>(std::lround(square.width() * rng.sampleUniform(-maxFraction, maxFraction)));
    };
    const int dx = sampleOffset();
    return square.translated(dx, sampleOffset());
}

}  // namespace

BoxExample ExampleSampler::cropExample(const ObjectRef& objectRef, Box square, RandomStream& rng) const {
    const double cropFraction = recipe_.augmentation.cropFraction;
    const Box crop =
        jitterBoxPosition(makeSquareCrop(square, cropFraction), (1 - cropFraction) / cropFraction / 2, rng);
    const Capabilities& capabilities = network_.capabilities();
    const Size size{capabilities.cropSide, capabilities.cropSide};
    const auto tile = trainingSet_.loadTile(*objectRef.image);
    BoxExample example{.view = objectRef.image->views.empty() ? View() : sampleView(*objectRef.image, rng),
                       .crop = crop,
                       .pixels = toTensor(resampleImage(tile->image, crop, size)),
                       .classes = toTensor(resampleIds(tile->labels.classes, crop,
                                                       {capabilities.scoreSide, capabilities.scoreSide}, ignoreId)),
                       .hints = makeEmptyHints(crop, size.width, objectRef.image->bounds)};

    const ObjectMap objectIds = resampleIds(tile->labels.objects, crop, size);
    Mask objectMask = resampleIds(tile->labels.classes, crop, size, ignoreId);
    const auto hintValues = example.hints.accessor<float, 3>();
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            // An unlabeled pixel may belong to the object, so it is ignored unless it lies outside the object's box.
            const Point pixel{crop.x0 + static_cast<int>((x + 0.5) * crop.width() / size.width),
                              crop.y0 + static_cast<int>((y + 0.5) * crop.height() / size.height)};
            const bool isUnknown = objectMask.at(x, y) == ignoreId &&
                                   (objectRef.object->box.contains(pixel) || hintValues[y][x][hint::insideImage] == 0);
            objectMask.at(x, y) =
                isUnknown ? ignoreId : static_cast<std::uint8_t>(objectIds.at(x, y) == objectRef.object->id);
        }
    }
    example.objectMask = toTensor(objectMask);
    return example;
}

BoxExample ExampleSampler::augmentExample(BoxExample example, RandomStream& rng) const {
    example.orientation = sampleOrientation(network_, recipe_.augmentation, rng);
    for (Tensor* map : {&example.pixels, &example.classes, &example.objectMask, &example.hints})
        *map = example.orientation(*map).contiguous();
    example.pixels = applyColorJitter(example.pixels, rng);
    return example;
}

BoxExample ExampleSampler::sampleObject(RandomStream& rng) const {
    const ObjectRef& objectRef = objects_[rng.sampleWeightedIndex(cumulativeObjectWeights_)];
    const Box& objectBox = objectRef.object->box;
    const bool supportsPrompts = network_.capabilities().supportsPrompts;
    const bool isClickOnly = supportsPrompts && rng.sampleBernoulli(0.12);
    const Box promptBox = supportsPrompts && rng.sampleBernoulli(0.5)
                              ? jitterBoxEdges(objectBox, 0.11, objectRef.image->bounds, rng)
                              : objectBox;

    // For a click-only prompt, inference starts with a crop of arbitrary scale and ends with a tight one, so sample
    // both.
    double contextFactor = supportsPrompts ? rng.sampleUniform(1.14, 1.28) : cropContextFactor;
    if (isClickOnly)
        contextFactor = rng.sampleBernoulli(0.5) ? rng.sampleUniform(1.25, 1.7) : rng.sampleLogUniform(0.7, 6);
    const double positionJitter = isClickOnly ? 0.12 : 0.02;
    BoxExample example = cropExample(
        objectRef,
        jitterBoxPosition(makeSquareCrop(promptBox, contextFactor), supportsPrompts ? positionJitter : 0, rng), rng);

    const auto closeUp = objectRef.image->closeUps.find(objectRef.object->id);
    if (closeUp != objectRef.image->closeUps.end() && contextFactor < 1.6 && rng.sampleBernoulli(0.8))
        example.view = closeUp->second;
    if (isClickOnly) {
        simulateInitialClick(example.hints, example.objectMask, rng);
    } else {
        drawBoxHint(example.hints, hint::userBox, example.crop, promptBox);
    }

    // Only the central object keeps its label.
    const auto stride = example.objectMask.size(0) / example.classes.size(0);
    const Tensor isOutsideObject =
        example.objectMask.slice(0, stride / 2, std::nullopt, stride).slice(1, stride / 2, std::nullopt, stride).eq(0);
    example.classes.masked_fill_(isOutsideObject & example.classes.ne(ignoreId),
                                 findBackgroundIndex(trainingSet_.classes()).value_or(ignoreId));
    return augmentExample(std::move(example), rng);
}

Box ExampleSampler::sampleProposalBox(const ObjectRef& objectRef, RandomStream& rng) const {
    const Box& objectBox = objectRef.object->box;
    const Box& bounds = objectRef.image->bounds;
    if (rng.sampleBernoulli(recipe_.randomProposalFraction))
        return rng.sampleBernoulli(0.5) ? sampleRandomBox(bounds, rng) : jitterBoxEdges(objectBox, 0.6, bounds, rng);
    if (recipe_.edgeBoxes) {
        constexpr int candidateCount = 1000;
        auto& cached = edgeBoxCache_.at(objectRef.image);
        std::call_once(cached.first, [&] {
            cached.second = loadOrComputeEdgeBoxes(trainingSet_.loadTile(*objectRef.image)->image, candidateCount,
                                                   recipe_.edgeModel, recipe_.proposalsDirectory);
        });
        std::vector<Box> overlappingBoxes;
        for (const Proposal& proposal : cached.second) {
            if (computeIou(proposal.box, objectBox) >= minProposalIou) overlappingBoxes.push_back(proposal.box);
        }
        if (!overlappingBoxes.empty()) return overlappingBoxes[rng.sampleIndex(overlappingBoxes.size())];
    }
    while (true) {
        const Box box = jitterBoxEdges(objectBox, rng.sampleUniform(0.05, 0.35), bounds, rng);
        if (computeIou(box, objectBox) >= minProposalIou) return box;
    }
}

BoxExample ExampleSampler::sampleProposal(RandomStream& rng) const {
    const ObjectRef& objectRef = objects_[rng.sampleWeightedIndex(cumulativeObjectWeights_)];
    const Box box = sampleProposalBox(objectRef, rng);
    BoxExample example = cropExample(objectRef, makeSquareCrop(box), rng);
    drawBoxHint(example.hints, hint::proposedBox, example.crop, box);
    if (computeIou(box, objectRef.object->box) < minProposalIou) example.objectMask.fill_(ignoreId);
    return augmentExample(std::move(example), rng);
}

}  // namespace dn
