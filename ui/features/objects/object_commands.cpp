#include <QCoreApplication>
#include <QMenu>
#include <QSettings>
#include <QToolBar>

#include "core/project/editing/object_order.h"
#include "core/project/editing/paint.h"
#include "core/project/editing/polygon_tracing.h"
#include "core/project/editing/vertices.h"
#include "ui/document/selection_edits.h"
#include "ui/features/objects/object_picking.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

bool canConvertToPolygon(const ObjectPtr& object) {
    return !object->region.empty() && object->geometry.kind != GeometryKind::polygon;
}

/// The commands for the selected objects, and the clipboard.
class ObjectCommands : public QObject {
    Q_DECLARE_TR_FUNCTIONS(ObjectCommands)

public:
    explicit ObjectCommands(const FeatureContext& context)
        : QObject(&context.rootWidget), registry_(context.actionRegistry), workspace_(context.workspace) {
        addCommand({"object.selectAll", tr("Select &All Objects"), {Qt::CTRL | Qt::Key_A}}, [this] { selectAll(); }, 0);
        addCommand({"object.cut", tr("Cu&t"), {Qt::CTRL | Qt::Key_X}}, [this] { cutSelection(); });
        addCommand({"object.copy", tr("&Copy"), {Qt::CTRL | Qt::Key_C}}, [this] { copySelection(); });
        addCommand(
            {"object.paste", tr("&Paste"), {Qt::CTRL | Qt::Key_V}}, [this] { pasteObjects(workspace_, clipboard_); },
            0);
        addCommand({"object.delete", tr("Delete Objects"), {Qt::Key_Delete}},
                   [this] { removeObjects(selectedObjects(), tr("Delete objects")); });
        addCommand({"object.merge", tr("Merge Objects"), {Qt::Key_M}}, [this] { mergeSelection(); }, 2);
        registry_.menu(Menu::objects).addSeparator();
        addOrderCommands();
        registry_.menu(Menu::objects).addSeparator();
        addFlagCommands();
        registry_.menu(Menu::objects).addSeparator();
        addCommand({"object.toPolygon", tr("Convert to Pol&ygon"), {Qt::SHIFT | Qt::Key_P}},
                   [this] { convertSelectionToPolygons(); });

        connect(&workspace_.selection(), &ObjectSelection::changed, this, &ObjectCommands::updateActions);
        connect(&workspace_, &Workspace::projectChanged, this, [this] {
            clipboard_.clear();  // Its class ids belong to the previous project.
            updateActions();
        });
        updateActions();
    }

private:
    const std::vector<ObjectPtr>& selectedObjects() const { return workspace_.selection().objects(); }

    void addCommand(ActionRegistry::ActionSpec spec, std::function<void()> handler, std::size_t minSelectedCount = 1) {
        spec.requirement = Requirement::image;
        minSelectedCounts_.emplace(registry_.addAction(Menu::objects, spec, std::move(handler)), minSelectedCount);
    }

    void addOrderCommands() {
        using enum OrderDirection;
        addCommand({"object.front", tr("Bring to &Front"), {Qt::CTRL | Qt::SHIFT | Qt::Key_PageUp}},
                   [this] { reorderSelection(tr("Bring to front"), up, true); });
        addCommand({"object.raise", tr("&Raise"), {Qt::CTRL | Qt::Key_PageUp}},
                   [this] { reorderSelection(tr("Raise"), up, false); });
        addCommand({"object.lower", tr("Lo&wer"), {Qt::CTRL | Qt::Key_PageDown}},
                   [this] { reorderSelection(tr("Lower"), down, false); });
        addCommand({"object.back", tr("Send to &Back"), {Qt::CTRL | Qt::SHIFT | Qt::Key_PageDown}},
                   [this] { reorderSelection(tr("Send to back"), down, true); });
    }

    void addFlagCommands() {
        addCommand({"object.hide", tr("&Hide or Show"), {Qt::CTRL | Qt::SHIFT | Qt::Key_H}}, [this] {
            setObjectsHidden(workspace_, selectedObjects(),
                             !std::ranges::all_of(selectedObjects(), &ObjectRecord::isHidden));
        });
        addCommand({"object.lock", tr("&Lock or Unlock"), {Qt::CTRL | Qt::SHIFT | Qt::Key_L}}, [this] {
            setObjectsLocked(workspace_, selectedObjects(),
                             !std::ranges::all_of(selectedObjects(), &ObjectRecord::isLocked));
        });
        const auto showAll = [this] {
            std::vector<ObjectPtr> objects = workspace_.navigator().document()->objects().list();
            std::erase_if(objects, [](const ObjectPtr& object) { return !object->isHidden; });
            setObjectsHidden(workspace_, std::move(objects), false);
        };
        addCommand({"object.showAll", tr("&Show All Objects")}, showAll, 0);
    }

    void updateActions() {
        for (const auto& [action, count] : minSelectedCounts_) action->setEnabled(selectedObjects().size() >= count);
        for (const char* id : {"object.raise", "object.lower"})
            registry_.findAction(id)->setEnabled(selectedObjects().size() == 1);
        registry_.findAction("object.paste")->setEnabled(!clipboard_.empty());
        registry_.findAction("object.toPolygon")
            ->setEnabled(std::ranges::any_of(selectedObjects(), canConvertToPolygon));
    }

    void selectAll() {
        constexpr int maxCoordinate = 1'000'000'000;  // Vertices may lie outside the image.
        workspace_.selection().select(listObjectsInside(workspace_, Box{}.expanded(maxCoordinate)));
    }

    void setClipboard(std::vector<ObjectPtr> objects) {
        clipboard_ = std::move(objects);
        updateActions();
    }

    void copySelection() {
        setClipboard(selectedObjects());
        emit workspace_.statusMessage(tr("Objects copied: %1").arg(clipboard_.size()));
    }

    /// Copies only what it removes, so that pasting duplicates no locked object.
    void cutSelection() {
        std::vector<ObjectPtr> objects = selectedObjects();
        const auto writable = getWritableClasses(workspace_.session().settings(), OverwritePolicy::everything);
        std::erase_if(objects, [&writable](const ObjectPtr& object) { return !isWritable(*object, writable); });
        if (removeObjects(selectedObjects(), tr("Cut objects"))) setClipboard(std::move(objects));
    }

    bool removeObjects(std::vector<ObjectPtr> objects, const QString& text) {
        const auto makeChange = [](const LabelEditor&, const ProjectSettings&, ObjectSpan records) {
            return makeRemovalChange(records);
        };
        return submitObjectEdit(workspace_, std::move(objects),
                                {.text = text, .makeChange = makeChange, .previewClass = unpaintedId});
    }

    void mergeSelection() {
        const auto makeChange = [](const LabelEditor&, const ProjectSettings&, ObjectSpan records) {
            return makeMergeChange(records);
        };
        submitObjectEdit(workspace_, selectedObjects(), {tr("Merge objects"), makeChange});
    }

    void reorderSelection(const QString& text, OrderDirection direction, bool movesToEnd) {
        const auto makeChange = [=](const LabelEditor& editor, const ProjectSettings&,
                                    const std::vector<ObjectPtr>& records) {
            return movesToEnd ? makeOrderToEndChange(editor.objects(), records, direction)
                              : makeOrderStepChange(editor.objects(), records.front(), direction);
        };
        submitObjectEdit(workspace_, selectedObjects(), {text, makeChange});
    }

    void convertSelectionToPolygons() {
        const auto makeChange = [&workspace = workspace_](const LabelEditor& editor, const ProjectSettings&,
                                                          std::vector<ObjectPtr> records) {
            std::erase_if(records, std::not_fn(canConvertToPolygon));
            int omittedCount = 0;
            LabelChange change = makeUpdateChange(records, [&](ObjectRecord& object) {
                const TracedPolygon polygon = tracePolygon(object.region);
                omittedCount += polygon.omittedCount;
                object.setGeometry(polygon.geometry, rasterizeGeometry(polygon.geometry, editor.size()), object.author);
            });
            if (omittedCount > 0)
                emit workspace.statusMessage(
                    tr("Tiny holes and fragments that the polygon omits: %1. Undo restores them.").arg(omittedCount));
            return change;
        };
        submitObjectEdit(workspace_, selectedObjects(), {tr("Convert to polygon"), makeChange});
    }

    ActionRegistry& registry_;
    Workspace& workspace_;
    std::map<QAction*, std::size_t> minSelectedCounts_;
    std::vector<ObjectPtr> clipboard_;
};

void addOverlapToggle(const FeatureContext& context) {
    ProjectSession& session = context.workspace.session();
    QAction* action = context.actionRegistry.addAction(
        Menu::edit,
        {"edit.overlap",
         ObjectCommands::tr("Overlap Objects"),
         {Qt::SHIFT | Qt::Key_O},
         "overlap",
         Requirement::writableProject},
        [&session] {
            session.changeSettings([](ProjectSettings& settings) { settings.allowsOverlap = !settings.allowsOverlap; });
        });
    action->setCheckable(true);
    QObject::connect(&session, &ProjectSession::settingsChanged, action,
                     [&session, action] { action->setChecked(session.settings().allowsOverlap); });
    context.host.toolBar().addAction(action);
}

void addObjectColorToggle(const FeatureContext& context) {
    MaskStyle& style = context.maskStyle;
    style.setColorsByObject(QSettings().value("masks/colorsByObject", false).toBool());
    context.host.toolBar().addAction(context.actionRegistry.addToggleAction(
        Menu::view, {"view.objectColors", ObjectCommands::tr("Colour by Object"), {Qt::SHIFT | Qt::Key_B}, "palette"},
        style.colorsByObject(), [&style](bool checked) {
            QSettings().setValue("masks/colorsByObject", checked);
            style.setColorsByObject(checked);
        }));
}

}  // namespace

void addObjectCommands(const FeatureContext& context) {
    new ObjectCommands(context);
    addObjectColorToggle(context);
    addOverlapToggle(context);
}

}  // namespace dn::ui
