#include "ui/shell/edit_barrier.h"

#include <QMessageBox>
#include <QPushButton>

#include "ui/shell/main_window.h"

namespace dn::ui {

bool waitForQueuedEdits(const ToolContext& context) {
    Workspace& workspace = context.workspace;
    if (workspace.editor().queuedEditCount() == 0) return true;
    QMessageBox messageBox(QMessageBox::Information, MainWindow::tr("Queued Edits"), {}, QMessageBox::Cancel,
                           &context.rootWidget);
    messageBox.setObjectName("editBarrier");
    messageBox.setDefaultButton(QMessageBox::Cancel);
    const QPushButton* discardButton =
        messageBox.addButton(MainWindow::tr("&Discard Them"), QMessageBox::DestructiveRole);
    bool isDrained = false;
    bool hasFailed = false;
    const auto updateDialog = [&] {
        const int count = workspace.editor().queuedEditCount();
        messageBox.setText(MainWindow::tr("Waiting for queued edits: %1").arg(count));
        if (count > 0 || !messageBox.isVisible()) return;
        isDrained = true;
        messageBox.accept();
    };
    QObject::connect(&workspace.editor(), &EditController::editQueueChanged, &messageBox, updateDialog);
    QObject::connect(&workspace.editor(), &EditController::editFailed, &messageBox, [&hasFailed] { hasFailed = true; });
    updateDialog();
    messageBox.exec();
    if (isDrained || messageBox.clickedButton() != discardButton) return isDrained && !hasFailed;
    workspace.editor().discardQueuedEdits();
    return true;
}

/// These actions read the project's labels from disk, or ask about the current labels.
void addEditBarriers(MainWindow& window) {
    for (const char* id : {"file.import", "file.export", "file.reload", "image.replace", "train.start", "train.options",
                           "review.predict"})
        window.actionRegistry().setPrecondition(id, [&window] { return waitForQueuedEdits(window.featureContext()); });
}

}  // namespace dn::ui
