#pragma once

#include <QWidget>

#include "ui/features/training/training_controller.h"

namespace dn::ui {

/// Shows the run list together with the current run's controls, charts and other pages.
class TrainingPanel : public QWidget {
    Q_OBJECT

public:
    TrainingPanel(TrainingController& training, const FeatureContext& context);

    QSize sizeHint() const override { return {760, 290}; }
};

}  // namespace dn::ui
