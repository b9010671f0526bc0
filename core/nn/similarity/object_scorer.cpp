#include "core/nn/similarity/object_scorer.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/nn/similarity/cell_masks.h"

namespace dn {
namespace {

/// Returns one row per mask: its mean inputs, followed by its size and its elongation.
Tensor describeObjects(std::span<const CroppedMask> masks, const CellInputs& inputs) {
    std::vector<float> shapes;
    for (const CroppedMask& mask : masks) {
        const cv::Moments moments = cv::moments(asMat(mask.mask), true);
        shapes.push_back(static_cast<float>(0.3 * std::log(moments.m00)));
        shapes.push_back(static_cast<float>(std::log(moments.nu20 + moments.nu02 + 0.01)));
    }
    return torch::cat({inputs.average(masks), torch::tensor(shapes, torch::kFloat).view({std::ssize(masks), 2})}, 1);
}

/// Returns a logit from the mean foreground probability, and from how well the predicted depth fits the mask: poorly
/// for a fragment, or for several merged objects.
double computeMaskLogit(const CroppedMask& mask, const ObjectMaps& maps) {
    const FloatMap depth = computeObjectDepth(mask, maps.depth.size());
    const cv::Mat predictedDepth = asMat(maps.depth)(asRect(mask.box));
    const auto computeMean = [&](const cv::Mat& values) { return cv::mean(values, asMat(mask.mask))[0]; };
    const double depthIou =
        computeMean(cv::min(asMat(depth), predictedDepth)) / computeMean(cv::max(asMat(depth), predictedDepth));
    return 8 * (computeMean(asMat(maps.foreground)(asRect(mask.box))) - 0.8) + 6 * (depthIou - 0.55);
}

}  // namespace

ObjectScorer::ObjectScorer(std::span<const LabeledTile> tiles, std::span<const CellInputs> inputs,
                           Discriminant discriminant, double priorWeight)
    : discriminant_(std::move(discriminant)), priorWeight_(priorWeight) {
    std::vector<Tensor> accepted;
    std::vector<Tensor> rejected;
    for (const auto& [tile, tileInputs] : std::views::zip(tiles, inputs)) {
        for (const auto& [classId, masks] : tile.labelsByClass) {
            accepted.push_back(describeObjects(masks, tileInputs));
            acceptedClasses_.insert(acceptedClasses_.end(), masks.size(), classId);
        }
        rejected.push_back(describeObjects(tile.rejected, tileInputs));
    }
    acceptedDescriptors_ = torch::cat(accepted);
    rejectedDescriptors_ = torch::cat(rejected);
    for (const auto& [classId, logAreas] : listLogAreas(tiles)) {
        const double median = logAreas[logAreas.size() / 2];
        const std::size_t outlierCount = logAreas.size() / 20;
        logAreaRanges_[classId] = {std::min(median - 0.7, logAreas[outlierCount]),
                                   std::max(median + 1, logAreas[logAreas.size() - 1 - outlierCount])};
    }
}

double ObjectScorer::computeSizePenalty(const SimilarObject& object, Size tileSize) const {
    const auto [low, high] = logAreaRanges_.at(object.classId);
    const double logArea = std::log(countPixels(object.mask));
    const Box padded = object.mask.box.expanded(1);
    const bool isCutOff = intersect(padded, Box::fromSize(tileSize)) != padded;
    return (isCutOff ? 0.75 : 1.5) * std::max(0.0, low - logArea) + 1.2 * std::max(0.0, logArea - high);
}

std::vector<SimilarObject> ObjectScorer::scoreObjects(std::vector<CroppedMask> masks, const ObjectMaps& maps,
                                                      const CellInputs& inputs) const {
    if (masks.empty()) return {};
    const Tensor descriptors = describeObjects(masks, inputs);
    const Tensor similarities = descriptors.select(1, similarityChannel);
    Tensor logits =
        priorWeight_ * (1 - 3 * (1 - discriminant_.score(descriptors)).relu() - 2 * (1 - similarities).relu());
    const auto [acceptedDistances, nearestIndices] = torch::cdist(descriptors, acceptedDescriptors_).min(1);
    if (rejectedDescriptors_.size(0) > 0) {
        const Tensor rejectedDistances = torch::cdist(descriptors, rejectedDescriptors_).amin(1);
        // Only a clearly nearer rejected object counts, since one that had a poor outline resembles any other.
        const Tensor margins = (acceptedDistances - rejectedDistances) / (acceptedDistances + rejectedDistances + 1e-6);
        logits -= 16 * (margins - 0.1).relu();
    }
    std::vector<SimilarObject> objects;
    for (const auto& [index, mask] : std::views::enumerate(masks)) {
        SimilarObject& object = objects.emplace_back(
            acceptedClasses_[nearestIndices.const_data_ptr<std::int64_t>()[index]], std::move(mask));
        const double logit = logits.const_data_ptr<float>()[index] + computeMaskLogit(object.mask, maps) -
                             computeSizePenalty(object, inputs.size());
        object.score = static_cast<float>(1 / (1 + std::exp(-logit)));
    }
    return objects;
}

}  // namespace dn
