#include "ui/features/import_export/import_dialog.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/platform/qt_path.h"
#include "ui/document/workspace.h"

namespace dn::ui {

ImportDialog::ImportDialog(Workspace& workspace, QWidget* parent)
    : ImportExportDialog(tr("Import Labels"), tr("Import"), parent),
      workspace_(workspace),
      replaceCheckBox_(new QCheckBox) {
    const QString initialDirectory = toQString(workspace.session().project()->directory().parent_path());
    const auto chooseDirectory = [this, initialDirectory] {
        return QFileDialog::getExistingDirectory(this, windowTitle(), initialDirectory);
    };
    const auto chooseFile = [this, initialDirectory] {
        return QFileDialog::getOpenFileName(this, windowTitle(), initialDirectory,
                                            tr("Archives and annotations (*.zip *.json *.xml *.yaml *.yml)"));
    };
    sourceEdit_ = addPathRow(tr("From"), {{tr("Folder…"), chooseDirectory}, {tr("File…"), chooseFile}});
    sourceEdit_->setToolTip(tr("A folder, a zip archive or an annotation file"));
    replaceCheckBox_->setAccessibleName(tr("Replace my labels"));
    replaceCheckBox_->setToolTip(tr("Otherwise the images that you have labelled keep their labels"));
    form().addRow(replaceCheckBox_);
    setPlan(nullptr);
    showReport(
        {tr("Choose a folder, a zip archive or an annotation file: images with masks, VOC, COCO, labelme, YOLO, "
            "CVAT or another project. You will see what it holds before anything changes.")});

    connect(sourceEdit_, &QLineEdit::textChanged, this, [this] { setPlan(nullptr); });
    connect(sourceEdit_, &QLineEdit::editingFinished, this, &ImportDialog::scanSource);
    connect(replaceCheckBox_, &QCheckBox::clicked, this, &ImportDialog::showPlan);
    connect(&actionButton(), &QPushButton::clicked, this, &ImportDialog::startImport);
}

void ImportDialog::scanSource() {
    if (isBusy() || sourceEdit_->text().isEmpty() || plan_) return;
    startJob([this, project = *workspace_.session().project(), source = toPath(sourceEdit_->text())](const Task& task) {
        const auto plan = std::make_shared<const ImportPlan>(planImport(project, source, task));
        return [this, plan, preview = previewImport(*plan, task)] {
            preview_ = preview;
            setPlan(plan);
            showPlan();
        };
    });
}

void ImportDialog::setPlan(std::shared_ptr<const ImportPlan> plan) {
    plan_ = std::move(plan);
    const int labeledCount = plan_ ? plan_->countRows(ImportPlan::Target::labeled) : 0;
    replaceCheckBox_->setChecked(false);
    replaceCheckBox_->setVisible(labeledCount > 0);
    replaceCheckBox_->setText(
        tr("Replace the labels of the images that have some (%1). This cannot be undone.").arg(labeledCount));
    actionButton().setEnabled(false);
}

void ImportDialog::showPlan() {
    using Target = ImportPlan::Target;
    QStringList newClassNames;
    for (const std::string& name : plan_->newClasses) newClassNames << QString::fromStdString(name);
    const int preservedCount = replaceCheckBox_->isChecked() ? 0 : plan_->countRows(Target::labeled);
    QStringList summary{
        tr("Format: %1").arg(QString::fromStdString(plan_->source.formatTitle.text())),
        tr("New images, to be copied into the project's folder: %1").arg(plan_->countRows(Target::newImage)),
        tr("Images of the project that have no labels yet: %1").arg(plan_->countRows(Target::unlabeled)),
        (replaceCheckBox_->isChecked() ? tr("Images whose labels will be replaced: %1")
                                       : tr("Images that have labels, which will be kept: %1"))
            .arg(plan_->countRows(Target::labeled)),
        tr("New classes: %1").arg(newClassNames.empty() ? tr("none") : newClassNames.join(", "))};
    const auto addCount = [&summary](const QString& text, std::size_t count) {
        if (count > 0) summary << text.arg(count);
    };
    addCount(tr("New images without labels, to be copied too: %1"), plan_->countRows(Target::newUnlabeledImage));
    if (preview_) {
        summary << tr("Objects: %1").arg(preview_->objectCount);
        addCount(tr("Boxes, polylines and points among them that have no mask: %1"), preview_->objectWithoutMaskCount);
        addCount(tr("Image tags and shapes without a label, which are kept but not shown: %1"), preview_->tagCount);
    }
    showReport(summary, plan_->source.diagnostics->problems(), plan_->source.diagnostics->notes());
    actionButton().setEnabled(std::ssize(plan_->rows) > preservedCount);
}

void ImportDialog::startImport() {
    // Reloading ends any edit in progress, which would otherwise be saved later over the imported labels.
    if (!workspace_.reload() || !workspace_.session().isWritable()) {
        showReport({tr("Nothing was imported, because the project cannot be saved. %1")
                        .arg(workspace_.session().autoSaver().lastError())});
        return;
    }
    const auto plan = plan_;
    const bool replaceExistingLabels = replaceCheckBox_->isChecked();
    setPlan(nullptr);
    connect(this, &ImportExportDialog::jobFinished, &workspace_, &Workspace::reload, Qt::SingleShotConnection);
    startJob([this, project = *workspace_.session().project(), plan, replaceExistingLabels](const Task& task) {
        return [this, plan, report = applyImport(project, *plan, replaceExistingLabels, task)] {
            QStringList summary{tr("Images imported: %1").arg(report.importedCount)};
            if (report.preservedCount > 0)
                summary << tr("Images that kept their own labels: %1").arg(report.preservedCount);
            if (report.cancelled) summary << tr("Cancelled. The rest were not imported.");
            if (!report.storageError.empty())
                summary << tr("The import stopped: %1").arg(QString::fromStdString(report.storageError));
            showReport(summary, plan->source.diagnostics->problems(), plan->source.diagnostics->notes());
        };
    });
}

}  // namespace dn::ui
