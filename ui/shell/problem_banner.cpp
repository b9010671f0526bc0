#include "ui/shell/problem_banner.h"

#include <QApplication>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

#include "core/platform/qt_path.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/main_window.h"

namespace dn::ui {
namespace {

bool saveUnsavedLabelsCopy(MainWindow& window) {
    const QString directory =
        QFileDialog::getExistingDirectory(&window, ProblemBanner::tr("Save the Unsaved Labels in"));
    if (directory.isEmpty()) return false;
    try {
        window.workspace().session().autoSaver().saveCopy(toPath(directory));
    } catch (const Error& error) {
        window.showError(QString::fromUtf8(error.what()));
        return false;
    }
    emit window.workspace().statusMessage(
        ProblemBanner::tr("Copied to %1. Put the images there and open it to go on.").arg(directory));
    return true;
}

}  // namespace

ProblemBanner::ProblemBanner(MainWindow& window)
    : window_(window),
      messageLabel_(makePlainLabel()),
      retryButton_(new QPushButton(tr("Try Again"))),
      saveCopyButton_(new QPushButton(tr("Save Elsewhere…"))),
      useModelDecodeOptionsButton_(new QPushButton(tr("Read Pages as the Model Does"))) {
    setObjectName("problemBanner");
    messageLabel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    retryButton_->setToolTip(tr("Save, or read the project, once more"));
    saveCopyButton_->setToolTip(tr("Write the unsaved labels to another folder"));
    useModelDecodeOptionsButton_->setObjectName("followModel");
    useModelDecodeOptionsButton_->setToolTip(tr("Give the project the model's choice of pages and its 16-bit range"));
    auto* row = new QHBoxLayout(this);
    row->addWidget(messageLabel_, 1);
    row->addWidget(retryButton_);
    row->addWidget(saveCopyButton_);
    row->addWidget(useModelDecodeOptionsButton_);

    Workspace& workspace = window.workspace();
    connect(retryButton_, &QPushButton::clicked, this, [&workspace] {
        if (workspace.session().autoSaver().isFullySaved()) {
            workspace.reload();
        } else {
            workspace.session().autoSaver().flush();
        }
    });
    connect(saveCopyButton_, &QPushButton::clicked, this, [&window] { saveUnsavedLabelsCopy(window); });
    connect(useModelDecodeOptionsButton_, &QPushButton::clicked, this,
            [&workspace] { workspace.editor().changeDecodeOptions(workspace.session().modelDecodeOptions()); });
    connect(&window.segmentationController(), &SegmentationController::imageChanged, this, &ProblemBanner::refresh);
    connect(&workspace, &Workspace::projectChanged, this, &ProblemBanner::refresh);
    connect(&workspace.navigator(), &ImageNavigator::documentChanged, this, &ProblemBanner::refresh);
    connect(&workspace.session().autoSaver(), &AutoSaver::stateChanged, this, &ProblemBanner::refresh);
    refresh();
}

namespace {

QString describeDamagedRecords(const std::vector<Message>& problems) {
    return ProblemBanner::tr(
               "Damaged records in this image: %1. Their visible pixels are restored, and the damaged file is backed "
               "up before your next edit is saved.\n%2")
        .arg(problems.size())
        .arg(QString::fromStdString(problems.front().text()));
}

}  // namespace

void ProblemBanner::refresh() {
    // Showing or hiding the banner moves the canvas, which would displace a stroke in progress, so wait for the button
    // release.
    if (QApplication::mouseButtons() != Qt::NoButton && window_.canvas().underMouse()) {
        QTimer::singleShot(100, this, &ProblemBanner::refresh);
        return;
    }
    Workspace& workspace = window_.workspace();
    const QString saveError = workspace.session().autoSaver().lastError();
    const Document* document = workspace.navigator().document();
    QString text;
    if (!saveError.isEmpty()) {
        text = tr("Not saved. Your work is kept here, and is saved as soon as that is possible.\n%1").arg(saveError);
    } else if (workspace.session().project() != nullptr && !workspace.session().isWritable()) {
        text = tr("The project is read-only, because another window or command has locked it.");
    } else if (document != nullptr && !document->labelLoadError().isEmpty()) {
        text = tr("This image's labels cannot be used, and are left as they are.\n%1").arg(document->labelLoadError());
    } else if (document != nullptr && !document->labelState().storedBase.report.damagedRecords.empty()) {
        text = describeDamagedRecords(document->labelState().storedBase.report.damagedRecords);
    }
    const bool predictionRejected = text.isEmpty() && !window_.segmentationController().rejectionReason().isEmpty();
    if (predictionRejected)
        text = tr("This image is not predicted.\n%1").arg(window_.segmentationController().rejectionReason());
    messageLabel_->setText(text);
    useModelDecodeOptionsButton_->setVisible(predictionRejected);
    retryButton_->setVisible(!predictionRejected);
    saveCopyButton_->setVisible(!saveError.isEmpty());
    setVisible(!text.isEmpty());
}

bool resolveUnsavedChanges(MainWindow& window) {
    AutoSaver& saver = window.workspace().session().autoSaver();
    while (!saver.flush()) {
        QMessageBox messageBox(QMessageBox::Warning, ProblemBanner::tr("Unsaved Work"),
                               ProblemBanner::tr("Some of your work could not be saved.\n\n%1").arg(saver.lastError()),
                               QMessageBox::Retry | QMessageBox::Discard | QMessageBox::Cancel, &window);
        messageBox.setTextFormat(Qt::PlainText);
        messageBox.setDefaultButton(QMessageBox::Cancel);
        const QPushButton* saveCopyButton =
            messageBox.addButton(ProblemBanner::tr("Save Elsewhere…"), QMessageBox::ActionRole);
        const int answer = messageBox.exec();
        if (messageBox.clickedButton() == saveCopyButton ? saveUnsavedLabelsCopy(window)
                                                         : answer == QMessageBox::Discard) {
            saver.discard();
        } else if (answer != QMessageBox::Retry) {
            return false;
        }
    }
    return true;
}

}  // namespace dn::ui
