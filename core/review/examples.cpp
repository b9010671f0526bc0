#include "core/review/examples.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/image/mat.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/save_time.h"

namespace dn {
namespace {

constexpr std::size_t maxExampleImageCount = 5;
constexpr std::int64_t maxExamplePixelCount = 50'000'000;

/// The number of images after which the search for a class without examples ends.
constexpr int maxSearchedImageCount = 200;

CroppedMask toTightMask(const Region& region) { return regionToMask(region, computeBounds(region)); }

/// Returns the pixels of each class id that occurs. The inside of a box without a mask is omitted, unless painted.
std::map<ClassId, Region> collectClassRegions(const LabelLayers& layers) {
    std::map<ClassId, Region> regions;
    layers.regions.forEachRun([&regions](Span span, ClassId id) { regions[id].push_back(span); });
    Region objectPixels;
    for (const ObjectPtr& object : layers.objects.list()) {
        objectPixels.append_range(isBoxWithoutMask(*object)
                                      ? boxToRegion(intersect(object->computeBounds(), Box::fromSize(layers.size())))
                                      : object->region);
    }
    objectPixels = normalizeRegion(std::move(objectPixels));
    for (Region& region : regions | std::views::values) region = subtractRegion(region, objectPixels);
    for (const ObjectPtr& object : layers.objects.list()) regions[object->classId].append_range(object->region);
    for (Region& region : regions | std::views::values) region = normalizeRegion(std::move(region));
    return regions;
}

Region computeApprovedArea(const Annotation& annotation) {
    const Box bounds = Box::fromSize(annotation.layers.size());
    if (annotation.status == ImageStatus::approved) return boxToRegion(bounds);
    Region area;
    for (const Box& box : annotation.approvedBoxes) area = uniteRegions(area, boxToRegion(intersect(box, bounds)));
    return area;
}

std::vector<CroppedMask> splitIntoComponents(const Region& region) {
    if (region.empty()) return {};
    const CroppedMask whole = toTightMask(region);
    cv::Mat1i ids;
    std::vector<Region> components(cv::connectedComponents(asMat(whole.mask), ids) - 1);
    for (const Span& span : region) components[ids(span.y - whole.box.y0, span.x0 - whole.box.x0) - 1].push_back(span);
    return components | std::views::transform(toTightMask) | std::ranges::to<std::vector>();
}

/// Divides `region` along a grid, so that the masks of scattered classes do not each span a large image.
std::vector<CroppedMask> splitIntoTiles(const Region& region) {
    constexpr int tileSide = 1024;
    std::map<std::pair<int, int>, Region> tiles;
    for (const Span& span : region) {
        for (int column = span.x0 / tileSide; column * tileSide < span.x1; ++column) {
            tiles[{span.y / tileSide, column}].push_back(
                {span.y, std::max(span.x0, column * tileSide), std::min(span.x1, (column + 1) * tileSide)});
        }
    }
    return tiles | std::views::values | std::views::transform(toTightMask) | std::ranges::to<std::vector>();
}

bool isSingleMask(const ObjectPtr& object) { return !object->region.empty() && !object->isCrowd; }

std::set<ClassId> listExampleClasses(const ExampleList& examples, const ImageExamples* excluded = nullptr) {
    std::set<ClassId> classIds;
    for (const auto& image : examples) {
        if (image.get() != excluded) classIds.insert_range(image->classIds);
    }
    return classIds;
}

std::vector<std::string> sortBySaveTime(const Project& project, const std::vector<std::string>& names,
                                        const Task& task) {
    std::vector<std::pair<std::int64_t, std::string>> entries;
    for (const std::string& name : names) {
        task.throwIfStopped();
        entries.emplace_back(-readChangeTime(project.storedLabelFiles(name).directory()).value_or(0), name);
    }
    std::ranges::sort(entries);
    return entries | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

ImageExamples extractExamples(const std::string& name, Annotation annotation, const ProjectSettings& settings,
                              ExampleKind kind) {
    LabelLayers& layers = annotation.layers;
    remapClassIds(layers, settings.computeIdRemap());
    const auto backgroundId = settings.findBackground();
    std::map<ClassId, Region> regions = collectClassRegions(layers);
    ImageExamples examples{name, layers.size()};
    ExampleImage& image = examples.image;
    image.isComplete = annotation.status == ImageStatus::approved && regions[ignoreId].empty() &&
                       std::ranges::all_of(layers.objects.list(), isSingleMask);
    if (backgroundId && (kind == ExampleKind::scribbles || !image.isComplete)) {
        regions[*backgroundId] = uniteRegions(regions[*backgroundId],
                                              intersectRegions(regions[unpaintedId], computeApprovedArea(annotation)));
    }
    if (kind == ExampleKind::scribbles) {
        for (const auto& [id, region] : regions) {
            if (id >= maxClasses) continue;
            for (CroppedMask& mask : splitIntoTiles(region)) image.labels.push_back({id, std::move(mask)});
        }
    } else {
        for (const ObjectPtr& object : listCountedObjects(layers, backgroundId)) {
            if (isSingleMask(object)) image.labels.push_back({object->classId, toTightMask(object->region)});
        }
        if (backgroundId) image.rejected = splitIntoComponents(regions[*backgroundId]);
    }
    for (const ClassMask& label : image.labels) examples.classIds.insert(label.classId);
    return examples;
}

bool hasEnoughExamples(const ExampleList& examples, ExampleKind kind) {
    return listExampleClasses(examples).size() >= (kind == ExampleKind::objects ? 1 : 2);
}

void limitExamples(ExampleList& examples) {
    const auto isTooLarge = [&examples] {
        std::int64_t pixelCount = 0;
        for (const auto& image : examples) pixelCount += image->size.area();
        return examples.size() > maxExampleImageCount || pixelCount > maxExamplePixelCount;
    };
    // Two always remain, so that a rejection in a very large image does not remove the only objects.
    while (examples.size() > 2 && isTooLarge()) {
        const auto redundant = std::ranges::find_last_if(examples | std::views::drop(1), [&](const auto& image) {
            return std::ranges::includes(listExampleClasses(examples, image.get()), image->classIds);
        });
        examples.erase(redundant.empty() ? examples.end() - 1 : redundant.begin());
    }
}

void appendStoredExamples(ExampleList& examples, const Project& project, const std::vector<std::string>& names,
                          const ProjectSettings& settings, ExampleKind kind, const Task& task) {
    const auto classCount =
        static_cast<std::size_t>(std::ranges::count_if(settings.classes, [&](const ClassInfo& info) {
            return kind == ExampleKind::scribbles || settings.isObjectClass(info.id);
        }));
    int searchedCount = 0;
    for (const std::string& name : sortBySaveTime(project, names, task)) {
        task.throwIfStopped();
        try {
            auto image = std::make_shared<const ImageExamples>(
                extractExamples(name, project.readAnnotation(name), settings, kind));
            if (!image->classIds.empty()) examples.push_back(std::move(image));
        } catch (const Error& error) {
            task.reportNotice(error.message());
        }
        const std::size_t imageCount = examples.size();
        limitExamples(examples);
        const bool isFull = examples.size() < imageCount;
        if (isFull && listExampleClasses(examples).size() >= classCount) return;
        if (++searchedCount >= maxSearchedImageCount && hasEnoughExamples(examples, kind)) return;
    }
}

}  // namespace dn
