#include "ui/features/tools/prompt_edits.h"

#include <QCoreApplication>

#include "core/domain/prompt_bounds.h"
#include "ui/document/label_edits.h"
#include "ui/features/tools/reopened_object.h"
#include "ui/inference/prompt_request.h"

namespace dn::ui {
namespace {

struct PromptEdits {
    Q_DECLARE_TR_FUNCTIONS(PromptEdits)
};

/// Like Edit::apply, for a non-empty mask.
using MaskWriter = std::function<QString(Document&, const ProjectSettings&, const Region&)>;

/// Completes `edit` so that it waits for the final mask of `request`, and submits it. If there is no final mask, it
/// writes the best provisional one and reports the cause.
bool submitPromptEdit(Workspace& workspace, Edit edit, const std::shared_ptr<PromptRequest>& request,
                      const MaskWriter& writeMask) {
    if (!prepareClassForPainting(workspace, edit.preview.classId)) return false;
    edit.preview.region = request->region();
    edit.preview.box = unite(computePromptBounds(request->prompt()), computeBounds(request->region()));
    edit.isReady = [request](Document&, const ProjectSettings&) { return request->isFinished(); };
    edit.apply = [request, writeMask, provisionalRegion = request->region()](Document& document,
                                                                             const ProjectSettings& settings) {
        const Region& region = request->region().empty() ? provisionalRegion : request->region();
        if (region.empty()) return describePromptFailure(*request);
        QString errorMessage = writeMask(document, settings, region);
        if (!request->error() && !request->region().empty()) return errorMessage;
        return describePromptFailure(*request) + u'\n' +
               (errorMessage.isEmpty() ? PromptEdits::tr("The provisional mask was stored instead.") : errorMessage);
    };
    QObject::connect(request.get(), &PromptRequest::finished, workspace.navigator().document(),
                     &Document::applyQueuedEdits);
    return submitEdit(workspace, std::move(edit));
}

QString paintPromptedObject(Document& document, const ProjectSettings& settings, const QString& text,
                            const Region& region, ClassId id) {
    const bool isMostlyLost = 2 * computeArea(selectAvailablePixels(document, settings, region)) < computeArea(region);
    const QString errorMessage = paintObject(document, settings, text, {region, id, Author::model});
    return errorMessage.isEmpty() && isMostlyLost
               ? PromptEdits::tr("Most of the mask lies on other objects, so only the rest was added.")
               : errorMessage;
}

}  // namespace

Region selectAvailablePixels(const Document& document, const ProjectSettings& settings, const Region& region) {
    if (settings.allowsOverlap) return region;
    return selectWritablePixels(document.labelEditor(), region,
                                getWritableClasses(settings, OverwritePolicy::background));
}

bool addPromptedObject(Workspace& workspace, const Region& region, ClassId id) {
    const QString text = PromptEdits::tr("Add object");
    const auto apply = [text, region, id](Document& document, const ProjectSettings& settings) {
        return paintPromptedObject(document, settings, text, region, id);
    };
    if (!prepareClassForPainting(workspace, id)) return false;
    return submitEdit(workspace, {.text = text, .apply = apply});
}

QString describePromptFailure(const PromptRequest& request) {
    const auto& error = request.error();
    return error ? PromptEdits::tr("The prompt failed: %1").arg(*error) : PromptEdits::tr("No object was found.");
}

bool enqueuePromptedObject(Workspace& workspace, const std::shared_ptr<PromptRequest>& request, ClassId id) {
    const QString text = PromptEdits::tr("Add object");
    const auto writeMask = [text, id](Document& document, const ProjectSettings& settings, const Region& region) {
        return paintPromptedObject(document, settings, text, region, id);
    };
    return submitPromptEdit(workspace, {.text = text, .preview = {.classId = id}}, request, writeMask);
}

bool submitCorrection(Workspace& workspace, const std::shared_ptr<PromptRequest>& request,
                      const std::shared_ptr<const ReopenedObject>& object) {
    const QString text = PromptEdits::tr("Correct object");
    const auto writeMask = [text, object](Document& document, const ProjectSettings& settings, const Region& region) {
        return correctObject(document, settings, text, *object, region);
    };
    Edit edit{.text = text, .preview = {.region = request->region(), .classId = object->classId}, .erases = true};
    if (!request->isFinished()) return submitPromptEdit(workspace, std::move(edit), request, writeMask);
    if (!prepareClassForPainting(workspace, object->classId)) return false;
    edit.apply = [writeMask, region = request->region()](Document& document, const ProjectSettings& settings) {
        return writeMask(document, settings, region);
    };
    submitEdit(workspace, std::move(edit));
    return true;
}

}  // namespace dn::ui
