#include "ui/features/inspector/stages/model_import_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

#include "core/platform/locations.h"
#include "core/platform/message_file.h"
#include "core/platform/qt_path.h"
#include "ui/common/language/language.h"
#include "ui/common/widgets/output_confirmation.h"
#include "ui/common/widgets/widget_utils.h"

namespace dn::ui {

ModelImportDialog::ModelImportDialog(std::filesystem::path executable, QWidget* parent)
    : QDialog(parent),
      executable_(std::move(executable)),
      fileEdit_(new QLineEdit),
      nameEdit_(new QLineEdit),
      imageDirectoryEdit_(new QLineEdit),
      form_(new QWidget),
      errorLabel_(makePlainLabel("modelImportVerdict")),
      progressBar_(new QProgressBar) {
    setWindowTitle(tr("Import a Model"));
    setAttribute(Qt::WA_DeleteOnClose);
    fileEdit_->setObjectName("modelImportFile");
    fileEdit_->setAccessibleName(tr("File"));
    fileEdit_->setPlaceholderText(tr("A .caffemodel of DeconvNet or FCN-8s, or a .safetensors model"));
    fileEdit_->setToolTip(fileEdit_->placeholderText());
    nameEdit_->setAccessibleName(tr("Name"));
    nameEdit_->setToolTip(tr("What the lists of models will call it"));
    imageDirectoryEdit_->setAccessibleName(tr("Images"));
    imageDirectoryEdit_->setPlaceholderText(tr("Only for the authors' stage 1 and stage 2 files"));
    imageDirectoryEdit_->setToolTip(
        tr("A folder of photographs, on which the batch norm statistics that they lack are measured"));
    progressBar_->setRange(0, 0);

    auto* formLayout = new QFormLayout(form_);
    formLayout->setContentsMargins({});
    const auto chooseFile = [this] {
        return QFileDialog::getOpenFileName(this, windowTitle(), {}, tr("Models (*.caffemodel *.safetensors)"));
    };
    const auto chooseImages = [this] { return QFileDialog::getExistingDirectory(this, tr("Images")); };
    formLayout->addRow(tr("File"), makePathRow(fileEdit_, {{tr("Choose…"), chooseFile}}));
    formLayout->addRow(tr("Name"), nameEdit_);
    formLayout->addRow(tr("Images"), makePathRow(imageDirectoryEdit_, {{tr("Choose…"), chooseImages}}));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    importButton_ = buttons->addButton(tr("&Import"), QDialogButtonBox::AcceptRole);
    importButton_->setDefault(true);
    auto* mainLayout = new QVBoxLayout(this);
    mainLayout->addWidget(form_);
    mainLayout->addWidget(errorLabel_, 1);
    mainLayout->addWidget(progressBar_);
    mainLayout->addWidget(buttons);
    buttons->setFocusProxy(nullptr);  // With a focus proxy, Tab skips a button in Qt 6.4.
    resize(640, 260);
    fileEdit_->setFocus();

    connect(buttons, &QDialogButtonBox::accepted, this, &ModelImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(fileEdit_, &QLineEdit::textChanged, this, [this](const QString& file) {
        nameEdit_->setPlaceholderText(QFileInfo(file).completeBaseName());
        setBusy(false);
    });
    connect(&process_, &QProcess::finished, this, &ModelImportDialog::onProcessFinished);
    connect(&process_, &QProcess::errorOccurred, this, [this] {
        setBusy(false);
        errorLabel_->setText(toQString(executable_) + ": " + process_.errorString());
    });
    setBusy(false);
}

ModelImportDialog::~ModelImportDialog() {
    process_.disconnect(this);
    process_.kill();
    process_.waitForFinished();
}

void ModelImportDialog::setBusy(bool busy) {
    form_->setEnabled(!busy);
    importButton_->setEnabled(!busy && !fileEdit_->text().isEmpty());
    progressBar_->setVisible(busy);
}

void ModelImportDialog::accept() {
    const QString source = QFileInfo(fileEdit_->text()).absoluteFilePath();
    const QString name = nameEdit_->text().isEmpty() ? nameEdit_->placeholderText() : nameEdit_->text();
    OutputConfirmation::confirmWrite(this, getUserModelsDirectory() / toPath(name + ".safetensors"), {toPath(source)},
                                     [this, source](bool overwrite) { startImport(source, overwrite); });
}

void ModelImportDialog::startImport(const QString& source, bool overwrite) {
    QStringList arguments{"models", "import", source};
    if (overwrite) arguments << "--overwrite";
    if (!nameEdit_->text().isEmpty()) arguments << "--name=" + nameEdit_->text();
    if (!imageDirectoryEdit_->text().isEmpty()) arguments << "--images=" + imageDirectoryEdit_->text();
    if (messageFile_.open() && messageFile_.resize(0)) arguments << messageFileFlag << messageFile_.fileName();
    errorLabel_->clear();
    setBusy(true);
    process_.start(toQString(executable_), arguments);
}

void ModelImportDialog::onProcessFinished() {
    if (process_.exitStatus() != QProcess::NormalExit) return;
    setBusy(false);
    if (process_.exitCode() != 0) {
        errorLabel_->setText(
            translateOutput(process_.readAllStandardError(), toPath(messageFile_.fileName())).trimmed());
        return;
    }
    emit imported(QFileInfo(QString::fromUtf8(process_.readAllStandardOutput()).trimmed()).completeBaseName());
    QDialog::accept();
}

}  // namespace dn::ui
