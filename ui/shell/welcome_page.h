#pragma once

#include <QWidget>

class QVBoxLayout;

namespace dn::ui {

class MainWindow;

/// Start page, visible while no project is open: buttons for opening images, and the recent projects.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// If a command with this id is registered, the page also shows a button for it.
    static constexpr const char* sampleProjectCommandId = "file.sampleProject";

    explicit WelcomePage(MainWindow& window);

protected:
    void showEvent(QShowEvent* event) override;

private:
    MainWindow& window_;
    QVBoxLayout* recentProjectsLayout_;
};

}  // namespace dn::ui
