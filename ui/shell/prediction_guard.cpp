#include "ui/shell/prediction_guard.h"

#include <QApplication>

#include "ui/shell/main_window.h"

namespace dn::ui {
namespace {

/// How long a rejected command is expected to take to be repeated.
constexpr std::chrono::seconds repeatTimeout{3};

/// The name of a class that is predicted on unpainted pixels of `box` but is not drawn, because it is hidden.
std::optional<std::string> findHiddenPredictedClass(const Document& document, const ProjectSettings& settings,
                                                    const Box& box, std::optional<ClassId> modelClassId) {
    const StoredPrediction& prediction = *document.prediction();
    ClassLookupTable<const ClassInfo*> hiddenClasses{};
    for (const ClassInfo& info : prediction.classes) {
        const auto id = settings.mapModelClass(info.name);
        if (modelClassId.value_or(info.id) == info.id && id && settings.isObjectClass(*id) &&
            settings.hidden.contains(*id))
            hiddenClasses[info.id] = settings.findClass(*id);
    }
    if (hiddenClasses == ClassLookupTable<const ClassInfo*>{}) return std::nullopt;
    const ClassLookupTable<bool> unpainted = findUnpaintedIds(settings);
    for (int y = box.y0; y < box.y1; ++y) {
        for (int x = box.x0; x < box.x1; ++x) {
            const ClassInfo* info = hiddenClasses[prediction.labels.classes.at(x, y)];
            if (info != nullptr && unpainted[document.labels().classes.at(x, y)]) return info->name;
        }
    }
    return std::nullopt;
}

}  // namespace

PredictionGuard::PredictionGuard(MainWindow& window) : Layer(&window), window_(window), workspace_(window.workspace()) {
    window.canvas().addLayer(this, predictionLevel);
    for (const auto signal : {&ImageNavigator::documentChanged, &ImageNavigator::predictionChanged})
        connect(&workspace_.navigator(), signal, this, [this] { exposure_.reset(); });
    for (const auto signal : {&ImageNavigator::documentChanged, &ImageNavigator::revisionChanged})
        connect(&workspace_.navigator(), signal, this, &PredictionGuard::cancelPendingAccept);
    connect(&workspace_.session(), &ProjectSession::settingsChanged, this, &PredictionGuard::resetIfDisplayChanged);
    connect(&window.maskStyle(), &MaskStyle::changed, this, &PredictionGuard::resetIfDisplayChanged);
}

PredictionGuard::Outcome PredictionGuard::acceptPrediction(const AcceptOptions& options) {
    const Document* document = workspace_.editor().editableDocument();
    if (document == nullptr) return Outcome::rejected;
    if (!document->prediction()) {
        emit workspace_.statusMessage(Workspace::tr("This image has no prediction yet."));
        return Outcome::unchanged;
    }
    if (isHiddenByApproval()) {
        emit workspace_.statusMessage(tr("An approved image shows no prediction. Withdraw the approval to see it."));
        return Outcome::unchanged;
    }
    if (options.modelClassId && reportHiddenClass(options)) return Outcome::rejected;
    const Box box = options.bounds.value_or(Box::fromSize(document->size()));
    if (!wasSeen(box) || std::ranges::any_of(document->queuedEdits(), &Edit::erases)) {
        revealPrediction(box);
        repeatDeadline_.setRemainingTime(repeatTimeout);
        emit workspace_.statusMessage(
            tr("Nothing was accepted: the prediction was not fully on screen. Check it, then repeat the command."));
        return Outcome::rejected;
    }
    return submitPrediction(workspace_, options) ? Outcome::accepted : Outcome::unchanged;
}

PredictionGuard::Outcome PredictionGuard::acceptBeforeApproval(const std::optional<Box>& bounds) {
    return reportHiddenClass({.bounds = bounds}) ? Outcome::rejected : acceptPrediction({.bounds = bounds});
}

bool PredictionGuard::reportHiddenClass(const AcceptOptions& options) const {
    const Document* document = workspace_.navigator().document();
    if (document == nullptr || !document->prediction() || isHiddenByApproval()) return false;
    const Box box = options.bounds.value_or(Box::fromSize(document->size()));
    const auto name = findHiddenPredictedClass(*document, workspace_.session().settings(), box, options.modelClassId);
    if (!name) return false;
    emit workspace_.statusMessage(tr("Nothing was accepted: the predicted class \"%1\" is hidden. Show it first.")
                                      .arg(QString::fromStdString(*name)));
    return true;
}

void PredictionGuard::revealPrediction(const Box& box) {
    if (!isDrawn()) emit revealRequested();
    window_.canvas().zoomOutTo(box);
}

bool PredictionGuard::isAcceptPending() const {
    return !repeatDeadline_.hasExpired() || QApplication::activeModalWidget() != nullptr;
}

void PredictionGuard::paint(QPainter& /*painter*/, const Viewport& /*view*/) const {
    if (isDrawn()) exposure_.recordPaint(window_.canvas().visibleBox());
}

bool PredictionGuard::isDrawn() const {
    const Document* document = workspace_.navigator().document();
    return document != nullptr && document->prediction() && !isHiddenByApproval() &&
           window_.suggestionLayer().isVisible() && !window_.maskStyle().hidden();
}

bool PredictionGuard::isHiddenByApproval() const {
    return workspace_.navigator().document()->status() == ImageStatus::approved &&
           !window_.maskStyle().previewsReplacement();
}

void PredictionGuard::resetIfDisplayChanged() {
    const ProjectSettings& settings = workspace_.session().settings();
    const bool previewsReplacement = window_.maskStyle().previewsReplacement();
    if (hiddenClasses_ == settings.hidden && mapping_ == settings.classMapping &&
        previewsReplacement_ == previewsReplacement)
        return;
    hiddenClasses_ = settings.hidden;
    mapping_ = settings.classMapping;
    previewsReplacement_ = previewsReplacement;
    exposure_.reset();
}

}  // namespace dn::ui
