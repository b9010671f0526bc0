#include <QCoreApplication>

#include "core/domain/points.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Flood-fills connected pixels that have the same label. The region joins an adjacent object of the class, if there is
/// one.
class FillTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(FillTool)

public:
    explicit FillTool(const ToolContext& context) : Tool({"fill", tr("Fill"), Qt::Key_F}), context_(context) {}

    QString hint() const override {
        return tr("Click inside a painted outline, or on any area, to fill it. Right click erases the area.");
    }

    void onPress(const PointerEvent& pointer) override {
        Workspace& workspace = context_.workspace;
        const Document* clickedDocument = workspace.editor().editableDocument();
        if (clickedDocument == nullptr) return;
        const auto id = pointer.button == Qt::RightButton ? unpaintedId : ensureCurrentClass(context_);
        // The current image may have changed while the class dialog was open.
        if (!id || workspace.navigator().document() != clickedDocument || !prepareClassForPainting(workspace, *id))
            return;
        const auto apply = [id = *id, pixel = pointer.pixel](Document& document, const ProjectSettings& settings) {
            draftFill(document, settings, pixel, id);
            document.commit(tr("Fill"));
            return QString();
        };
        submitEdit(workspace, {.text = tr("Fill"),
                               .apply = apply,
                               .preview = {.box = makePixelBox(pointer.pixel), .classId = *id},
                               .erases = id == unpaintedId});
    }

private:
    static void draftFill(Document& document, const ProjectSettings& settings, Point pixel, ClassId id) {
        const LabelEditor& editor = document.labelEditor();
        const ClassLookupTable<ClassId> ids = settings.computeIdRemap();
        const Region region = selectWritablePixels(editor, floodFillRegion(document.labels(), pixel, ids),
                                                   getWritableClasses(settings, OverwritePolicy::everything));
        const ObjectPtr filled = editor.findObjectAt(pixel);
        const ObjectPtr touched = settings.isObjectClass(id) ? findTouchingObject(editor, region, id, ids) : nullptr;
        if (filled && filled == touched) return;
        // Overlapping would leave the filled object hidden under its copy.
        if (filled)
            document.applyDraft(
                makePaintChange(editor, settings, region, {.classId = unpaintedId}, OverwritePolicy::everything));
        if (filled && id == unpaintedId) return;
        const ObjectPtr current = touched ? editor.objects().findById(touched->id) : nullptr;
        document.applyDraft(makePaintChange(editor, settings, region,
                                            current ? *current : createPaintTarget(editor, settings, id),
                                            OverwritePolicy::everything));
    }

    const ToolContext& context_;
};

}  // namespace

void addFillTool(const ToolContext& context) { context.toolManager.addTool(new FillTool(context)); }

}  // namespace dn::ui
