#pragma once

#include <QObject>
#include <memory>

#include "ui/shell/main_window.h"

namespace dn::ui {

/// Owns the main window, creates it in the configured language and adds the Language menu. A language change closes the
/// window through the normal close handling, then opens a new one with the same project and image.
class LocalizedWindow : public QObject {
    Q_OBJECT

public:
    LocalizedWindow(Backend backend, MainWindow::FeatureInstaller installFeatures);

    /// The reference is invalidated by a language change.
    MainWindow& window() const { return *window_; }

private:
    void rebuildWindow();
    void addLanguageMenu();
    void switchLanguage(const QString& language);

    Backend backend_;
    MainWindow::FeatureInstaller installFeatures_;
    std::unique_ptr<MainWindow> window_;
};

}  // namespace dn::ui
