#include "ui/shell/approval.h"

#include <QCoreApplication>
#include <QMessageBox>
#include <QPushButton>

#include "ui/document/label_edits.h"
#include "ui/document/suggestion_source.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/tool_context.h"

namespace dn::ui {
namespace {

struct ApprovalDialogs {
    Q_DECLARE_TR_FUNCTIONS(ApprovalDialogs)
};

bool isOnlyPredicted(const Document& document, const ProjectSettings& settings, const std::optional<Box>& bounds) {
    const auto& prediction = document.prediction();
    if (!prediction || document.hasQueuedEdits()) return false;
    if (!bounds) return !isLabeled(document.status()) && !listPredictedClasses(*prediction).empty();
    const ClassLookupTable<bool> presentClasses = findPresentIds(document.labels().classes.cropped(*bounds));
    const ClassLookupTable<bool> unpaintedClasses = findUnpaintedIds(settings);
    return std::ranges::equal(presentClasses, unpaintedClasses, std::less_equal()) &&
           !listPredictedClasses({{}, prediction->classes, {prediction->labels.classes.cropped(*bounds)}}).empty();
}

/// Whether the proposals that were made from the labels cover more unpainted pixels than there are labeled ones, as
/// when only the examples are labeled. Approving would make all of them background.
bool hasOnlyExamples(const Document& document, const ProjectSettings& settings, const Box& bounds) {
    const auto& prediction = document.prediction();
    if (!prediction || getSuggestionSource(*prediction) == SuggestionSource::model || document.hasQueuedEdits() ||
        !isLabeled(document.status()))
        return false;
    constexpr int maxSampledRowCount = 256;
    const ClassLookupTable<bool> isUnpainted = findUnpaintedIds(settings);
    const auto background = settings.findBackground();
    const auto isForeground = [background](ClassId id) { return id < maxClasses && id != background; };
    std::int64_t proposedCount = 0;
    std::int64_t labeledCount = 0;
    for (int y = bounds.y0; y < bounds.y1; y += 1 + bounds.height() / maxSampledRowCount) {
        for (int x = bounds.x0; x < bounds.x1; ++x) {
            const ClassId id = document.labels().classes.at(x, y);
            if (isUnpainted[id] && isForeground(prediction->labels.classes.at(x, y))) ++proposedCount;
            if (!isUnpainted[id] && isForeground(id)) ++labeledCount;
        }
    }
    return proposedCount > labeledCount;
}

QString formatApprovalQuestion(bool hasLabels, bool isRectangle) {
    if (hasLabels) return ApprovalDialogs::tr("Most of the proposals are not accepted, and would become background.");
    return isRectangle ? ApprovalDialogs::tr("This rectangle has a prediction, but no labels yet.")
                       : ApprovalDialogs::tr("This image has a prediction, but no labels yet.");
}

}  // namespace

bool resolvePredictionBeforeApproval(const ToolContext& context, const std::optional<Box>& bounds) {
    Workspace& workspace = context.workspace;
    const Document* document = workspace.navigator().document();
    const ProjectSettings& settings = workspace.session().settings();
    const Box imageBounds = Box::fromSize(document->size());
    const bool hasLabels = !isOnlyPredicted(*document, settings, bounds);
    if (hasLabels && !hasOnlyExamples(*document, settings, intersect(bounds.value_or(imageBounds), imageBounds)))
        return true;
    context.predictionGuard.revealPrediction(bounds.value_or(imageBounds));
    QMessageBox messageBox(QMessageBox::Question, ApprovalDialogs::tr("Approve"),
                           formatApprovalQuestion(hasLabels, bounds.has_value()), QMessageBox::Cancel,
                           &context.rootWidget);
    messageBox.setInformativeText(ApprovalDialogs::tr("%1 accepts the prediction and approves without asking.")
                                      .arg(bounds ? ApprovalDialogs::tr("Shift+drag")
                                                  : context.actionRegistry.getShortcutText("image.acceptAndApprove")));
    QPushButton* acceptButton =
        messageBox.addButton(ApprovalDialogs::tr("&Accept the Prediction"), QMessageBox::AcceptRole);
    const QPushButton* approveEmptyButton = messageBox.addButton(
        hasLabels ? ApprovalDialogs::tr("Approve &Without Them") : ApprovalDialogs::tr("Approve as &Empty"),
        QMessageBox::DestructiveRole);
    messageBox.setDefaultButton(acceptButton);
    messageBox.exec();
    // A model that finishes loading while the dialog is open may cause the document to be reloaded.
    if (workspace.navigator().document() != document) return false;
    return messageBox.clickedButton() == approveEmptyButton ||
           (messageBox.clickedButton() == acceptButton &&
            context.predictionGuard.acceptBeforeApproval(bounds) == PredictionGuard::Outcome::accepted);
}

std::optional<bool> askToApproveWholeImage(const ToolContext& context) {
    const Document* document = context.workspace.navigator().document();
    if (document->approvedBoxes().empty()) return true;
    QMessageBox messageBox(QMessageBox::Question, ApprovalDialogs::tr("Approve"),
                           ApprovalDialogs::tr("Only parts of this image are approved."), QMessageBox::Cancel,
                           &context.rootWidget);
    messageBox.setInformativeText(
        ApprovalDialogs::tr("Approving all of it makes everything that is unpainted the background."));
    QPushButton* keepButton =
        messageBox.addButton(ApprovalDialogs::tr("&Keep Just the Rectangles"), QMessageBox::AcceptRole);
    const QPushButton* approveAllButton =
        messageBox.addButton(ApprovalDialogs::tr("Approve &All of It"), QMessageBox::DestructiveRole);
    messageBox.setDefaultButton(keepButton);
    messageBox.exec();
    if (context.workspace.navigator().document() != document ||
        (messageBox.clickedButton() != keepButton && messageBox.clickedButton() != approveAllButton))
        return std::nullopt;
    return messageBox.clickedButton() == approveAllButton;
}

}  // namespace dn::ui
