#include "core/inference/tiled_inference.h"

#include <utility>

#include "core/domain/translation.h"
#include "core/inference/object_stitcher.h"
#include "core/inference/tile_blender.h"
#include "core/inference/zoom/zoom_search.h"

namespace dn {

Pipeline InferenceConfig::createPipeline(const std::shared_ptr<const Image>& image, const Box& window,
                                         const Task& task) const {
    Pipeline pipeline(encodeWindow(model, image, window, task), options);
    if (partner != nullptr) pipeline.setEnsemblePartner(encodeWindow(*partner, image, window, task));
    return pipeline;
}

void forEachTile(const InferenceConfig& config, const std::shared_ptr<const Image>& image, const Task& task,
                 const std::function<void(Pipeline& pipeline, const Tiling& tiling, const Task& task)>& visit) {
    const Tiling tiling(image->size(), config.model.info().scale);
    const Task tileTask = tiling.count() > 1 ? task.withoutProgress() : task;
    for (int tileIndex = 0; tileIndex < tiling.count(); ++tileIndex) {
        if (tiling.count() > 1) task.reportProgress(i18n::tr("Segmenting tiles"), tileIndex, tiling.count());
        Pipeline pipeline = config.createPipeline(image, tiling.getWindow(tileIndex), tileTask);
        visit(pipeline, tiling, tileTask);
    }
}

std::vector<Proposal> proposeInTiles(const InferenceConfig& config, const std::shared_ptr<const Image>& image,
                                     const Task& task) {
    ObjectStitcher stitcher(image->size(), config.model.info().scale);
    forEachTile(config, image, task, [&](const Pipeline& pipeline, const Tiling& /*tiling*/, const Task& /*tileTask*/) {
        std::vector<ObjectSeed> objects;
        for (Proposal& proposal : proposeBoxes(pipeline.source(), config.options))
            objects.push_back(
                {.box = proposal.box, .mask = std::move(proposal.mask), .objectness = proposal.objectness});
        stitcher.add(pipeline.source().window, std::move(objects));
    });
    std::vector<Proposal> proposals;
    for (int previousGroup = 0; const ObjectSeed& part : std::move(stitcher).finish()) {
        if (std::exchange(previousGroup, part.group) != part.group || part.group == 0) proposals.emplace_back();
        proposals.back().box = unite(proposals.back().box, part.box);
        proposals.back().objectness = std::max(proposals.back().objectness, part.objectness);
    }
    std::ranges::stable_sort(proposals, std::greater(), &Proposal::objectness);
    return proposals;
}

Segmentation segmentTiles(const InferenceConfig& config, const std::shared_ptr<const Image>& image,
                          const RequestedOutputs& outputs, const Task& task) {
    const ModelInfo& info = config.model.info();
    Segmentation result;
    std::map<Stage, TileBlender> blenders;
    ObjectStitcher stitcher(image->size(), info.scale);
    std::vector<ZoomedWindow> zoomedWindows;
    forEachTile(config, image, task, [&](Pipeline& pipeline, const Tiling& tiling, const Task& tileTask) {
        const Box window = pipeline.source().window;
        result.finalStage = pipeline.finalStage();
        blenders.try_emplace(result.finalStage, tiling, info.classes);
        for (const Stage stage : outputs.allStages ? pipeline.stages() : std::vector<Stage>())
            blenders.try_emplace(stage, tiling, info.classes);
        for (auto& [stage, blender] : blenders) blender.add(pipeline, stage, tileTask);
        if (outputs.objects) stitcher.add(window, pipeline.computeObjectSeeds(result.finalStage, tileTask));
        if (needsZoomSearch(pipeline))
            zoomedWindows = searchZoomedWindows(config.model, pipeline, outputs.objects, tileTask);
        if (outputs.onTile) outputs.onTile(pipeline, tileTask);
    });

    for (auto& [stage, blender] : blenders)
        (stage == result.finalStage ? result.labels.classes : result.otherStages[stage]) = std::move(blender).finish();
    std::vector<ObjectSeed> seeds = std::move(stitcher).finish();
    mergeZoomedWindows(zoomedWindows, info.classes, result.labels.classes, seeds);
    if (outputs.objects) result.labels.objects = assignObjectIds(result.labels.classes, image->bounds(), seeds, info);
    return result;
}

}  // namespace dn
