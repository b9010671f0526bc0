#pragma once

#include "core/datasets/import.h"
#include "ui/features/import_export/import_export_dialog.h"

class QCheckBox;

namespace dn::ui {

class Workspace;

/// Scans a source as soon as it is selected and shows the import plan. Modifies the project only when Import is
/// clicked.
class ImportDialog : public ImportExportDialog {
    Q_OBJECT

public:
    ImportDialog(Workspace& workspace, QWidget* parent);

private:
    void scanSource();
    void setPlan(std::shared_ptr<const ImportPlan> plan);
    void showPlan();
    void startImport();

    Workspace& workspace_;
    QLineEdit* sourceEdit_;
    QCheckBox* replaceCheckBox_;
    std::shared_ptr<const ImportPlan> plan_;
    std::optional<ImportPreview> preview_;
};

}  // namespace dn::ui
