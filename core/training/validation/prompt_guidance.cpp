#include "core/training/validation/prompt_guidance.h"

#include "core/inference/prompt_refinement.h"
#include "core/training/validation/validation.h"

namespace dn {
namespace {

double computePromptMaskIou(const CroppedMask& prediction, const Labels& labels, const ObjectInfo& object) {
    std::int64_t intersection = 0;
    std::int64_t falsePositiveArea = 0;
    for (int y = prediction.box.y0; y < prediction.box.y1; ++y) {
        for (int x = prediction.box.x0; x < prediction.box.x1; ++x) {
            if (prediction.mask.at(x - prediction.box.x0, y - prediction.box.y0) == 0 ||
                labels.classes.at(x, y) == ignoreId)
                continue;
            ++(labels.objects.at(x, y) == object.id ? intersection : falsePositiveArea);
        }
    }
    return static_cast<double>(intersection) / static_cast<double>(object.area + falsePositiveArea);
}

}  // namespace

float tunePromptGuidanceWeight(const NetworkModel& model, const Network& network, const TrainingSet& trainingSet,
                               const TrainingClock& clock, const Task& task) {
    constexpr std::array candidateWeights{0.0F, 0.4F, 0.55F, 0.7F, 1.0F};
    constexpr int targetObjectCount = 16;
    constexpr std::size_t maxObjectsPerImage = 8;
    constexpr double minIouGain = 0.005;
    std::array<double, candidateWeights.size()> iouSums{};
    int evaluatedCount = 0;
    const double deadline = clock.elapsed() + clock.remaining() / 2;
    // Streamed views are augmented, and are not yet encoded after a resume.
    const auto trainingImages =
        std::span(trainingSet.training()).first(trainingSet.isStreamed() ? 0 : trainingSet.training().size());
    for (const auto images : {std::span(trainingSet.validation()), trainingImages}) {
        for (const TrainingImage& image : images) {
            if (image.objects.empty() || evaluatedCount >= targetObjectCount || clock.elapsed() > deadline) continue;
            const auto tile = trainingSet.loadTile(image);
            const EncodedImage encodedImage = encodeTrainingImage(model, network, image, tile, task);
            const std::size_t objectCount = std::min(maxObjectsPerImage, image.objects.size());
            for (std::size_t sampleIndex = 0; sampleIndex < objectCount && clock.elapsed() <= deadline;
                 ++sampleIndex, ++evaluatedCount) {
                task.throwIfStopped();
                const ObjectInfo& object =
                    image.objects[(2 * sampleIndex + 1) * image.objects.size() / (2 * objectCount)];
                const Prompt prompt{object.box};
                const CroppedMask promptMask = encodedImage.encoding->promptSegmenter->segmentPrompt(prompt);
                for (std::size_t index = 0; index < candidateWeights.size(); ++index) {
                    iouSums.at(index) += computePromptMaskIou(
                        refineMaskWithClassMap(encodedImage, prompt, promptMask, candidateWeights.at(index)),
                        tile->labels, object);
                }
            }
        }
    }
    iouSums.front() += minIouGain * evaluatedCount;
    return candidateWeights.at(std::ranges::max_element(iouSums) - iouSums.begin());
}

}  // namespace dn
