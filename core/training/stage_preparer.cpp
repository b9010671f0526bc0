#include "core/training/stage_preparer.h"

#include "core/domain/tr.h"
#include "core/training/data/pseudo_labels.h"
#include "core/training/initial_network.h"

namespace dn {

void StagePreparer::prepareStages(int stageIndex, GradientComputer& gradientComputer) {
    for (; preparedCount <= stageIndex; ++preparedCount) {
        const TrainingStage& stage = recipe.stages.at(preparedCount);
        freezeWeights(network, stage.frozen);
        if (stage.boxOnlyImages == 0) continue;
        gradientComputer.discardPrefetchedBatch();
        const auto boxOnlyImages = selectClassBalancedImages(
            readBoxOnlyImages(options.dataset, trainingSet.classes(), task), stage.boxOnlyImages);
        trainingSet.addSamples(
            createPseudoLabeledSamples(boxOnlyImages, network, RunDirectory{options.runDirectory}, clock, task), task);
        trainingSet.encodeTrainingImages(recipe, clock, task);
        sampler.rebuildIndex();
    }
}

TrainingStage StagePreparer::prepareStep(const StepCommand& command, GradientComputer& gradientComputer) {
    prepareStages(command.stageIndex, gradientComputer);
    if (recipe.isStreamed()) {
        if (!viewStream) viewStream.emplace(splits.holdOut.training, network, recipe, options.seed);
        if (command.refitStep >= 0 && !viewStream->isRefit()) {
            if (command.step == command.refitStep && !clock.isLimited()) reloadSamples();
            viewStream->beginRefit(command.refitStep, splits.samples);
        }
        if (viewStream->advanceTo(command.step, clock, task)) {
            gradientComputer.discardPrefetchedBatch();
            trainingSet.replaceTrainingImages(viewStream->getViews());
            sampler.rebuildIndex();
        }
    }
    return sampler.filterSupportedKinds(recipe.stages.at(command.stageIndex));
}

/// The refit also learns from what has been labeled or corrected since the run started.
void StagePreparer::reloadSamples() {
    try {
        const Dataset dataset = openTrainingSplit(options, {task.stop});
        if (!std::ranges::equal(dataset.classes, splits.classes, {}, &ClassInfo::id, &ClassInfo::id)) return;
        auto samples = indexSamples(dataset.samples, splits.classes, clock, task);
        if (!samples.empty()) splits.samples = std::move(samples);
    } catch (const Error& error) {
        task.reportNotice(i18n::tr("labels added since the start of the run are not used: {}", error.message()));
    }
}

}  // namespace dn
