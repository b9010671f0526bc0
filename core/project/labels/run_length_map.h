#pragma once

#include "core/project/labels/pixel_label.h"

namespace dn {

/// A class id for each pixel, stored as runs, so that memory and edits scale with the outlines, not with the area.
class RunLengthMap {
public:
    RunLengthMap() = default;
    RunLengthMap(Size size, ClassId id) : size_(size), rows_(size.height, {{size.width, id}}) {}

    Size size() const { return size_; }

    /// `span` must be inside the map, and not empty.
    void fill(Span span, ClassId id);
    void fill(const Region& region, ClassId id);

    /// Replaces each id with its entry in `idRemap`.
    void remap(const ClassLookupTable<ClassId>& idRemap);

    ClassLookupTable<bool> findPresentIds() const;

    /// Calls `visit(Span, ClassId)` for each run of one class in `span`.
    template <class Visitor>
    void forEachRun(Span span, Visitor visit) const {
        const Row& row = rows_[span.y];
        auto run = std::ranges::upper_bound(row, span.x0, {}, &Run::end);
        for (int x = span.x0; x < span.x1; x = (run++)->end)
            visit(Span{span.y, x, std::min(run->end, span.x1)}, run->id);
    }

    /// Overload for the whole map.
    template <class Visitor>
    void forEachRun(Visitor visit) const {
        for (int y = 0; y < size_.height; ++y) forEachRun({y, 0, size_.width}, visit);
    }

    bool operator==(const RunLengthMap&) const = default;

private:
    struct Run {
        int end = 0;
        ClassId id = 0;
        bool operator==(const Run&) const = default;
    };
    using Row = std::vector<Run>;  ///< Adjacent runs have different ids.

    Size size_;
    std::vector<Row> rows_;
};

}  // namespace dn
