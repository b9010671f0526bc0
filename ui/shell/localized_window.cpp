#include "ui/shell/localized_window.h"

#include <QActionGroup>
#include <QGuiApplication>
#include <QMenu>

#include "core/platform/qt_path.h"
#include "ui/common/language/language.h"

namespace dn::ui {
namespace {

/// Returns the language's name in that language, so that users can find it whatever the current GUI language is.
QString getNativeLanguageName(const QString& language) {
    return language == "en" ? "English" : QLocale(language).nativeLanguageName();
}

}  // namespace

LocalizedWindow::LocalizedWindow(Backend backend, MainWindow::FeatureInstaller installFeatures)
    : backend_(std::move(backend)), installFeatures_(installFeatures) {
    rebuildWindow();
}

void LocalizedWindow::rebuildWindow() {
    window_.reset();
    applyLanguage();
    window_ = std::make_unique<MainWindow>(backend_, installFeatures_);
    addLanguageMenu();
}

void LocalizedWindow::addLanguageMenu() {
    //: Keep the English word beside the translation, for whoever chose this language by mistake.
    QMenu* menu = window_->actionRegistry().menu(Menu::view).addMenu(tr("Lan&guage"));
    auto* group = new QActionGroup(menu);
    for (const QString& language : QStringList(QString()) + listLanguages()) {
        QAction* action = group->addAction(language.isEmpty() ? tr("As the &System") : getNativeLanguageName(language));
        action->setObjectName("language." + language);
        action->setCheckable(true);
        // Queued, because switchLanguage() destroys the menu that emits this signal.
        connect(
            action, &QAction::triggered, this, [this, language] { switchLanguage(language); }, Qt::QueuedConnection);
        connect(menu, &QMenu::aboutToShow, action,
                [action, language] { action->setChecked(language == getLanguageSetting()); });
    }
    menu->addActions(group->actions());
}

void LocalizedWindow::switchLanguage(const QString& language) {
    if (language == getLanguageSetting()) return;
    QStringList paths;
    if (const Workspace& workspace = window_->workspace(); workspace.session().project() != nullptr) {
        for (const std::filesystem::path& path : workspace.session().request().paths) paths << toQString(path);
    }

    QGuiApplication::setQuitOnLastWindowClosed(false);
    if (window_->close()) {
        setLanguageSetting(language);
        rebuildWindow();
        window_->open(paths);
        window_->show();
    }
    QGuiApplication::setQuitOnLastWindowClosed(true);
}

}  // namespace dn::ui
