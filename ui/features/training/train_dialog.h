#pragma once

#include <QDialog>

#include "ui/features/training/data_check.h"
#include "ui/features/training/training_controller.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace dn::ui {

class OptionForm;

/// Modeless dialog for a run's options, which also shows the equivalent command line and the result of a data check.
class TrainDialog : public QDialog {
    Q_OBJECT

public:
    TrainDialog(TrainingController& training, const FeatureContext& context);

    void accept() override;

private:
    QWidget* buildForm();
    QWidget* buildDatasetRow();
    void onOptionsChanged();
    void updateContinuation();
    void startDataCheck();
    void showMessage(const QString& message, bool isError);

    TrainingController& training_;
    const FeatureContext& context_;
    TrainOptions options_;
    OptionForm* form_ = nullptr;
    QLineEdit* datasetEdit_;
    QCheckBox* continueCheckBox_;
    std::string continuationStart_;  ///< The value that `continueCheckBox_` gave to TrainOptions::start, if any.
    QLabel* recipeSummaryLabel_;
    QPlainTextEdit* commandLineView_;
    QPlainTextEdit* checkResultView_;
    Gallery* exampleGallery_;
    DataCheck dataCheck_;
};

}  // namespace dn::ui
