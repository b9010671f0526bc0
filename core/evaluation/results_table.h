#pragma once

#include <map>
#include <optional>

#include "core/evaluation/class_mapping.h"
#include "core/evaluation/confusion_matrix.h"
#include "core/inference/tiled_inference.h"

namespace dn {

/// Accumulates the paper's ablations image by image: each branch with and without the CRF, max versus sum aggregation
/// for increasing box counts, and first-stage versus two-stage training.
class ResultsTable {
public:
    struct Cell {
        /// Selects the model that had only the first training stage.
        bool firstStageOnly = false;
        Stage stage;
        int boxCount = 0;
        Aggregation aggregation = Aggregation::max;
        auto operator<=>(const Cell&) const = default;
    };

    /// The box counts are 1, 2, 5, 10, ... up to `maxBoxes`.
    ResultsTable(SegmentOptions options, int maxBoxes);

    /// Adds an image to every cell, or to none if an exception is thrown. Each model scores each of its boxes once.
    void add(const LabelMap& truth, const ClassMapping& mapping, const InferenceConfig& method,
             const Model* firstStageModel, const std::shared_ptr<const Image>& image, const Task& task);

    int defaultBoxCount() const { return options_.boxes; }
    const std::vector<int>& boxCounts() const { return boxCounts_; }

    /// Returns the cell of `stage` with the box count and aggregation from the options.
    Cell makeDefaultCell(Stage stage, bool firstStageOnly = false) const;

    /// Returns null if the models lack the cell's branch.
    const ConfusionMatrix* find(const Cell& cell) const;

private:
    /// Configures `pipeline` for each cell and calls `visit` once per cell.
    void forEachCell(Pipeline& pipeline, const std::function<void(const Cell&)>& visit) const;

    SegmentOptions options_;
    std::vector<int> boxCounts_;
    std::map<Cell, ConfusionMatrix> cells_;
};

}  // namespace dn
