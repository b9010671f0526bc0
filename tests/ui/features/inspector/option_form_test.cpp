#include "ui/common/widgets/option_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QSettings>
#include <QSignalSpy>
#include <QSpinBox>

#include "core/inference/segment.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/common/widgets/option_settings.h"

using namespace dn;
using namespace dn::ui;

class OptionFormTest : public QObject {
    Q_OBJECT

private slots:
    void editsUpdateBoundVariables() {
        SegmentOptions options;
        OptionForm form(options.options());
        const QSignalSpy changedSpy(&form, &OptionForm::changed);
        QTest::keyClick(form.findField("boxes"), Qt::Key_Up);
        QTest::keyClick(form.findField("aggregation"), Qt::Key_Down);
        QTest::keyClick(form.findField("crf"), Qt::Key_Space);
        form.findField<QDoubleSpinBox>("box-weight")->setValue(0.0001);
        QCOMPARE(options,
                 (SegmentOptions{.boxes = 1, .aggregation = Aggregation::sum, .boxWeight = 0.0001, .crf = false}));
        QCOMPARE(form.findField<QDoubleSpinBox>("box-weight")->text(), "0.0001");

        options = {};
        form.refresh();
        QCOMPARE(form.findField<QComboBox>("aggregation")->currentText(), "max");
        QCOMPARE(changedSpy.size(), 4);
    }

    void fileChoiceDisplaysNameAndStoresPath() {
        const std::string firstPath = QDir::tempPath().toStdString() + "/a/best.safetensors";
        const std::string secondPath = QDir::tempPath().toStdString() + "/b/best.safetensors";
        std::string model = secondPath;
        Option option{"model", "Model", "", &model};
        option.choices = {firstPath, secondPath};
        const OptionForm form({option});
        QTest::keyClick(form.findField("model"), Qt::Key_Up);
        QCOMPARE(form.findField<QComboBox>("model")->currentText(), "best.safetensors");
        QCOMPARE(model, firstPath);
        QTest::keyClick(form.findField("model"), Qt::Key_Down);
        QCOMPARE(model, secondPath);
    }

    void wheelEventDoesNotChangeField() {
        SegmentOptions options;
        const OptionForm form(options.options());
        QWheelEvent wheel({5, 5}, {5, 5}, {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(form.findField("aggregation"), &wheel);
        QCOMPARE(options, SegmentOptions());
    }

    void savesOnlyNonDefaultOptionsAndIgnoresInvalidValues() {
        const test::MainWindowFixture isolatedSettings;
        SegmentOptions defaults;
        SegmentOptions saved{.boxes = 7, .aggregation = Aggregation::sum, .boxWeight = 0.25, .crf = false};
        saveOptions("form", saved.options(), defaults.options());
        QVERIFY(!QSettings().contains("form/path"));
        QSettings().setValue("form/path", "sideways");
        QSettings().setValue("form/crf-iterations", -3);
        SegmentOptions loaded;
        loadOptions("form", loaded.options());
        QCOMPARE(loaded, saved);
    }
};

DN_TEST(OptionFormTest);
#include "option_form_test.moc"
