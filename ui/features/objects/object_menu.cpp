#include "ui/features/objects/object_menu.h"

#include <QCoreApplication>
#include <QMenu>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/document/selection_edits.h"
#include "ui/shell/tool_context.h"

namespace dn::ui {

void showObjectMenu(const ToolContext& context, QPoint globalPosition) {
    Workspace& workspace = context.workspace;
    auto* menu = new QMenu(&context.rootWidget);
    menu->setObjectName("objectMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto addCommands = [&context](QMenu& target, std::initializer_list<const char*> ids) {
        for (const char* id : ids) target.addAction(context.actionRegistry.findAction(id));
        target.addSeparator();
    };
    QMenu* classMenu = menu->addMenu(QCoreApplication::translate("ObjectMenu", "Relabel As"));
    classMenu->setEnabled(!workspace.selection().objects().empty());
    for (const ClassInfo& info : workspace.session().settings().classes) {
        classMenu->addAction(makeSwatchIcon(toQColor(info.color)), escapeMnemonics(QString::fromStdString(info.name)),
                             menu, [&workspace, id = info.id] { relabelSelection(workspace, id); });
    }
    addCommands(*menu, {"object.merge", "object.delete"});
    addCommands(*menu, {"object.cut", "object.copy", "object.paste"});
    addCommands(*menu->addMenu(QCoreApplication::translate("ObjectMenu", "Z-Order")),
                {"object.front", "object.raise", "object.lower", "object.back"});
    addCommands(*menu, {"object.hide", "object.lock"});
    addCommands(*menu, {"object.toPolygon", "boxes.convertSelected"});
    menu->popup(globalPosition);
}

}  // namespace dn::ui
