#include "ui/features/predictions/prediction_controller.h"

#include <QSettings>

#include "core/io/page_mode_check.h"
#include "core/review/suggested_classes.h"
#include "ui/common/async_release.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/prediction_guard.h"

namespace dn::ui {

PredictionController::PredictionController(const FeatureContext& context)
    : QObject(&context.rootWidget), context_(context), isEnabled_(QSettings().value("masks/predicted", true).toBool()) {
    const ImageNavigator* navigator = &context.workspace.navigator();
    SegmentationController* segmentation = &context.segmentationController;
    PromptEncoder* promptEncoder = &context.promptController.encoder();
    connect(navigator, &ImageNavigator::documentChanged, this, [this] {
        discardUnpublishedPrediction();
        setVisibleBox(context_.canvas.visibleBox());
        updateImage();
        updateSuggestedClasses();
    });
    connect(navigator, &ImageNavigator::nextImageReady, segmentation, &SegmentationController::prefetch);
    connect(navigator, &ImageNavigator::nextImageReady, promptEncoder, &PromptEncoder::setNextImage);
    connect(navigator, &ImageNavigator::predictionChanged, this, &PredictionController::removeUnofferedPrediction);
    connect(segmentation, &SegmentationController::busyChanged, promptEncoder, &PromptEncoder::setSegmentationBusy);
    connect(segmentation, &SegmentationController::resultChanged, this, &PredictionController::publishSegmentation);
    for (const auto signal : {&ModelManager::loadingFinished, &ModelManager::previewChanged})
        connect(&context.modelManager, signal, this, &PredictionController::onModelChanged);
    connect(&context.workspace.session(), &ProjectSession::settingsChanged, this,
            &PredictionController::updateSuggestedClasses);
    connect(&context.workspace, &Workspace::projectChanged, this, [this] {
        source_ = SuggestionSource::model;
        onSourceChanged();
    });
    connect(&context.canvas, &Canvas::viewChanged, this, [this] { setVisibleBox(context_.canvas.visibleBox()); });

    constexpr std::chrono::milliseconds retryInterval{100};
    retryTimer_.setSingleShot(true);
    retryTimer_.setInterval(retryInterval);
    connect(&retryTimer_, &QTimer::timeout, this, [this] { publishPrediction(latestPrediction_); });
    context.actionRegistry.addToggleAction(Menu::view,
                                           {"view.prediction", tr("Offer the P&rediction"), {Qt::SHIFT | Qt::Key_H}},
                                           isEnabled_, [this](bool enabled) {
                                               isEnabled_ = enabled;
                                               QSettings().setValue("masks/predicted", enabled);
                                               onSourceChanged();
                                           });
}

void PredictionController::setSource(SuggestionSource source) {
    if (std::exchange(source_, source) != source) onSourceChanged();
    context_.actionRegistry.findAction("view.prediction")->setChecked(true);
}

void PredictionController::onSourceChanged() {
    discardUnpublishedPrediction();
    updateSuggestedClasses();
    emit sourceChanged();
}

/// Returns why the model must not process the current image, or an empty string.
QString PredictionController::getRejectionReason() const {
    const ProjectSession& session = context_.workspace.session();
    const Document* document = context_.workspace.navigator().document();
    const auto model = context_.modelManager.model();
    if (document == nullptr || !model) return {};
    try {
        requireCompatiblePageMode(session.project()->imageFile(document->name()), session.decodeOptions().pageMode,
                                  model->info().decodeOptions.pageMode);
        return {};
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
}

void PredictionController::updateImage() {
    const Document* document = context_.workspace.navigator().document();
    const auto image = document != nullptr ? document->image() : nullptr;
    const QString rejectionReason = getRejectionReason();
    context_.promptController.setImage(image, rejectionReason);
    context_.segmentationController.setImage(image, rejectionReason);
}

void PredictionController::onModelChanged() {
    if (const auto model = context_.modelManager.model())
        context_.workspace.session().setModelDecodeOptions(model->info().decodeOptions);
    updateImage();
    updateSuggestedClasses();
}

void PredictionController::setVisibleBox(const Box& visibleBox) {
    context_.promptController.setVisibleBox(visibleBox);
    context_.segmentationController.setVisibleBox(visibleBox);
}

void PredictionController::discardUnpublishedPrediction() {
    jobRunner_.cancelJobs();
    retryTimer_.stop();
    publishedLabels_.reset();
    latestPrediction_.reset();
}

void PredictionController::updateSuggestedClasses() {
    const auto listClasses = [isOffered = isEnabled_ && source_ == SuggestionSource::model,
                              settings = context_.workspace.session().settings()](const ModelInfo& model) {
        return isOffered ? selectSuggestedClasses(settings, model.name, model.classes) : ClassTable();
    };
    const auto model = context_.modelManager.model();
    const ClassTable classes = model ? listClasses(model->info()) : ClassTable();
    if (std::exchange(suggestedClasses_, classes) != classes && source_ == SuggestionSource::model)
        discardUnpublishedPrediction();
    context_.segmentationController.setResultFilter(
        [listClasses](const ModelInfo& info) { return !listClasses(info).empty(); });
    removeUnofferedPrediction();
    publishSegmentation();
}

/// A document may have a stored prediction, or one from when it was last displayed.
bool PredictionController::isOffered(const StoredPrediction& prediction) const {
    if (!isEnabled_ || getSuggestionSource(prediction) != source_) return false;
    if (source_ != SuggestionSource::model) return true;
    const ModelManager& modelManager = context_.modelManager;
    if (modelManager.model() && !modelManager.isLoading() && suggestedClasses_.empty()) return false;
    return selectSuggestedClasses(context_.workspace.session().settings(), prediction.scores.model,
                                  prediction.classes) == prediction.classes;
}

void PredictionController::removeUnofferedPrediction() {
    Document* document = context_.workspace.navigator().document();
    if (document == nullptr || !document->prediction() || isOffered(*document->prediction())) return;
    document->setPrediction(latestPrediction_ && isOffered(*latestPrediction_) ? latestPrediction_ : nullptr);
}

void PredictionController::publishSegmentation() {
    const auto labels = context_.segmentationController.result();
    if (suggestedClasses_.empty() || !labels || labels == publishedLabels_.lock() || !getRejectionReason().isEmpty())
        return;
    publishedLabels_ = labels;
    jobRunner_.cancelJobs();
    jobRunner_.enqueueJob(
        [this, labels, name = context_.modelManager.model()->info().name, classes = suggestedClasses_](const Task&) {
            return [this, result = makeSharedWithAsyncRelease<StoredPrediction>(
                              StoredPrediction{{name}, classes, *labels})] { publishPrediction(result); };
        },
        [this](const QString& reason) { emit context_.workspace.statusMessage(reason); });
}

void PredictionController::publishPrediction(std::shared_ptr<const StoredPrediction> prediction) {
    latestPrediction_ = std::move(prediction);
    retryTimer_.stop();
    Document* document = context_.workspace.navigator().document();
    if (document == nullptr || document->prediction() == latestPrediction_) return;
    if (document->prediction() && context_.predictionGuard.isAcceptPending()) return retryTimer_.start();
    document->setPrediction(latestPrediction_);
}

void addPredictions(const FeatureContext& context) {
    new PredictionController(context);
    context.actionRegistry.addAction(
        Menu::classes, {"class.mapping", PredictionController::tr("Map the Model's Classes…")}, [&context] {
            const auto model = context.modelManager.model();
            if (!model) throw Error(PredictionController::tr("No model has loaded yet.").toStdString());
            askForClassMapping(context, model->info().classes);
        });
}

}  // namespace dn::ui
