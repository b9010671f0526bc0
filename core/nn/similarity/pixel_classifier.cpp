#include "core/nn/similarity/pixel_classifier.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/nn/similarity/cell_inputs.h"
#include "core/nn/similarity/cell_masks.h"
#include "core/nn/similarity/perceptron.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

class ScribbleClassifier : public PixelClassifier {
public:
    ScribbleClassifier(FeatureScale scale, std::vector<ClassId> classIds, TokenProjection projection,
                       Perceptron perceptron)
        : scale_(scale),
          classIds_(std::move(classIds)),
          projection_(std::move(projection)),
          perceptron_(std::move(perceptron)) {}

    LabelMap classifyPixels(const ImageFeatures& imageFeatures, const Task& task) const override {
        const TiledFeatures& features = asTiledFeatures(imageFeatures, scale_);
        LabelMap labels(features.tiling().imageSize());
        for (int tileIndex = 0; tileIndex < features.tiling().count(); ++tileIndex) {
            translateTorchErrors([&] { classifyTile(features.getTile(tileIndex, task), labels, task); });
        }
        return labels;
    }

private:
    /// Upsamples one class at a time, in bytes, so that memory does not grow with the number of classes.
    void classifyTile(const FeatureTile& tile, LabelMap& labels, const Task& task) const {
        const Tensor probabilities =
            CellInputs(tile, projection_)
                .transform(
                    [&](const Tensor& inputs) {
                        return perceptron_.predict(inputs).t().softmax(0).mul_(255).to(torch::kByte).t();
                    },
                    task);
        cv::Mat windowLabels = asMat(labels)(asRect(tile.window));
        cv::Mat maxProbability = cv::Mat::zeros(windowLabels.size(), CV_8U);
        for (const auto [index, classId] : std::views::enumerate(classIds_)) {
            task.throwIfStopped();
            const Mask cells = toMask(probabilities[index]);
            cv::GaussianBlur(asMat(cells), asMat(cells), {}, 1);
            cv::Mat probability;
            cv::resize(asMat(cells), probability, windowLabels.size());
            windowLabels.setTo(classId, probability >= maxProbability);
            cv::max(maxProbability, probability, maxProbability);
        }
    }

    FeatureScale scale_;
    std::vector<ClassId> classIds_;
    TokenProjection projection_;
    Perceptron perceptron_;
};

/// Each class has the same weight, however much of it was painted. Targets are one-hot.
std::vector<SampleGroup> sampleScribbles(std::span<const LabeledTile> tiles, const TokenProjection& projection,
                                         const std::map<ClassId, int>& labelCounts) {
    constexpr std::int64_t samplesPerGroup = 4000;
    const Tensor oneHotRows = torch::eye(std::ssize(labelCounts));
    std::vector<SampleGroup> groups;
    for (const LabeledTile& tile : tiles) {
        const CellInputs inputs(tile.features, projection);
        for (const auto& [classId, masks] : tile.labelsByClass) {
            const CroppedMask painted{Box::fromSize(tile.size()), drawMasks(masks, tile.size())};
            const auto classIndex = std::distance(labelCounts.begin(), labelCounts.find(classId));
            groups.push_back({inputs.gather(sampleCells(painted, tile.size(), samplesPerGroup)),
                              oneHotRows[classIndex].expand({samplesPerGroup, -1}),
                              static_cast<double>(masks.size()) / labelCounts.at(classId)});
        }
    }
    return groups;
}

}  // namespace

std::shared_ptr<const PixelClassifier> fitScribbleClassifier(std::span<const ExampleImage> images, const Task& task) {
    constexpr int componentCount = 24;
    const std::vector<LabeledTile> tiles = selectLabeledTiles(images, task);
    const std::map<ClassId, int> labelCounts = countLabels(tiles);
    if (labelCounts.size() < 2) throw Error(i18n::tr("a class map needs scribbles of at least two classes"));
    TokenProjection projection = fitTokenProjection(tiles, componentCount, 1);
    // The similarity to any class is high exactly at the scribbles, and so says nothing about other cells.
    projection.classDirections.zero_();
    const PerceptronTraining training{
        .stepCount = 120, .colorJitter = 0.04, .computeGradient = [](const Tensor& outputs, const Tensor& targets) {
            return outputs.softmax(1) - targets;
        }};
    Perceptron perceptron = Perceptron(firstComponentChannel + componentCount, std::ssize(labelCounts))
                                .train(sampleScribbles(tiles, projection, labelCounts), training, task);
    return std::make_shared<ScribbleClassifier>(images.front().features->scale(),
                                                labelCounts | std::views::keys | std::ranges::to<std::vector>(),
                                                std::move(projection), std::move(perceptron));
}

}  // namespace dn
