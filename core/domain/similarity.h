#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/domain/raster.h"
#include "core/domain/task.h"

// Learning from a few examples without a training run: objects like the labeled ones, and class maps from scribbles.
// Every object here is immutable and may be used from any thread. Masks are in full-image pixel coordinates.

namespace dn {

/// The resolution of ImageFeatures. Features, and what is fitted to them, can be combined only at equal scales.
struct FeatureScale {
    double zoom = 1;  ///< Working pixels per image pixel.
    bool operator==(const FeatureScale&) const = default;
};

/// An image's features, which are slow to compute and do not depend on its labels. Keeps the image alive.
class ImageFeatures {
public:
    virtual ~ImageFeatures() = default;
    virtual FeatureScale scale() const = 0;

    /// The memory in use, for a cache's budget. It is bounded for any image size.
    virtual std::int64_t byteCount() const = 0;
};

/// An object, or a scribble.
struct ClassMask {
    ClassId classId = 0;
    CroppedMask mask;
};

/// What the user has labeled in one image.
struct ExampleImage {
    std::shared_ptr<const ImageFeatures> features;
    std::vector<ClassMask> labels;      ///< The accepted objects, or for fitPixelClassifier the scribbles.
    std::vector<CroppedMask> rejected;  ///< Rejected proposals and painted background.
    bool isComplete = false;            ///< The image is approved, so it has no objects other than `labels`.
};

struct SimilarObject {
    ClassId classId = 0;
    CroppedMask mask;
    float score = 0;  ///< In [0, 1].
};

/// Objects that score at least this are proposed by default.
inline constexpr float defaultSimilarityThreshold = 0.5F;

class ObjectFinder {
public:
    virtual ~ObjectFinder() = default;

    /// Returns disjoint objects in descending order of score, including those below any threshold. None overlaps
    /// `image.labels` or repeats one of `image.rejected`.
    virtual std::vector<SimilarObject> findObjects(const ExampleImage& image, const Task& task) const = 0;
};

class PixelClassifier {
public:
    virtual ~PixelClassifier() = default;

    /// Returns one of the scribbles' classes for each pixel of the image.
    virtual LabelMap classifyPixels(const ImageFeatures& features, const Task& task) const = 0;
};

class SimilarityModel {
public:
    virtual ~SimilarityModel() = default;

    /// Returns the scale for objects like `examples`, which must not be empty. Returns `current` while that is still
    /// suitable, so that one more example rarely invalidates the features.
    virtual FeatureScale selectObjectScale(std::span<const ClassMask> examples,
                                           std::optional<FeatureScale> current) const = 0;

    virtual FeatureScale selectScribbleScale(Size imageSize) const = 0;

    /// Takes seconds on a CPU; the other calls take a fraction of a second per image.
    virtual std::shared_ptr<const ImageFeatures> computeFeatures(std::shared_ptr<const Image> image, FeatureScale scale,
                                                                 const Task& task) const = 0;

    /// Learns from `images`, the most recently edited one first. `previous` is null or an earlier result at the same
    /// scale: fitting then continues from it, which is faster and retains some of what images that are no longer
    /// passed taught. Throws Error if no image has an object.
    virtual std::shared_ptr<const ObjectFinder> fitObjectFinder(std::span<const ExampleImage> images,
                                                                const ObjectFinder* previous,
                                                                const Task& task) const = 0;

    /// Learns from the scribbles in `labels`. Throws Error unless they have at least two classes.
    virtual std::shared_ptr<const PixelClassifier> fitPixelClassifier(std::span<const ExampleImage> images,
                                                                      const Task& task) const = 0;
};

}  // namespace dn
