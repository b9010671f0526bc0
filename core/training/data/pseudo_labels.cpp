#include "core/training/data/pseudo_labels.h"

#include <deque>
#include <format>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/digest.h"
#include "core/platform/output_policy.h"
#include "core/runs/run_ownership.h"
#include "core/training/data/view_cache.h"
#include "core/training/validation/validation.h"

namespace dn {
namespace {

Labels predictLabelsFromBoxes(const PromptSegmenter& segmenter, std::vector<BoxAnnotation> objects, Size size,
                              ClassId background) {
    Labels labels{LabelMap(size, background), ObjectMap(size)};
    const cv::Mat classes = asMat(labels.classes);
    const cv::Mat objectIds = asMat(labels.objects);
    // Paint the largest first: of two overlapping objects, the smaller is more often in front.
    std::ranges::stable_sort(objects, std::greater(), [](const BoxAnnotation& object) { return object.box.area(); });
    int objectCount = 0;
    for (const BoxAnnotation& object : objects) {
        const Box box = intersect(object.box, labels.classes.bounds());
        if (box.empty()) continue;
        const Mask maskInBox = extractMask(segmenter.segmentPrompt({box}), box);
        const cv::Rect boxRect = asRect(box);
        // A mask that covers less than 1/6 of its box has probably missed most of the object.
        const bool isUnreliable = cv::countNonZero(asMat(maskInBox)) * std::int64_t{6} < box.area();
        if (isUnreliable || object.classId == ignoreId) classes(boxRect).setTo(ignoreId, objectIds(boxRect) == 0);
        if (object.classId == ignoreId) continue;
        classes(boxRect).setTo(object.classId, asMat(maskInBox));
        objectIds(boxRect).setTo(allocateObjectId(objectCount), asMat(maskInBox));
    }
    // Predictions are least accurate at object boundaries, so mark those pixels as ignored.
    cv::Mat boundaries;
    cv::morphologyEx(objectIds, boundaries, cv::MORPH_GRADIENT, cv::Mat::ones(5, 5, CV_8U));
    asMat(labels.classes).setTo(ignoreId, boundaries != 0);
    asMat(labels.objects).setTo(0, boundaries != 0);
    return labels;
}

std::string computeInputDigest(const BoxAnnotatedImage& image) {
    std::string boxes;
    for (const BoxAnnotation& object : image.objects) {
        const Box& box = object.box;
        boxes += std::format(" {} {} {} {} {}", object.classId, box.x0, box.y0, box.x1, box.y1);
    }
    return computeDigest({computeFileDigest(image.file), boxes});
}

/// A mask without a valid provenance mark has been edited by the user, so it is kept.
bool isMaskReusable(const std::filesystem::path& maskFile, const std::string& inputDigest) {
    if (!std::filesystem::exists(maskFile)) return false;
    const auto provenance = readProvenance(maskFile);
    return !provenance || provenance->inputDigest == inputDigest;
}

}  // namespace

std::vector<BoxAnnotatedImage> selectClassBalancedImages(std::vector<BoxAnnotatedImage> images, int maxCount) {
    if (std::ssize(images) <= maxCount) return images;
    std::map<ClassId, std::deque<BoxAnnotatedImage*>> candidatesByClass;
    for (BoxAnnotatedImage& image : images) {
        for (const BoxAnnotation& object : image.objects) candidatesByClass[object.classId].push_back(&image);
    }
    candidatesByClass.erase(ignoreId);
    std::array<int, 256> selectedCounts{};
    std::vector<BoxAnnotatedImage> selected;
    while (std::ssize(selected) < maxCount && !candidatesByClass.empty()) {
        const auto rarest = std::ranges::min_element(candidatesByClass, {},
                                                     [&](const auto& entry) { return selectedCounts[entry.first]; });
        BoxAnnotatedImage& image = *rarest->second.front();
        rarest->second.pop_front();
        if (rarest->second.empty()) candidatesByClass.erase(rarest);
        if (image.objects.empty()) continue;
        std::set<ClassId> classes;
        for (const BoxAnnotation& object : image.objects) classes.insert(object.classId);
        for (const ClassId id : classes) ++selectedCounts[id];
        selected.push_back(std::exchange(image, {}));
    }
    return selected;
}

std::vector<Sample> createPseudoLabeledSamples(std::span<const BoxAnnotatedImage> images, const Network& network,
                                               const RunDirectory& run, const TrainingClock& clock, const Task& task) {
    const ClassTable& classes = network.metadata().classes;
    if (!network.capabilities().supportsPrompts)
        throw Error(i18n::tr("{} does not support box prompts, so it cannot use box-only images",
                             network.metadata().architecture));
    const NetworkModel model = makeInferenceCopy(network, task.withoutProgress());
    std::vector<Sample> samples;
    const double deadline = clock.computeDeadline(0.3);
    for (const BoxAnnotatedImage& boxedImage : images) {
        if (clock.elapsed() > deadline) {
            task.reportNotice(
                i18n::tr("the time limit allows only {} of the {} box-only images", samples.size(), images.size()));
            break;
        }
        task.reportProgress(i18n::tr("Drawing masks from boxes"), std::ssize(samples), std::ssize(images));
        const auto name = boxedImage.file.stem() += ".png";
        const auto maskFile = run.pseudoLabelsDirectory() / "masks" / name;
        const auto objectsFile = run.pseudoLabelsDirectory() / "objects" / name;
        const std::string inputDigest = computeInputDigest(boxedImage);
        if (!isMaskReusable(maskFile, inputDigest)) {
            const auto image = std::make_shared<const Image>(readImage(boxedImage.file));
            const Box bounds = image->bounds();
            const View view = loadOrCreateView(network, *image, bounds, network.computeViewSize(bounds), false,
                                               run.featuresDirectory(), task);
            const Labels labels =
                predictLabelsFromBoxes(*model.encode(image, view)->promptSegmenter, boxedImage.objects, bounds.size(),
                                       findBackgroundId(classes).value_or(ignoreId));
            writeTrainerPng(objectsFile, encodeObjectMap(labels.objects), inputDigest);
            writeTrainerPng(maskFile, encodeLabelMap(labels.classes, classes), inputDigest);
        }
        samples.push_back(
            {boxedImage.file.filename().string(), boxedImage.file, [file = boxedImage.file] { return readImage(file); },
             [maskFile, objectsFile] { return Labels{readLabelMap(maskFile), readObjectMap(objectsFile)}; }});
    }
    return samples;
}

}  // namespace dn
