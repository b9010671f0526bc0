#pragma once

#include <cstring>

namespace dn {

/// Returns the exclusive end of the run of values equal to row[x], at most `limit`.
template <class T>
int findRunEnd(const T* row, int x, int limit) {
    // A block is constant if it equals itself shifted by one element; that memcmp takes only a few instructions.
    constexpr int blockSize = 32 / sizeof(T);
    while (x + blockSize < limit && std::memcmp(row + x, row + x + 1, blockSize * sizeof(T)) == 0) x += blockSize;
    while (x + 1 < limit && row[x + 1] == row[x]) ++x;
    return x + 1;
}

/// Calls `visit(begin, end, value)` for each run of equal values in row[x0, x1).
template <class T, class Visitor>
void scanRuns(const T* row, int x0, int x1, Visitor visit) {
    for (int x = x0, end = 0; x < x1; x = end) {
        end = findRunEnd(row, x, x1);
        visit(x, end, row[x]);
    }
}

/// Calls `visit(begin, end, outerValue, innerValue)` for each run in [x0, x1) over which both rows are constant. A null
/// `innerRow` is read as zeros. Flattened, because GCC otherwise stops inlining a large `visit` at its two call sites.
template <class Outer, class Inner, class Visitor>
[[gnu::flatten]] void scanRunPairs(const Outer* outerRow, const Inner* innerRow, int x0, int x1, Visitor visit) {
    if (innerRow == nullptr) {
        scanRuns(outerRow, x0, x1, [&visit](int begin, int end, Outer value) { visit(begin, end, value, Inner{}); });
        return;
    }
    for (int x = x0, end = 0, outerEnd = x0; x < x1; x = end) {
        if (x >= outerEnd) outerEnd = findRunEnd(outerRow, x, x1);
        end = findRunEnd(innerRow, x, outerEnd);
        visit(x, end, outerRow[x], innerRow[x]);
    }
}

}  // namespace dn
