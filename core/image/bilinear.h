#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/domain/score_map.h"

namespace dn {

/// The two cells to interpolate between along one axis.
struct BilinearTap {
    int low = 0;
    int high = 0;
    float weight = 0;  ///< Weight of `high`.
};

/// `cellCount` equal cells that cover `length` image pixels from `start`, along one axis.
struct GridAxis {
    int start = 0;
    int length = 0;
    int cellCount = 0;

    double getCellCenter(int cell) const { return start + (cell + 0.5) * length / cellCount; }

    /// Returns the first cell whose center is at or after `position`, or `cellCount` if there is none.
    int findFirstCell(int position) const;

    /// Uses half-pixel centers, and clamps to the edge cells.
    BilinearTap computeTap(double position) const;
};

/// Converts between the cells of a map and the image box that it covers.
struct Grid {
    GridAxis xAxis;
    GridAxis yAxis;

    Grid(const Box& box, Size size)
        : xAxis{box.x0, box.width(), size.width}, yAxis{box.y0, box.height(), size.height} {}

    /// Returns the cells whose centers lie in `box`.
    Box mapToCells(const Box& box) const;

    /// Returns the pixels that `cells` cover, rounded to the nearest pixel.
    Box mapToPixels(const Box& cells) const;
};

/// Samples `map` at one position and writes one value per channel to `values`.
void interpolateBilinear(const ScoreMap& map, BilinearTap xTap, BilinearTap yTap, std::span<float> values);

/// Resamples a map, row by row, at the cell centers of another grid. Horizontally resampled source rows are cached, so
/// most of the work is the caller's single loop over an InterpolatedRow. Use one instance per thread.
class RowResampler {
public:
    /// A row that is interpolated vertically on access; index = pixel × channels + channel.
    struct InterpolatedRow {
        const float* above;
        const float* below;
        float weight;

        float operator[](int i) const { return above[i] + weight * (below[i] - above[i]); }
    };

    /// `source` covers `box`. Output rows span the columns of `cells()`, the cells of `target` that lie in `box`.
    RowResampler(const ScoreMap& source, const Box& box, const Grid& target);

    const Box& cells() const { return cells_; }
    int rowLength() const { return cells_.width() * source_->channels(); }

    /// Valid until the next call.
    InterpolatedRow row(int y);

private:
    const float* getResampledRow(int sourceRow);

    const ScoreMap* source_;
    Grid sourceGrid_;
    Grid targetGrid_;
    Box cells_;
    std::vector<BilinearTap> columnTaps_;
    std::array<std::vector<float>, 2> rowCache_;  ///< One even and one odd source row.
    std::array<int, 2> cachedRowIndices_{-1, -1};
};

/// Rows per parallel work item: enough to reuse resampled rows, and few enough to stay in the cache.
inline constexpr int rowsPerBand = 16;

ScoreMap resizeScores(const ScoreMap& map, Size size);

}  // namespace dn
