#pragma once

#include <QWidget>

#include "ui/features/review/review_controller.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QTableView;

namespace dn::ui {

/// Shows the review queue and the progress of the batch prediction that populates it.
class ReviewPanel : public QWidget {
    Q_OBJECT

public:
    ReviewPanel(ReviewController& review, const FeatureContext& context);

private:
    void buildTable();
    void updateControls();

    ReviewController& review_;
    const FeatureContext& context_;
    QLabel* summaryLabel_;
    QProgressBar* progressBar_;
    QTableView* table_;
    QPushButton* predictButton_;
    QPushButton* nextButton_;
    QPushButton* dismissButton_;
};

}  // namespace dn::ui
