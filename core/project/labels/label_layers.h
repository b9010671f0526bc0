#pragma once

#include <functional>
#include <optional>

#include "core/project/labels/object_list.h"
#include "core/project/labels/run_length_map.h"

namespace dn {

/// An image's labels: a class raster, and the objects that lie on it. Flat Labels are derived from them.
struct LabelLayers {
    RunLengthMap regions;  ///< Unpainted and ignored pixels, the background, and class regions that are not objects.
    ObjectList objects;
    SourceFields source;  ///< The source's fields for the image as a whole.

    Size size() const { return regions.size(); }
    bool operator==(const LabelLayers&) const = default;
};

inline LabelLayers makeUnpaintedLayers(Size size) { return {RunLengthMap(size, unpaintedId)}; }

/// Returns the class and the index of the top object for each pixel. Records of `background` and of `ignoreId` get the
/// index 0.
Labels flattenLayers(const LabelLayers& layers, std::optional<ClassId> background = {});

/// Updates `region`, which must be normalized, of flat `labels`. Objects for which `isHidden` is true lie beneath all
/// others. Every record keeps its index.
void redrawLabels(Labels& labels, const LabelLayers& layers, const Region& region,
                  const std::function<bool(const ObjectRecord&)>& isHidden);

/// Flags the class ids of the regions and of the objects.
ClassLookupTable<bool> findPresentIds(const LabelLayers& layers);

/// Maps each class id through `idRemap`. Objects that map to `unpaintedId` are removed.
void remapClassIds(LabelLayers& layers, const ClassLookupTable<ClassId>& idRemap);

}  // namespace dn
