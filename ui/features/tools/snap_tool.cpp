#include <QCoreApplication>

#include "core/domain/points.h"
#include "core/project/editing/snap.h"
#include "ui/document/label_edits.h"
#include "ui/document/object_edits.h"
#include "ui/inference/mask_request.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Snaps a clicked object's outline to the image's edges, without overwriting other objects.
class SnapTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SnapTool)

public:
    explicit SnapTool(const ToolContext& context)
        : Tool({"snap", tr("Snap to Edges"), Qt::Key_G, Qt::PointingHandCursor}), workspace_(context.workspace) {}

    QString hint() const override {
        return tr("Click a roughly painted object to move its outline onto the edges nearby.");
    }

    void onPress(const PointerEvent& pointer) override {
        const Document* currentDocument = workspace_.editor().editableDocument();
        if (currentDocument == nullptr) return;
        const Point pixel = pointer.pixel;
        if (!currentDocument->hasQueuedEdits() && !findEditableObject(workspace_, pixel)) return;
        const auto state = std::make_shared<SnapState>();
        const auto isReady = [this, state, pixel](Document& document, const ProjectSettings& settings) {
            // Start here rather than at the click, because earlier queued edits may add or change the object.
            if (!state->request) startSnap(*state, document, settings, pixel);
            return !state->object || state->request->isFinished();
        };
        submitEdit(workspace_,
                   {.text = tr("Snap to edges"),
                    .apply = [state](Document& document,
                                     const ProjectSettings& settings) { return applySnap(*state, document, settings); },
                    .isReady = isReady,
                    .preview = {.box = makePixelBox(pixel)},
                    .erases = true});
    }

private:
    struct SnapState {
        ObjectPtr object;
        std::shared_ptr<MaskRequest> request;
    };

    void startSnap(SnapState& state, Document& document, const ProjectSettings& settings, Point pixel) {
        state.object = findEditableObject(document, settings, pixel);
        if (!state.object) return;
        state.request = std::make_shared<MaskRequest>();
        connect(state.request.get(), &MaskRequest::finished, &document, &Document::applyQueuedEdits);
        state.request->start(jobRunner_, [image = document.image(), object = state.object](const Task& task) {
            return snapToEdges(*image, object->region, task);
        });
    }

    static QString applySnap(const SnapState& state, Document& document, const ProjectSettings& settings) {
        if (!state.object) return {};
        if (const auto& error = state.request->error()) return *error;
        // Undo can restart the edit's predecessors, so the object is looked up again.
        const ObjectPtr object = state.object->id != 0 ? document.objects().findById(state.object->id) : state.object;
        if (object) draftReshape(document, settings, object, state.request->region(), object->author);
        document.commit(tr("Snap to edges"));
        return {};
    }

    Workspace& workspace_;
    JobRunner jobRunner_;
};

}  // namespace

void addSnapTool(const ToolContext& context) { context.toolManager.addTool(new SnapTool(context)); }

}  // namespace dn::ui
