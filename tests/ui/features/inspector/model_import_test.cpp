#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QScopeGuard>
#include <QSignalSpy>

#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "ui/features/inspector/stages/model_import_dialog.h"

using namespace dn;
using namespace dn::test;
using namespace dn::ui;

class ModelImportTest : public QObject {
    Q_OBJECT

private slots:
    void replacesExistingModelOnlyAfterConfirmation() {
        const TemporaryDirectory models;
        const QByteArray previousDirectory = qgetenv("DECONVNET_MODELS");
        qputenv("DECONVNET_MODELS", models.path().c_str());
        const auto restoreEnvironment = qScopeGuard([&] {
            previousDirectory.isEmpty() ? qunsetenv("DECONVNET_MODELS")
                                        : qputenv("DECONVNET_MODELS", previousDirectory);
        });
        const auto source = getSourceDirectory() / "models/fcn8s-sample.safetensors";
        writeAtomically(models / "cells.safetensors", "trained weights");

        QWidget window;
        auto* dialog = new ModelImportDialog(getProgramPath("deconvnet"), &window);
        QSignalSpy imported(dialog, &ModelImportDialog::imported);
        for (QLineEdit* field : dialog->findChildren<QLineEdit*>()) {
            if (field->accessibleName() == "File") field->setText(toQString(source));
            if (field->accessibleName() == "Name") field->setText("cells");
        }
        dialog->accept();
        const auto* confirmation = dialog->findChild<QMessageBox*>();
        QVERIFY(confirmation != nullptr);
        QCOMPARE(readBytes(models / "cells.safetensors"), "trained weights");
        for (QAbstractButton* button : confirmation->buttons()) {
            if (confirmation->buttonRole(button) == QMessageBox::DestructiveRole) button->click();
        }
        QVERIFY(imported.wait(120'000));
        QVERIFY(readBytes(models / "cells.safetensors") == readBytes(source));
    }
};

DN_TEST(ModelImportTest);
#include "model_import_test.moc"
