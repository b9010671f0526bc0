#include "core/training/validation/model_selector.h"

#include "core/domain/tr.h"
#include "core/nn/load_model.h"

namespace dn {

ModelSelector::ModelSelector(const StagePreparer& setup, RunControl& control, TrainingState& state)
    : setup_(setup),
      control_(control),
      state_(state),
      validationHash_(setup.trainingSet.hashValidationSet(setup.trainingSet.validation().size())),
      metadata_(setup.network.metadata()) {
    if (state.step == 0) state.validationHash = validationHash_;
}

std::optional<ValidationResult> ModelSelector::restoreScores() {
    const std::string previousHash = std::exchange(state_.validationHash, validationHash_);
    if (previousHash != validationHash_) {
        state_.maxIou = state_.stageBestIou = state_.initialIou = -1;
        state_.plateauValidationCount = 0;
    }
    const auto file = control_.directory().bestModelFile();
    // The checkpoint may be older than the model, so the model's own score takes precedence.
    const auto storedScore = exists(file) ? readModelScore(file) : std::nullopt;
    const bool hadScore = exists(file) && (storedScore || state_.bestModelIou >= 0);
    state_.bestModelIou = -1;
    if (!hadScore) state_.maxIou = -1;
    if (storedScore) state_.bestModelStep = storedScore->step;
    // A refit has trained on the held-out data, so only the score from before it is valid, even if it was incomplete.
    const bool isHeldOutUsed =
        state_.refitStep >= 0 && state_.holdOutInputs.datasetHash == setup_.splits.holdOutInputs.datasetHash;
    if (storedScore && (storedScore->validationHash == validationHash_ || isHeldOutUsed)) {
        score_ = storedScore;
        state_.bestModelIou = storedScore->meanIou;
        state_.maxIou = std::max(state_.maxIou, storedScore->meanIou);
        control_.status().score = storedScore->details;
        control_.status().validationImages = setup_.trainingSet.getValidationNames(storedScore->tileCount);
        return std::nullopt;
    }
    if (!hadScore || isHeldOutUsed || setup_.trainingSet.validation().empty()) return std::nullopt;

    const Task task = control_.task().withoutProgress();
    setup_.trainingSet.encodeValidationImages(setup_.clock, control_.task());
    const auto model = std::dynamic_pointer_cast<const NetworkModel>(
        loadModel({file.string(), setup_.options.device, setup_.options.precision}, task));
    ValidationResult result = validateSavedModel(*model, setup_.network, setup_.trainingSet,
                                                 setup_.recipe.shouldTuneEnsemble, setup_.clock, task);
    if (!result.row.meanIou) return std::nullopt;
    result.row.isBest = true;
    adoptScore(result);
    if (result.isComplete) state_.maxIou = std::max(state_.maxIou, state_.bestModelIou);
    if (!previousHash.empty() && previousHash != validationHash_) {
        task.reportNotice(
            i18n::tr("the validation set has changed; best.safetensors has a mean IoU of {:.3f} on the new one",
                     state_.bestModelIou));
    }
    return result;
}

ValidationResult ModelSelector::validateAndSave(Occasion occasion) {
    if (state_.refitStep >= 0) {
        saveUnvalidated();
        return {};
    }
    setup_.trainingSet.encodeValidationImages(setup_.clock, control_.task());
    // The refit needs most of the remaining time.
    const TrainingClock clock = occasion == Occasion::beforeRefit ? setup_.clock.limitToFraction(0.3) : setup_.clock;
    const bool isLast = occasion != Occasion::intermediate;
    ValidationResult result =
        validateNetwork(setup_.network, setup_.trainingSet,
                        {.shouldTune = isLast && setup_.recipe.shouldTuneEnsemble, .isLast = isLast}, clock,
                        control_.task().withoutProgress());
    MetricRow& row = result.row;
    if (row.meanIou && result.isComplete && occasion != Occasion::beforeRefit) {
        // Score differences within the tolerance are noise, so prefer the weights that were trained longer.
        row.isBest = *row.meanIou >= state_.maxIou - setup_.recipe.tolerance;
    } else {
        row.isBest = isLast || setup_.trainingSet.validation().empty();
    }
    if (row.meanIou) state_.maxIou = std::max(state_.maxIou, *row.meanIou);
    if (!row.isBest) return result;
    metadata_ = result.metadata;
    state_.bestModelStep = state_.step;
    adoptScore(result);
    writeWithScore(control_.directory().bestModelFile());
    if (occasion == Occasion::beforeRefit) writeWithScore(control_.directory().validatedModelFile());
    return result;
}

void ModelSelector::saveUnvalidated() {
    state_.bestModelStep = state_.step;
    if (score_ && state_.refitStep >= 0) {
        score_->step = state_.step;
        if (score_->details) score_->details->precedesRefit = true;
        control_.status().score = score_->details;
    }
    writeWithScore(control_.directory().bestModelFile());
}

void ModelSelector::writeSnapshot(const std::filesystem::path& file) const {
    writeModel(file, setup_.network, metadata_, setup_.recipe.shouldStoreFp16, {}, getHistory());
}

void ModelSelector::writeWithScore(const std::filesystem::path& file) const {
    writeModel(file, setup_.network, metadata_, setup_.recipe.shouldStoreFp16, score_, getHistory());
}

void ModelSelector::adoptScore(const ValidationResult& result) {
    RunStatus& status = control_.status();
    state_.bestModelIou = result.row.meanIou.value_or(-1);
    score_.reset();
    status.score.reset();
    // A time limit can end a validation early, and the status lists only the images that the score covers.
    status.validationImages = setup_.trainingSet.getValidationNames(result.tileCount);
    if (!result.row.meanIou) return;
    RunScore details{result.classScores, setup_.splits.holdOut.bandIndex >= 0};
    const std::vector<int> imageCounts = countImagesByClass(setup_.splits.samples, details.classes.size());
    for (const auto& [classScore, imageCount] : std::views::zip(details.classes, imageCounts))
        classScore.imageCount = imageCount;
    status.score = details;
    score_ = {*result.row.meanIou, state_.bestModelStep, setup_.trainingSet.hashValidationSet(result.tileCount),
              std::move(details), result.tileCount};
}

}  // namespace dn
