#include <QApplication>
#include <QLabel>
#include <QSettings>

#include "app/gui/features/features.h"
#include "core/nn/load_model.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "ui/features/inspector/image_strip.h"
#include "ui/features/inspector/stages/stage_layer.h"
#include "ui/shell/main_window.h"

using namespace dn;
using namespace dn::ui;

/// End-to-end test of MainWindow with the default model instead of FakeModel.
class PhotographTest : public QObject {
    Q_OBJECT

private slots:
    void segmentsCatPhotographAndShowsEveryStage() {
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        const test::TemporaryDirectory tempDirectory;
        QApplication::setOrganizationName("deconvnet-tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(tempDirectory / "settings"));
        std::filesystem::copy_file(getSamplesDirectory() / "chelsea.png", tempDirectory / "cat.png");

        MainWindow window({loadModel, readModelInfo, listModels, listDevices, test::getProgramPath("deconvnet")},
                          installFeatures);
        window.resize(1366, 768);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        QVERIFY(window.open({toQString(tempDirectory / "cat.png")}));
        const SegmentationController& segmentation = window.segmentationController();
        const auto* errorLabel = window.findChild<QLabel*>("model-problem");
        const auto waitForInference = [&] {
            return QTest::qWaitFor([&] { return segmentation.isUpToDate() || !errorLabel->isHidden(); }, 300'000) &&
                   errorLabel->isHidden();
        };
        QVERIFY2(waitForInference(), qPrintable(errorLabel->text()));

        Canvas& canvas = window.canvas();
        QList<QImage> screenshots;
        for (const Qt::Key key : {Qt::Key_F1, Qt::Key_F2, Qt::Key_F3, Qt::Key_F4, Qt::Key_F5, Qt::Key_F6}) {
            QTest::keyClick(&canvas, key);
            QVERIFY(waitForInference());
            const QImage screenshot = canvas.grab().toImage();
            QVERIFY(!screenshots.contains(screenshot));
            screenshots << screenshot;
        }
        const auto* layer = window.findChild<InspectionState*>()->findChild<StageLayer*>();
        QCOMPARE(layer->view().value_or(View::labels), View::crf);
        QCOMPARE(layer->classOverlay().ids, segmentation.prediction()->labels({Branch::ensemble, true}));
        QVERIFY(findClassIndexByName(layer->classOverlay().computeLegend(), "cat"));
        QVERIFY(segmentation.prediction()->pipeline.boxes().size() >= 5);

        QTest::mouseMove(window.windowHandle(), canvas.mapTo(&window, canvas.rect().center()));
        QTRY_VERIFY(window.findChild<QLabel*>("reading")->text().startsWith("Model: cat "));
        QTest::mouseClick(&canvas, Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(window.findChild<ImageStrip*>("box-activations")->tiles().size() >= 7, 60'000);
        QVERIFY(window.findChild<QLabel*>("verdict")->text().endsWith("for cat."));
    }
};

DN_TEST(PhotographTest);
DN_TEST_MAIN(QApplication)
#include "photograph_test.moc"
