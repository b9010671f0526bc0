#include "core/project/labels/run_length_map.h"

namespace dn {

void RunLengthMap::fill(Span span, ClassId id) {
    Row& row = rows_[span.y];
    // The runs in [first, last) are replaced. `first` holds the pixel left of the span, and `last` the one right of it.
    auto first = std::ranges::lower_bound(row, span.x0, {}, &Run::end);
    const auto last = std::ranges::upper_bound(first, row.end(), span.x1, {}, &Run::end);
    std::array<Run, 2> newRuns;
    std::ptrdiff_t newCount = 0;
    if (span.x0 > 0 && first->id != id) newRuns[newCount++] = {span.x0, first->id};
    if (last == row.end() || last->id != id) newRuns[newCount++] = {span.x1, id};
    first = row.erase(first, last);
    row.insert(first, newRuns.begin(), newRuns.begin() + newCount);
}

void RunLengthMap::fill(const Region& region, ClassId id) {
    for (const Span& span : region) fill(span, id);
}

void RunLengthMap::remap(const ClassLookupTable<ClassId>& idRemap) {
    for (Row& row : rows_) {
        std::size_t runCount = 0;
        for (const Run run : row) {
            if (runCount == 0 || row[runCount - 1].id != idRemap[run.id]) ++runCount;
            row[runCount - 1] = {run.end, idRemap[run.id]};
        }
        row.resize(runCount);
    }
}

ClassLookupTable<bool> RunLengthMap::findPresentIds() const {
    ClassLookupTable<bool> present{};
    for (const Row& row : rows_) {
        for (const Run& run : row) present[run.id] = true;
    }
    return present;
}

}  // namespace dn
