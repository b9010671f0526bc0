#pragma once

#include <QWidget>
#include <functional>

#include "ui/features/training/training_controller.h"

class QHBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace dn::ui {

/// Shows the current run's status text and progress, and the buttons that apply in its phase.
class RunControls : public QWidget {
    Q_OBJECT

public:
    RunControls(TrainingController& training, const FeatureContext& context);

private:
    QPushButton* addButton(const QString& id, const QString& text, const QString& tooltip,
                           const std::function<void(const Run&)>& handler);
    void confirmDeleteRun(const Run& run);
    void executeAndReportErrors(const std::function<void()>& operation);
    QString formatRunState(const Run& run) const;
    void updateControls();
    void updateScoreLabel(const RunReport& report);

    TrainingController& training_;
    const FeatureContext& context_;
    QHBoxLayout* rowLayout_;
    QLabel* stateLabel_;
    QLabel* scoreLabel_;
    QProgressBar* progressBar_;
    QPushButton* pauseButton_ = nullptr;
    QPushButton* stopButton_ = nullptr;
    QPushButton* resumeButton_ = nullptr;
    QPushButton* deleteButton_ = nullptr;
    QPushButton* useModelButton_ = nullptr;
};

}  // namespace dn::ui
