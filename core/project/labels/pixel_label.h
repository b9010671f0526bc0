#pragma once

#include <array>

#include "core/domain/dataset.h"
#include "core/image/region.h"
#include "core/image/run_scanner.h"

namespace dn {

/// Class id of unpainted pixels.
inline constexpr ClassId unpaintedId = 254;

/// A table indexed by ClassId.
template <class T>
using ClassLookupTable = std::array<T, 256>;

/// The class and the object index of one pixel of flat labels.
struct PixelLabel {
    ClassId classId = unpaintedId;
    ObjectId object = 0;
    bool operator==(const PixelLabel&) const = default;
};

inline PixelLabel getPixelLabel(const Labels& labels, Point point) {
    return {labels.classes.at(point.x, point.y),
            labels.objects.empty() ? ObjectId{0} : labels.objects.at(point.x, point.y)};
}

/// Calls `visit(Span, PixelLabel)` for each run of equal labels in `span`. `labels.objects` may be empty.
template <class Visitor>
void forEachRun(const Labels& labels, Span span, Visitor visit) {
    const ObjectId* objectRow = labels.objects.empty() ? nullptr : labels.objects.row(span.y);
    scanRunPairs(labels.classes.row(span.y), objectRow, span.x0, span.x1,
                 [&](int begin, int end, ClassId classId, ObjectId object) {
                     visit(Span{span.y, begin, end}, PixelLabel{classId, object});
                 });
}

/// Flags the ids that occur in `classes`.
inline ClassLookupTable<bool> findPresentIds(const LabelMap& classes) {
    ClassLookupTable<bool> present{};
    for (int y = 0; y < classes.height(); ++y)
        scanRuns(classes.row(y), 0, classes.width(), [&present](int, int, ClassId id) { present[id] = true; });
    return present;
}

}  // namespace dn
