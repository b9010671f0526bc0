#include <QCoreApplication>

#include "ui/features/import_export/export_dialog.h"
#include "ui/features/import_export/import_dialog.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

struct ImportExportCommands {
    Q_DECLARE_TR_FUNCTIONS(ImportExportCommands)
};

}  // namespace

void addImportExportCommands(const FeatureContext& context) {
    Workspace& workspace = context.workspace;
    const auto flushEdits = [&workspace] {
        emit workspace.navigator().aboutToLeaveDocument();
        workspace.session().autoSaver().flush();
    };
    context.actionRegistry.addAction(Menu::file,
                                     {"file.import",
                                      ImportExportCommands::tr("&Import Labels…"),
                                      {Qt::CTRL | Qt::SHIFT | Qt::Key_I},
                                      {},
                                      Requirement::writableProject},
                                     [&context, flushEdits] {
                                         flushEdits();
                                         (new ImportDialog(context.workspace, &context.rootWidget))->open();
                                     });
    context.actionRegistry.addAction(
        Menu::file, {"file.export", ImportExportCommands::tr("&Export Labels…"), {Qt::CTRL | Qt::Key_E}},
        [&context, flushEdits] {
            flushEdits();
            (new ExportDialog(context.workspace, &context.rootWidget))->open();
        });
}

}  // namespace dn::ui
