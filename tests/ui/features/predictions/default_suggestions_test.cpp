#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;

/// The fake model, with the classes red, green and blue, stands for the default model.
class DefaultSuggestionsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::MainWindowFixture> fixture_;

    void startWithClasses(const std::vector<std::string>& names) const {
        ProjectSettings settings;
        for (const std::string& name : names) settings.addClass(name);
        Project(fixture_->imageDirectory()).writeSettings(settings);
        fixture_->start();
        QTRY_VERIFY(fixture_->window().modelManager().model() && !fixture_->window().segmentationController().isBusy());
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::MainWindowFixture>();
        fixture_->model().mutableInfo().name = defaultModelName;
    }

    void cleanup() { fixture_.reset(); }

    void runsOnlyOnRequestWithOtherClasses() {
        const LabelMap predicted = test::computeFakeLabels(test::makeFakeScene());
        Project(fixture_->imageDirectory())
            .writePrediction("2.png", {{defaultModelName}, fixture_->model().info().classes, {predicted}});
        startWithClasses({"cell"});
        fixture_->pressKey(Qt::Key_D);
        fixture_->waitForImage("2.png");
        QVERIFY(!fixture_->window().segmentationController().isBusy());
        QCOMPARE(fixture_->model().calls().encodeCount.load(), 0);
        QVERIFY(!fixture_->document().prediction());

        fixture_->triggerCommand("stage.crf");
        QTRY_VERIFY(fixture_->window().segmentationController().result());
        QVERIFY(!fixture_->document().prediction());
    }

    void suggestsOnlyProjectClassesBesideOtherClasses() {
        startWithClasses({"cell", "red"});
        fixture_->waitForPrediction();
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(fixture_->getPixelLabel(test::fakeRedBox.center()).classId, 2);
        QCOMPARE(fixture_->getPixelLabel(test::fakeGreenBox.center()).classId, unpaintedId);
        QCOMPARE(fixture_->workspace().session().settings().classes.size(), 3U);
    }

    void followsAddedAndMappedClasses() {
        startWithClasses({});
        fixture_->waitForPrediction();
        QCOMPARE(fixture_->document().prediction()->classes.size(), 4U);
        ui::ProjectSession& session = fixture_->workspace().session();
        session.changeSettings([](ProjectSettings& settings) { settings.addClass("cell"); });
        QVERIFY(!fixture_->document().prediction());
        session.changeSettings([](ProjectSettings& settings) { settings.classMapping["blue"] = 1; });
        QTRY_VERIFY(fixture_->document().prediction());
    }

    void doesNotComputeHiddenPredictions() {
        startWithClasses({});
        fixture_->pressKey(Qt::Key_H, Qt::ShiftModifier);
        fixture_->workspace().navigator().showImage("3.png");
        fixture_->waitForImage("3.png");
        QVERIFY(!fixture_->window().segmentationController().isBusy() &&
                !fixture_->window().segmentationController().result());
        fixture_->pressKey(Qt::Key_H, Qt::ShiftModifier);
        QTRY_VERIFY(fixture_->document().prediction());
    }
};

DN_TEST(DefaultSuggestionsTest);
#include "default_suggestions_test.moc"
