#include "ui/common/widgets/output_confirmation.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "core/platform/output_policy.h"
#include "core/platform/qt_path.h"
#include "ui/common/widgets/widget_utils.h"

namespace dn::ui {

void OutputConfirmation::prepareSaveDialog(QFileDialog& dialog) {
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
}

void OutputConfirmation::confirmWrite(QWidget* parent, const std::filesystem::path& file,
                                      const std::vector<std::filesystem::path>& inputs,
                                      const std::function<void(bool overwrite)>& write) {
    // The GUI writes no provenance marks, so every existing file needs the confirmation.
    OutputPolicy policy("deconvnet-gui");
    for (const std::filesystem::path& input : inputs) policy.addInput(input);
    try {
        policy.checkFile(file);
    } catch (const OverwriteRequired&) {
        auto* box =
            new QMessageBox(QMessageBox::Warning, tr("Replace the File"),
                            tr("%1 already exists. Replace it?").arg(toQString(file)), QMessageBox::Cancel, parent);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        const QPushButton* replaceButton = box->addButton(tr("&Replace"), QMessageBox::DestructiveRole);
        box->setDefaultButton(QMessageBox::Cancel);
        QObject::connect(replaceButton, &QPushButton::clicked, parent, [write] { write(true); });
        box->open();
        return;
    } catch (const Error& error) {
        showWarning(parent, tr("Not saved"), QString::fromUtf8(error.what()));
        return;
    }
    write(false);
}

}  // namespace dn::ui
