#pragma once

#include <QDialog>
#include <QProcess>
#include <QTemporaryFile>
#include <filesystem>

class QLabel;
class QLineEdit;
class QProgressBar;

namespace dn::ui {

/// Adds a .caffemodel or a trained model to the user's models. It runs `deconvnet models import` in a child process,
/// because reading the paper's network takes gigabytes of memory.
class ModelImportDialog : public QDialog {
    Q_OBJECT

public:
    ModelImportDialog(std::filesystem::path executable, QWidget* parent);
    ~ModelImportDialog() override;

    /// Starts the import, and closes the dialog when it succeeds.
    void accept() override;

signals:
    void imported(const QString& name);

private:
    void setBusy(bool busy);
    void startImport(const QString& source, bool overwrite);
    void onProcessFinished();

    std::filesystem::path executable_;
    QLineEdit* fileEdit_;
    QLineEdit* nameEdit_;
    QLineEdit* imageDirectoryEdit_;
    QWidget* form_;
    QLabel* errorLabel_;
    QProgressBar* progressBar_;
    QPushButton* importButton_ = nullptr;
    QTemporaryFile messageFile_;
    QProcess process_;
};

}  // namespace dn::ui
