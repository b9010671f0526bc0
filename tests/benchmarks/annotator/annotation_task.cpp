#include "tests/benchmarks/annotator/annotation_task.h"

#include <format>
#include <ranges>
#include <sstream>

#include "core/image/cropped_mask.h"
#include "core/image/objects.h"
#include "core/image/region.h"
#include "core/inference/encoded_image.h"
#include "core/platform/files.h"

namespace dn::bench {
namespace {

constexpr int maxClickCount = 5;

std::vector<TargetObject> listTargetObjects(const Labels& labels) {
    std::vector<TargetObject> objects;
    for (const ObjectInfo& info : listObjects(labels)) {
        CroppedMask truth{info.box, Mask(info.box.size())};
        const ObjectMap ids = labels.objects.cropped(info.box);
        std::ranges::transform(ids.pixels(), truth.mask.data(), [&](ObjectId id) { return id == info.id ? 255 : 0; });
        objects.push_back({info.classId, std::move(truth)});
    }
    return objects;
}

void addCorrectiveClick(Prompt& prompt, const TargetObject& object, Size imageSize) {
    const Box box = unite(object.truth.box, object.promptedMask.box).expanded(1);
    const auto findDeepestPixel = [&](const CroppedMask& inside, const CroppedMask& outside) {
        const Region error = subtractRegion(maskToRegion(inside, imageSize), maskToRegion(outside, imageSize));
        float depth = 0;
        const auto pixel = findInnermostPoint(regionToMask(error, box).mask, &depth);
        return pixel ? std::pair{depth, Point{box.x0 + pixel->x, box.y0 + pixel->y}} : std::pair{-1.0F, Point{}};
    };
    const auto [missingDepth, missingPixel] = findDeepestPixel(object.truth, object.promptedMask);
    const auto [excessDepth, excessPixel] = findDeepestPixel(object.promptedMask, object.truth);
    if (missingDepth >= excessDepth) {
        prompt.include.push_back(missingPixel);
    } else {
        prompt.exclude.push_back(excessPixel);
    }
}

void promptObject(const PromptEncoding& encoding, TargetObject& object) {
    Prompt prompt{.box = object.truth.box};
    object.promptedMask = segmentPromptedObject(encoding, prompt);
    for (; object.clickCount < maxClickCount && computeIou(object.promptedMask, object.truth) < targetIou;
         ++object.clickCount) {
        addCorrectiveClick(prompt, object, encoding.image->size());
        object.promptedMask = segmentPromptedObject(encoding, prompt);
    }
}

/// One line per object: its click count, then the row, start and end of each span of its mask.
std::string formatPromptResults(const TargetImage& target) {
    std::string text;
    for (const TargetObject& object : target.objects) {
        text += std::to_string(object.clickCount);
        for (const auto [y, x0, x1] : maskToRegion(object.promptedMask, target.image->size()))
            text += std::format(" {} {} {}", y, x0, x1);
        text += '\n';
    }
    return text;
}

void readPromptResults(const std::filesystem::path& file, TargetImage& target) {
    std::istringstream lines(readText(file));
    for (TargetObject& object : target.objects) {
        std::string line;
        if (!std::getline(lines, line)) throw Error(file, std::format("expected {} lines", target.objects.size()));
        std::istringstream numbers(line);
        numbers >> object.clickCount;
        Region region;
        for (Span span; numbers >> span.y >> span.x0 >> span.x1;) region.push_back(span);
        object.promptedMask = regionToMask(region, computeBounds(region));
    }
}

}  // namespace

TargetImage promptAllObjects(const Sample& sample, const PromptModel& model,
                             const std::filesystem::path& cacheDirectory) {
    const Labels labels = sample.readLabels();
    if (labels.objects.empty()) throw Error(sample.imageFile, "has no instance labels");
    TargetImage target{std::make_shared<const Image>(sample.readImage()), listTargetObjects(labels)};
    const std::filesystem::path cacheFile = cacheDirectory / (sample.name + ".txt");
    if (!cacheDirectory.empty() && std::filesystem::exists(cacheFile)) {
        readPromptResults(cacheFile, target);
        return target;
    }
    const PromptEncoding encoding = encodeWindow(model, target.image, target.image->bounds(), {});
    for (TargetObject& object : target.objects) promptObject(encoding, object);
    if (!cacheDirectory.empty()) {
        std::filesystem::create_directories(cacheFile.parent_path());
        writeAtomically(cacheFile, formatPromptResults(target));
    }
    return target;
}

int AnnotationLog::countActions() const {
    return std::ranges::fold_left(actionCounts | std::views::values, 0, std::plus());
}

void AnnotationLog::recordLabel(const TargetObject& object, const CroppedMask& mask) {
    const double iou = computeIou(mask, object.truth);
    ++objectCount;
    belowTargetCount += iou < targetIou ? 1 : 0;
    iouSum += iou;
}

void AnnotationLog::recordPrompt(const TargetObject& object) {
    ++promptedCount;
    ++actionCounts["box"];
    actionCounts["corrective click"] += object.clickCount;
    ++actionCounts["Enter"];
    recordLabel(object, object.promptedMask);
}

}  // namespace dn::bench
