#include "ui/features/similar/example_search.h"

#include <ranges>

#include "core/image/objects.h"
#include "ui/document/suggestion_source.h"

namespace dn::ui {
namespace {

ExampleImage toExampleImage(const EncodedExamples& encoded) {
    ExampleImage image = encoded.examples->image;
    image.features = encoded.features;
    return image;
}

RenderedResult renderClassMap(const LabelMap& classMap, const ClassTable& classes) {
    // Specks get a class but no object id, which also keeps the number of objects within the limit.
    const std::int64_t minObjectArea = std::max<std::int64_t>(16, classMap.size().area() / maxObjects + 1);
    return {{{getSourceName(SuggestionSource::scribbles)},
             classes,
             {classMap, labelConnectedComponents(classMap, findBackgroundId(classes), minObjectArea)}}};
}

}  // namespace

FittedExamples fitExamples(const SimilarityModel& model, ExampleKind kind, const std::vector<EncodedExamples>& images,
                           const FittedExamples& previous, const Task& task) {
    if (images == previous.images) return previous;
    const auto exampleImages = images | std::views::transform(toExampleImage) | std::ranges::to<std::vector>();
    if (kind == ExampleKind::scribbles) return {images, nullptr, model.fitPixelClassifier(exampleImages, task)};
    return {images, model.fitObjectFinder(exampleImages, previous.objectFinder.get(), task)};
}

SearchResult searchImage(const FittedExamples& fitted, const EncodedExamples& image, const Task& task) {
    if (fitted.objectFinder)
        return {image.examples->size, fitted.objectFinder->findObjects(toExampleImage(image), task)};
    return {image.examples->size, {}, fitted.pixelClassifier->classifyPixels(*image.features, task)};
}

RenderedResult renderSearchResult(const SearchResult& result, float threshold, const ClassTable& classes) {
    if (!result.classMap.empty()) return renderClassMap(result.classMap, classes);
    Labels labels{LabelMap(result.size, ignoreId), ObjectMap(result.size)};
    int objectCount = 0;
    for (const SimilarObject& object : result.objects) {
        if (object.score < threshold || objectCount == maxObjects) break;
        if (!findClassIndexById(classes, object.classId)) continue;
        const ObjectId id = allocateObjectId(objectCount);
        for (const Span& span : maskToRegion(object.mask, result.size)) {
            std::fill_n(&labels.classes.at(span.x0, span.y), span.x1 - span.x0, object.classId);
            std::fill_n(&labels.objects.at(span.x0, span.y), span.x1 - span.x0, id);
        }
    }
    return {{{getSourceName(SuggestionSource::similarObjects)}, classes, std::move(labels)}, objectCount};
}

}  // namespace dn::ui
