#include <QApplication>
#include <QDockWidget>
#include <QFileDialog>
#include <QImageReader>
#include <QMenu>
#include <QMessageBox>
#include <QToolBar>

#include "core/io/image_file.h"
#include "ui/common/formatting.h"
#include "ui/shell/main_window.h"
#include "ui/shell/recent_projects.h"
#include "ui/shell/shortcuts_dialog.h"

namespace dn::ui {
namespace {

QString makeImageFileFilter() {
    QStringList patterns;
    for (const QByteArray& format : QImageReader::supportedImageFormats()) {
        if (hasImageExtension("a." + format.toStdString())) patterns << "*." + format << "*." + format.toUpper();
    }
    return MainWindow::tr("Images (%1);;All files (*)").arg(patterns.join(' '));
}

void addRecentMenu(MainWindow& window) {
    QMenu* menu = window.actionRegistry().menu(Menu::file).addMenu(MainWindow::tr("Open &Recent"));
    QObject::connect(menu, &QMenu::aboutToShow, &window, [&window, menu] {
        menu->clear();
        for (const QString& directory : listRecentProjects()) {
            menu->addAction(escapeMnemonics(directory), &window, [&window, directory] { window.open({directory}); });
        }
        if (menu->isEmpty()) menu->addAction(MainWindow::tr("None yet"))->setEnabled(false);
    });
}

void showAboutDialog(MainWindow& window) {
    QMessageBox::about(
        &window, MainWindow::tr("About DeconvNet Workbench"),
        MainWindow::tr("<h3>DeconvNet Workbench %1</h3><p>Segment images, correct the masks and train on "
                       "your corrections.</p><p>The method is that of Noh, Hong and Han (2015). This is "
                       "free software under the GNU GPL, version 3 or later.</p>")
            .arg(QApplication::applicationVersion()));
}

}  // namespace

void addOpenCommands(MainWindow& window) {
    ActionRegistry& registry = window.actionRegistry();
    window.toolBar().addAction(registry.addAction(
        Menu::file,
        {"file.openFolder", MainWindow::tr("Open &Folder…"), {Qt::CTRL | Qt::Key_U}, "folder", Requirement::none},
        [&window] {
            const QString directory = QFileDialog::getExistingDirectory(
                &window, MainWindow::tr("Open a Folder of Images"), listRecentProjects().value(0));
            if (!directory.isEmpty()) window.open({directory});
        }));
    registry.addAction(
        Menu::file,
        {"file.openImages", MainWindow::tr("&Open Images…"), {Qt::CTRL | Qt::Key_O}, "image", Requirement::none},
        [&window] {
            window.open(QFileDialog::getOpenFileNames(&window, MainWindow::tr("Open Images"),
                                                      listRecentProjects().value(0), makeImageFileFilter()));
        });
    addRecentMenu(window);
    registry.addAction(Menu::file, {"file.reload", MainWindow::tr("Re&load"), {Qt::CTRL | Qt::SHIFT | Qt::Key_R}},
                       [&window] { window.workspace().reload(); });
    registry.addAction(Menu::file, {"file.save", MainWindow::tr("&Save"), {Qt::CTRL | Qt::Key_S}}, [&window] {
        // Flush only after an error: waiting for a save that is in progress would block the GUI thread.
        AutoSaver& autoSaver = window.workspace().session().autoSaver();
        if (!autoSaver.lastError().isEmpty() && !autoSaver.flush()) return;
        const bool isSaved = autoSaver.isFullySaved() && window.workspace().editor().queuedEditCount() == 0;
        emit window.workspace().statusMessage(isSaved ? MainWindow::tr("Saved. Every edit is saved as you make it.")
                                                      : MainWindow::tr("Saving…"));
    });
    registry.menu(Menu::file).addSeparator();
}

void addClosingCommands(MainWindow& window) {
    ActionRegistry& registry = window.actionRegistry();
    registry.menu(Menu::file).addSeparator();
    registry.addAction(Menu::file, {"file.close", MainWindow::tr("&Close Project"), {Qt::CTRL | Qt::Key_W}},
                       [&window] { window.closeProject(); });
    registry.addAction(Menu::file,
                       {"file.quit", MainWindow::tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, {}, Requirement::none},
                       [&window] { window.close(); });

    registry.menu(Menu::view).addSeparator();
    QMenu* panelsMenu = registry.menu(Menu::view).addMenu(MainWindow::tr("&Panels"));
    registry.setRequirement(panelsMenu->menuAction(), Requirement::project);
    QObject::connect(&registry.menu(Menu::view), &QMenu::aboutToShow, panelsMenu, [&window, panelsMenu] {
        panelsMenu->clear();
        for (const QDockWidget* dock : window.findChildren<QDockWidget*>())
            panelsMenu->addAction(dock->toggleViewAction());
    });

    registry.addAction(
        Menu::help,
        {"help.keys", MainWindow::tr("&Keys…"), {Qt::Key_Question, Qt::CTRL | Qt::Key_K}, "keys", Requirement::none},
        [&window] { showShortcutsDialog(window.actionRegistry(), &window); });
    registry.addAction(Menu::help, {"help.about", MainWindow::tr("&About"), {}, {}, Requirement::none},
                       [&window] { showAboutDialog(window); });
}

}  // namespace dn::ui
