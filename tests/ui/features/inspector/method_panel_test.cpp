#include <QComboBox>
#include <QSpinBox>

#include "tests/support/suite.h"
#include "tests/ui/features/inspector/stage_view_fixture.h"

using namespace dn;
using namespace dn::test;

class MethodPanelTest : public QObject {
    Q_OBJECT

private slots:
    void presetSetsAllOptionsAndDefaultPresetResetsThem() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.getChild<QAction>("preset-release").trigger();
        fixture.waitForInference();
        QCOMPARE(fixture.getChild<QSpinBox>("least-box-side").value(), 112);
        QCOMPARE(fixture.getChild<QComboBox>("ensemble").currentText(), "product");
        QVERIFY(!fixture.window().segmentationController().prediction()->pipeline.options().crfOptions.normalize);
        fixture.getChild<QAction>("preset-default").trigger();
        QCOMPARE(fixture.window().segmentationController().options(), SegmentOptions());
    }
};

DN_TEST(MethodPanelTest);
#include "method_panel_test.moc"
