#include "core/evaluation/results_table.h"

#include <set>

#include "core/inference/tile_blender.h"

namespace dn {

ResultsTable::ResultsTable(SegmentOptions options, int maxBoxes) : options_(std::move(options)) {
    if (options_.boxes == 0) options_.boxes = paperBoxCount;
    std::set<int> counts{options_.boxes, maxBoxes};
    for (int decade = 1; decade < maxBoxes; decade *= 10) {
        for (const int step : {1, 2, 5}) counts.insert(std::min(step * decade, maxBoxes));
    }
    boxCounts_.assign(counts.begin(), counts.end());
}

ResultsTable::Cell ResultsTable::makeDefaultCell(Stage stage, bool firstStageOnly) const {
    return {firstStageOnly, stage, options_.boxes, options_.aggregation};
}

const ConfusionMatrix* ResultsTable::find(const Cell& cell) const {
    const auto found = cells_.find(cell);
    return found == cells_.end() ? nullptr : &found->second;
}

void ResultsTable::forEachCell(Pipeline& pipeline, const std::function<void(const Cell&)>& visit) const {
    std::set<Cell> visitedCells;
    pipeline.enableBoxScoreCache();
    const auto visitCell = [&](const Cell& cell) {
        // Always request the maximum box count and disable the excess, so that cached proposals and scores stay valid.
        SegmentOptions options = options_;
        options.boxes = boxCounts_.back();
        options.aggregation = cell.aggregation;
        BoxEdits edits;
        for (int id = cell.boxCount; id < options.boxes; ++id) edits.disabledIds.insert(id);
        pipeline.setOptions(options);
        pipeline.setEdits(edits);
        if (visitedCells.insert(cell).second) visit(cell);
    };
    for (const Stage stage : pipeline.stages()) visitCell(makeDefaultCell(stage));
    if (pipeline.hasBranch(Branch::boxes)) {
        for (const int boxCount : boxCounts_) {
            for (const Aggregation aggregation : {Aggregation::max, Aggregation::sum})
                visitCell({false, {Branch::boxes}, boxCount, aggregation});
        }
    }
}

void ResultsTable::add(const LabelMap& truth, const ClassMapping& mapping, const InferenceConfig& method,
                       const Model* firstStageModel, const std::shared_ptr<const Image>& image, const Task& task) {
    const ModelInfo& info = method.model.info();
    std::map<Cell, TileBlender> predictions;
    forEachTile(method, image, task, [&](Pipeline& pipeline, const Tiling& tiling, const Task& tileTask) {
        const auto addPrediction = [&](const Cell& cell, Pipeline& cellPipeline) {
            predictions.try_emplace(cell, tiling, info.classes).first->second.add(cellPipeline, cell.stage, tileTask);
        };
        forEachCell(pipeline, [&](const Cell& cell) { addPrediction(cell, pipeline); });
        if (firstStageModel == nullptr) return;
        Pipeline firstStagePipeline(encodeWindow(*firstStageModel, image, pipeline.source().window, tileTask),
                                    options_);
        for (const bool crf : {false, true})
            addPrediction(makeDefaultCell({Branch::boxes, crf}, true), firstStagePipeline);
    });
    for (auto& [cell, blender] : predictions) cells_[cell].add(truth, mapping.apply(std::move(blender).finish()));
}

}  // namespace dn
