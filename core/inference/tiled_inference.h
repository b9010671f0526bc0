#pragma once

#include <functional>
#include <map>

#include "core/inference/pipeline.h"

namespace dn {

/// The models and options for inference. The models must outlive this object.
struct InferenceConfig {
    const Model& model;
    const Model* partner = nullptr;  ///< Optional model for the whole-image branch, as in EDeconvNet.
    SegmentOptions options;

    Pipeline createPipeline(const std::shared_ptr<const Image>& image, const Box& window, const Task& task) const;
};

/// Visits the tiles of the image sequentially at the model's working scale, so memory use is independent of the tile
/// count.
void forEachTile(const InferenceConfig& config, const std::shared_ptr<const Image>& image, const Task& task,
                 const std::function<void(Pipeline& pipeline, const Tiling& tiling, const Task& task)>& visit);

/// The model's proposals from every tile, best first.
std::vector<Proposal> proposeInTiles(const InferenceConfig& config, const std::shared_ptr<const Image>& image,
                                     const Task& task);

struct RequestedOutputs {
    bool objects = false;
    bool allStages = false;
    /// Optional; reads further per-tile results.
    std::function<void(Pipeline& pipeline, const Task& task)> onTile;
};

struct Segmentation {
    Stage finalStage;
    Labels labels;                          ///< Of the final stage, at the image's size.
    std::map<Stage, LabelMap> otherStages;  ///< Filled only if `allStages` was requested.
};

/// Runs the full pipeline on an image of any size.
Segmentation segmentTiles(const InferenceConfig& config, const std::shared_ptr<const Image>& image,
                          const RequestedOutputs& outputs, const Task& task);

}  // namespace dn
