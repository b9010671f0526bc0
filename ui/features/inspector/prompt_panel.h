#pragma once

#include <QWidget>

#include "ui/common/job_runner.h"

class QLabel;

namespace dn::ui {

class ImageStrip;
class PromptController;

/// Shows the latest prompt's candidates with their scores, and the selected one before and after refinement.
class PromptPanel : public QWidget {
    Q_OBJECT

public:
    explicit PromptPanel(const PromptController& promptController);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void updateTiles();

    const PromptController& promptController_;
    QLabel* summaryLabel_;
    ImageStrip* imageStrip_;
    JobRunner renderJobs_;
};

}  // namespace dn::ui
