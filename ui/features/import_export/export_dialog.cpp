#include "ui/features/import_export/export_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

#include "core/domain/translation.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/platform/qt_path.h"
#include "ui/document/workspace.h"

namespace dn::ui {
namespace {

constexpr const char* exportFormatKey = "export/format";

/// Images written into the project's directory would become part of the project.
bool wouldAddImagesToProject(const std::filesystem::path& destination, const Project& project) {
    if (getLowercaseExtension(destination) == ".zip" || getLowercaseExtension(destination) == ".csv") return false;
    const std::filesystem::path directory = resolvePath(project.directory());
    return std::ranges::mismatch(directory, resolvePath(destination)).in1 == directory.end();
}

}  // namespace

ExportDialog::ExportDialog(Workspace& workspace, QWidget* parent)
    : ImportExportDialog(tr("Export Labels"), tr("Export"), parent),
      workspace_(workspace),
      formatComboBox_(new QComboBox),
      predictionsCheckBox_(new QCheckBox(tr("Include the model's predictions for images that nobody has labelled"))),
      keepMetadataCheckBox_(new QCheckBox(tr("Keep image metadata, such as GPS position and author"))) {
    for (const DatasetFormat& datasetFormat : getDatasetFormats())
        formatComboBox_->addItem(QString::fromStdString(i18n::tr(datasetFormat.title).text()),
                                 QString::fromUtf8(datasetFormat.name));
    // A dataset's own format loses nothing.
    const auto& dataset = workspace.navigator().notices().dataset;
    const int ownIndex = dataset ? formatComboBox_->findText(QString::fromStdString(dataset->formatTitle.text())) : -1;
    const int previousIndex = formatComboBox_->findData(QSettings().value(exportFormatKey, "masks"));
    formatComboBox_->setCurrentIndex(ownIndex >= 0 ? ownIndex : std::max(0, previousIndex));
    form().addRow(tr("Format"), formatComboBox_);
    const auto getDestinationParent = [this] { return toPath(destinationEdit_->text()).parent_path(); };
    const auto chooseDirectory = [this, getDestinationParent] {
        const QString directory =
            QFileDialog::getExistingDirectory(this, tr("Export Into"), toQString(getDestinationParent()));
        return directory.isEmpty() ? directory : makeUniqueDestination(toPath(directory));
    };
    destinationEdit_ = addPathRow(tr("To"), {{tr("Choose…"), chooseDirectory}});
    destinationEdit_->setText(makeUniqueDestination(workspace.session().project()->directory().parent_path()));
    destinationEdit_->setToolTip(tr("A new or empty folder, or a new file ending in .zip"));
    formatComboBox_->setToolTip(tr("What a format cannot hold is reported"));
    predictionsCheckBox_->setToolTip(tr("Needs stored predictions: see Predict All in the Review panel"));
    form().addRow(predictionsCheckBox_);
    keepMetadataCheckBox_->setObjectName("keepMetadata");
    keepMetadataCheckBox_->setToolTip(
        tr("Otherwise only the orientation, color profile, pixel size and stack structure remain"));
    form().addRow(keepMetadataCheckBox_);
    predictionsCheckBox_->setEnabled(workspace.navigator().images().countImages(ImageStatus::predicted) > 0);

    connect(formatComboBox_, &QComboBox::currentIndexChanged, this, [this, getDestinationParent] {
        if (!destinationEdit_->isModified()) destinationEdit_->setText(makeUniqueDestination(getDestinationParent()));
    });
    connect(formatComboBox_, &QComboBox::currentIndexChanged, this, &ExportDialog::startPreview);
    for (const QCheckBox* checkBox : {predictionsCheckBox_, keepMetadataCheckBox_})
        connect(checkBox, &QCheckBox::toggled, this, &ExportDialog::startPreview);
    connect(&previewRunner_, &JobRunner::progressChanged, this,
            [this](const QString& activity, qint64 done, qint64 total) {
                if (previewRunner_.isBusy() && !actionButton().isEnabled()) showProgress(activity, done, total);
            });
    connect(&previewRunner_, &JobRunner::failed, this, [this](const QString& reason) {
        hideProgress();
        showReport(makeSummary() << QString() << reason);
    });
    connect(&actionButton(), &QPushButton::clicked, this, &ExportDialog::startExport);
    startPreview();
}

const DatasetFormat& ExportDialog::selectedFormat() const {
    return getDatasetFormats()[formatComboBox_->currentIndex()];
}

QString ExportDialog::makeUniqueDestination(const std::filesystem::path& directory) const {
    const QString name = formatComboBox_->currentData().toString();
    const QString stem = toQString(directory / workspace_.session().project()->directory().filename()) + '-' + name;
    const QString extension = QString::fromUtf8(selectedFormat().defaultExtension);
    QString path = stem + extension;
    for (int suffixNumber = 2; QFileInfo::exists(path); ++suffixNumber)
        path = stem + '-' + QString::number(suffixNumber) + extension;
    return path;
}

MetadataPolicy ExportDialog::selectedMetadataPolicy() const {
    return keepMetadataCheckBox_->isChecked() ? MetadataPolicy::keep : MetadataPolicy::strip;
}

QStringList ExportDialog::makeSummary() const {
    const ImageListModel& images = workspace_.navigator().images();
    const int approvedCount = images.countImages(ImageStatus::approved);
    const int inProgressCount = images.countImages(ImageStatus::inProgress);
    const int predictedCount = images.countImages(ImageStatus::predicted);
    return {tr("Approved images: %1").arg(approvedCount),
            tr("Images in progress, whose unpainted pixels, or all outside their approved rectangles, are exported "
               "as ignored: %1")
                .arg(inProgressCount),
            (predictionsCheckBox_->isChecked() ? tr("Images with only a prediction, which is included: %1")
                                               : tr("Images with only a prediction, which are left out: %1"))
                .arg(predictedCount),
            tr("Images with neither labels nor a stored prediction, which are left out: %1")
                .arg(images.countImages(ImageStatus::untouched))};
}

void ExportDialog::startPreview() {
    actionButton().setEnabled(false);
    showReport(makeSummary() << QString() << tr("Checking what this format cannot hold…"));
    previewRunner_.replaceJobs([this, directory = workspace_.session().project()->directory(),
                                &format = selectedFormat(), metadataPolicy = selectedMetadataPolicy(),
                                options = DatasetOpenOptions{.includePredictions = predictionsCheckBox_->isChecked()}](
                                   const JobContext& context) {
        const DatasetIndex datasetIndex = openDatasetIndex(directory, options, context.task);
        context.postResult([this, preview = previewExport(datasetIndex, format, context.task, metadataPolicy)] {
            hideProgress();
            QStringList summary = makeSummary();
            if (preview.losses.empty()) summary << QString() << tr("This format holds all of your objects.");
            showReport(summary, preview.problems, preview.notes, preview.losses);
            actionButton().setEnabled(true);
        });
    });
}

void ExportDialog::startExport() {
    if (!workspace_.session().autoSaver().flush()) {
        showReport({tr("Nothing was exported, because the latest edits cannot be saved. %1")
                        .arg(workspace_.session().autoSaver().lastError())});
        return;
    }
    QSettings().setValue(exportFormatKey, formatComboBox_->currentData());
    startJob([this, project = *workspace_.session().project(), destination = toPath(destinationEdit_->text()),
              &format = selectedFormat(), metadataPolicy = selectedMetadataPolicy(),
              options = DatasetOpenOptions{.includePredictions = predictionsCheckBox_->isChecked()}](const Task& task) {
        if (!destination.is_absolute()) throw Error(tr("The destination must be an absolute path.").toStdString());
        if (wouldAddImagesToProject(destination, project)) {
            throw Error(tr("The destination must be outside the project directory, or the exported images would become "
                           "part of the project.")
                            .toStdString());
        }
        prepareExportDestination(destination);
        const DatasetIndex datasetIndex = openDatasetIndex(project.directory(), options, task);
        return [this, destination, report = exportDataset(datasetIndex, format, destination, task, 0, metadataPolicy)] {
            showReport({tr("Images written to %1: %2").arg(toQString(destination), QString::number(report.imageCount))},
                       report.problems, report.notes, report.losses);
        };
    });
}

}  // namespace dn::ui
