#include <QCoreApplication>
#include <ranges>

#include "core/project/editing/split.h"
#include "ui/document/label_edits.h"
#include "ui/document/object_edits.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Splits each object that a stroke crosses into separate objects.
class SplitTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SplitTool)

public:
    explicit SplitTool(Workspace& workspace) : Tool({"split", tr("Split"), Qt::Key_K}), workspace_(workspace) {}

    QString hint() const override { return tr("Drag right across an object to split it. No pixel is lost."); }

    void onPress(const PointerEvent& pointer) override {
        if (pointer.button == Qt::LeftButton && workspace_.editor().editableDocument() != nullptr)
            path_ = {pointer.imagePosition};
    }

    void onMove(const PointerEvent& pointer) override {
        if (path_.empty()) return;
        path_.push_back(pointer.imagePosition);
        emit changed();
    }

    void onRelease(const PointerEvent& pointer) override {
        if (path_.empty() || pointer.button != Qt::LeftButton) return;
        onMove(pointer);
        const auto apply = [path = path_](Document& document, const ProjectSettings& settings) {
            draftParts(document, settings, path);
            return document.commit(tr("Split"))
                       ? QString()
                       : tr("Nothing was split: drag from one side of a labelled object to the other.");
        };
        submitEdit(workspace_, {.text = tr("Split"),
                                .apply = apply,
                                .preview = {rasterizePath(path_, 2, workspace_.navigator().document()->size())}});
        cancel();
    }

    void cancel() override { undoLastInput(); }

    bool undoLastInput() override {
        emit changed();
        return !std::exchange(path_, {}).empty();
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        drawGuide(painter, makePolylinePath(path_, view), Qt::white);
    }

private:
    /// Returns the editable foreground objects and class regions that are visible under `path`.
    static std::vector<ObjectPtr> findCrossedObjects(const Document& document, const ProjectSettings& settings,
                                                     std::span<const PointF> path) {
        std::vector<ObjectPtr> objects;
        for (const Span& span : rasterizePath(path, 2, document.size())) {
            forEachRun(document.labels(), span, [&](Span run, PixelLabel label) {
                const Point pixel{run.x0, run.y};
                const auto isAtPixel = [&](const ObjectPtr& object) {
                    return object->index == label.object && containsPixel(object->region, pixel);
                };
                if (!settings.isObjectClass(label.classId) || std::ranges::any_of(objects, isAtPixel)) return;
                if (ObjectPtr object = findEditableObject(document, settings, pixel))
                    objects.push_back(std::move(object));
            });
        }
        return objects;
    }

    /// The largest part keeps the object's id, and the others copy its attributes.
    static void draftParts(Document& document, const ProjectSettings& settings, std::span<const PointF> path) {
        for (const ObjectPtr& crossed : findCrossedObjects(document, settings, path)) {
            const std::vector<Region> parts = splitAlongPath(crossed->region, path, document.size());
            if (parts.empty()) continue;
            const ObjectPtr object = draftAsRecord(document, crossed);
            ObjectRecord largest = *object;
            largest.setGeometry({}, parts.front(), Author::person);
            LabelChange change;
            change.replaceObject(object, largest);
            ObjectAllocator allocator(document.objects());
            for (const Region& region : parts | std::views::drop(1)) {
                ObjectRecord part = allocator.allocate({.classId = object->classId,
                                                        .region = region,
                                                        .attributes = object->attributes,
                                                        .isCrowd = object->isCrowd,
                                                        .author = Author::person});
                part.zOrder = object->zOrder;
                change.addObject(std::move(part));
            }
            document.applyDraft(std::move(change));
        }
    }

    Workspace& workspace_;
    std::vector<PointF> path_;
};

}  // namespace

void addSplitTool(const ToolContext& context) { context.toolManager.addTool(new SplitTool(context.workspace)); }

}  // namespace dn::ui
