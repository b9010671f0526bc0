#pragma once

#include "core/project/labels/fill.h"
#include "core/project/storage/project.h"

namespace dn {

inline Labels makeUnpaintedLabels(Size size) { return {LabelMap(size, unpaintedId), ObjectMap(size)}; }

inline void paintLabels(Labels& labels, const Region& region, PixelLabel label) {
    for (const Span& span : region) {
        for (int x = span.x0; x < span.x1; ++x) {
            labels.classes.at(x, span.y) = label.classId;
            labels.objects.at(x, span.y) = label.object;
        }
    }
}

/// Returns the contents of classes.png and objects.png, or empty maps if the image is not labeled.
inline Labels readStoredLabelMaps(const Project& project, const std::string& name) {
    return isLabeled(project.readRecord(name).status) ? readLabelMaps(project.labelFiles(name)) : Labels{};
}

}  // namespace dn
