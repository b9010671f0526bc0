#include <QMenu>
#include <QToolBar>

#include "ui/shell/main_window.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

QString describeBlockingImage(const QString& stepText, const Document& document) {
    return MainWindow::tr("\"%1\" also changed %2, which has other steps to undo or redo first.")
        .arg(stepText, QString::fromStdString(document.name()));
}

void performUndo(MainWindow& window) {
    Workspace& workspace = window.workspace();
    if (window.toolManager().activeTool().undoLastInput()) return;
    Document& document = *workspace.navigator().document();
    const QString text = document.undoStack().undoText();
    emit workspace.statusMessage(document.undoStack().canUndo()
                                     ? MainWindow::tr("Undone: %1").arg(text)
                                     : MainWindow::tr("There is nothing to undo in this image."));
    if (const Document* blocking = document.undo())
        emit workspace.statusMessage(describeBlockingImage(text, *blocking));
}

void performRedo(MainWindow& window) {
    Workspace& workspace = window.workspace();
    Document& document = *workspace.navigator().document();
    const QString text = document.undoStack().redoText();
    if (document.undoStack().canRedo()) window.toolManager().activeTool().cancelGesture();
    emit workspace.statusMessage(document.undoStack().canRedo()
                                     ? MainWindow::tr("Redone: %1").arg(text)
                                     : MainWindow::tr("There is nothing to redo in this image."));
    if (const Document* blocking = document.redo())
        emit workspace.statusMessage(describeBlockingImage(text, *blocking));
}

}  // namespace

void addEditCommands(MainWindow& window) {
    ActionRegistry& registry = window.actionRegistry();
    window.toolBar().addSeparator();
    window.toolBar().addActions(
        {registry.addAction(Menu::edit,
                            {"edit.undo", MainWindow::tr("&Undo"), {Qt::CTRL | Qt::Key_Z}, "undo", Requirement::image},
                            [&window] { performUndo(window); }),
         registry.addAction(Menu::edit,
                            {"edit.redo",
                             MainWindow::tr("&Redo"),
                             {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
                             "redo",
                             Requirement::image},
                            [&window] { performRedo(window); })});
    registry.menu(Menu::edit).addSeparator();

    window.addCanvasAction({"tool.finish", MainWindow::tr("Accept Shape"), {Qt::Key_Return, Qt::Key_Enter}},
                           [&window] { window.toolManager().activeTool().accept(); });
    window.addCanvasAction({"tool.cancel", MainWindow::tr("Cancel Shape"), {Qt::Key_Escape}},
                           [&window] { window.toolManager().activeTool().cancel(); });
    window.addCanvasAction({"tool.back", MainWindow::tr("Take Back a Click"), {Qt::Key_Backspace}},
                           [&window] { window.toolManager().activeTool().undoLastInput(); });
    const QList<QAction*> sizeActions{
        registry.addAction(Menu::edit,
                           {"brush.smaller", MainWindow::tr("Smaller Size or Tolerance"), {Qt::Key_BracketLeft}},
                           [&window] { window.toolManager().stepSetting(-1); }),
        registry.addAction(Menu::edit,
                           {"brush.larger", MainWindow::tr("Larger Size or Tolerance"), {Qt::Key_BracketRight}},
                           [&window] { window.toolManager().stepSetting(1); })};
    QObject::connect(&window.toolManager(), &ToolManager::hintChanged, &registry, [&window, sizeActions] {
        for (QAction* action : sizeActions)
            action->setEnabled(window.toolManager().activeTool().info().settingSpinBox != nullptr);
    });
    registry.menu(Menu::edit).addSeparator();
}

}  // namespace dn::ui
