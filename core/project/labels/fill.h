#pragma once

#include <unordered_map>

#include "core/project/labels/label_change.h"

namespace dn {

/// Normalized regions by object index and class.
using RegionsByLabel = std::map<std::pair<ObjectId, ClassId>, Region>;

/// Groups runs, which are added in row-major order, by label.
class LabelRunCollector {
public:
    void add(Span span, PixelLabel label) {
        if (label.classId >= maxClasses) label.object = 0;
        Region*& region = cache_[label.object * 256U + label.classId];
        if (region == nullptr) region = &regions_[{label.object, label.classId}];
        appendSpan(*region, span);
    }

    RegionsByLabel takeRegions() { return std::move(regions_); }

private:
    RegionsByLabel regions_;
    std::unordered_map<unsigned, Region*> cache_;  ///< Several times as fast as a lookup in `regions_`.
};

/// Pixels to assign to one object, or to a class region.
struct Fill {
    Region region;  ///< Normalized.
    /// An object of the layers, a new one from an ObjectAllocator, or with the id 0 only a class. Its own pixels stay.
    ObjectRecord target;
};

/// Returns the change after which the pixels of each fill belong to its target only. They are taken from every object
/// for which `isEditable` is true, and an object that loses its last pixel is removed. The fills must not overlap, and
/// their objects must be distinct. `author` is recorded in the objects that gain pixels.
LabelChange makeFillChange(const LabelLayers& layers, std::vector<Fill> fills, Author author,
                           const std::function<bool(const ObjectRecord&)>& isEditable);

/// What happens to the objects beneath a changed pixel.
enum class CoveredPixels : std::uint8_t { remove, keep };

/// Gives `layers` the pixels in which `edited` differs from `original`. A new object keeps its index, and in an image
/// that never had objects that index is its id too. `edited.objects` may be empty.
void applyLabelMaps(LabelLayers& layers, const Labels& original, const Labels& edited, CoveredPixels coveredPixels);

/// Converts flat labels: each object index becomes a mask object, and the other pixels class regions.
LabelLayers makeLabelLayers(const Labels& labels);

}  // namespace dn
