#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace dn::ui {

class MainWindow;

/// Banner above the canvas, visible while saving has failed or the image cannot be edited or predicted. It shows the
/// cause and recovery actions.
class ProblemBanner : public QFrame {
    Q_OBJECT

public:
    explicit ProblemBanner(MainWindow& window);

private:
    void refresh();

    MainWindow& window_;
    QLabel* messageLabel_;
    QPushButton* retryButton_;
    QPushButton* saveCopyButton_;
    QPushButton* useModelDecodeOptionsButton_;
};

/// Call before closing a project. Saves pending changes and asks the user how to handle those that cannot be saved.
/// Returns false if the project must stay open.
bool resolveUnsavedChanges(MainWindow& window);

}  // namespace dn::ui
