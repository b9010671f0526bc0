#pragma once

#include "core/review/examples.h"

// The blocking steps of SimilarityController, which it runs on worker threads.

namespace dn::ui {

struct EncodedExamples {
    std::shared_ptr<const ImageExamples> examples;
    std::shared_ptr<const ImageFeatures> features;
    bool operator==(const EncodedExamples&) const = default;
};

/// What was learned from `images`. The member for the other kind of example is null.
struct FittedExamples {
    std::vector<EncodedExamples> images;
    std::shared_ptr<const ObjectFinder> objectFinder;
    std::shared_ptr<const PixelClassifier> pixelClassifier;
};

/// For one image: its similar objects at any threshold, or else its class map.
struct SearchResult {
    Size size;
    std::vector<SimilarObject> objects;
    LabelMap classMap;
};

/// Returns `previous` if it was fitted to the same images, and otherwise continues from it.
FittedExamples fitExamples(const SimilarityModel& model, ExampleKind kind, const std::vector<EncodedExamples>& images,
                           const FittedExamples& previous, const Task& task);

SearchResult searchImage(const FittedExamples& fitted, const EncodedExamples& image, const Task& task);

struct RenderedResult {
    StoredPrediction prediction;
    int objectCount = 0;
};

/// Draws the class map, or the objects that score at least `threshold`. Pixels outside the objects get `ignoreId`, so
/// that accepting them leaves those unpainted.
RenderedResult renderSearchResult(const SearchResult& result, float threshold, const ClassTable& classes);

}  // namespace dn::ui
