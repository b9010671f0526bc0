#pragma once

#include "core/datasets/export.h"
#include "ui/features/import_export/import_export_dialog.h"

class QCheckBox;
class QComboBox;

namespace dn::ui {

class Workspace;

/// Exports the project's labels, and optionally its stored predictions, after showing what the format would lose.
class ExportDialog : public ImportExportDialog {
    Q_OBJECT

public:
    ExportDialog(Workspace& workspace, QWidget* parent);

private:
    const DatasetFormat& selectedFormat() const;

    /// Returns an unused path in `directory` with the selected format's default extension.
    QString makeUniqueDestination(const std::filesystem::path& directory) const;

    MetadataPolicy selectedMetadataPolicy() const;
    QStringList makeSummary() const;

    /// Counts the losses in the background, without disabling the form. Export is enabled when they are shown.
    void startPreview();
    void startExport();

    Workspace& workspace_;
    QComboBox* formatComboBox_;
    QLineEdit* destinationEdit_;
    QCheckBox* predictionsCheckBox_;
    QCheckBox* keepMetadataCheckBox_;
    JobRunner previewRunner_;
};

}  // namespace dn::ui
