#include <QMessageBox>
#include <QPushButton>
#include <QStatusBar>

#include "core/image/objects.h"
#include "tests/support/suite.h"
#include "tests/ui/features/inspector/stage_view_fixture.h"
#include "ui/shell/tool_manager.h"

using namespace dn;
using namespace dn::test;

class PredictionGuardTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StageViewFixture> fixture_;

    QString getStatusMessage() const { return fixture_->window().statusBar()->currentMessage(); }
    bool isUntouched() const { return fixture_->waitForSavedAnnotation("1.png").status == ImageStatus::untouched; }
    std::size_t countStoredObjects() const { return listObjects(fixture_->waitForSavedLabels("1.png")).size(); }

    /// Installs a prediction that has the class "green" where the image has its red object.
    void replacePrediction() const {
        StoredPrediction prediction = *fixture_->document().prediction();
        std::ranges::replace(prediction.labels.classes.pixels(), 1, 2);
        fixture_->document().setPrediction(std::make_shared<StoredPrediction>(std::move(prediction)));
    }

private slots:
    void init() {
        fixture_ = std::make_unique<StageViewFixture>();
        fixture_->startWithClasses();
        fixture_->waitForPrediction();
    }

    void cleanup() { fixture_.reset(); }

    void revealsAHiddenPredictionInsteadOfAcceptingIt_data() {
        QTest::addColumn<QString>("viewCommand");
        QTest::addColumn<QString>("acceptCommand");
        for (const char* view : {"stage.difference", "view.hide", "stage.image", "stage.boxes", "stage.box-mask",
                                 "stage.aggregate", "stage.whole-image", "stage.ensemble", "stage.crf", "view.zoomIn"})
            QTest::addRow("%s", view) << view << "image.acceptAndApprove";
        for (const char* command : {"image.accept", "image.replace"})
            QTest::addRow("%s", command) << "stage.difference" << command;
    }

    void revealsAHiddenPredictionInsteadOfAcceptingIt() {
        QFETCH(const QString, viewCommand);
        QFETCH(const QString, acceptCommand);
        fixture_->triggerCommand(viewCommand);
        fixture_->waitForInference();
        if (viewCommand == "view.zoomIn") replacePrediction();  // The first one was seen before zooming in.
        fixture_->waitForExposure();
        fixture_->triggerCommand(acceptCommand);
        QVERIFY(isUntouched());
        QCOMPARE(fixture_->workspace().navigator().currentImageName(), "1.png");
        QVERIFY(getStatusMessage().startsWith("Nothing was accepted"));
        QVERIFY(fixture_->window().suggestionLayer().isVisible() && !fixture_->window().maskStyle().hidden());
        QCOMPARE(fixture_->window().canvas().visibleBox(), makeFakeScene().bounds());

        fixture_->waitForExposure();
        fixture_->triggerCommand(acceptCommand);
        QCOMPARE(countStoredObjects(), 3U);
    }

    void refusesAPredictionThatArrivesWithTheKeyPress() {
        replacePrediction();
        fixture_->triggerCommand("image.acceptAndApprove");
        QVERIFY(isUntouched());
        fixture_->waitForExposure();
        QVERIFY(isUntouched());
        fixture_->triggerCommand("image.acceptAndApprove");
        QCOMPARE(fixture_->waitForSavedLabels("1.png").classes.at(40, 30), 2);
    }

    void refusesAPredictionThatChangesBehindTheQuestion() {
        fixture_->handleNextDialog([this](QDialog& dialog) {
            replacePrediction();
            dynamic_cast<QMessageBox&>(dialog).defaultButton()->click();
        });
        fixture_->triggerCommand("image.approve");
        QVERIFY(isUntouched());
    }

    void acceptsOutlinesAtZeroOpacityAndBesideAComparison() {
        fixture_->window().maskStyle().setOpacity(0);
        fixture_->triggerCommand("stage.compare");
        fixture_->waitForInference();
        fixture_->waitForExposure();
        const QImage outlined = fixture_->window().canvas().grab().toImage();
        fixture_->window().suggestionLayer().setVisible(false);
        const QImage bare = fixture_->window().canvas().grab().toImage();
        fixture_->window().suggestionLayer().setVisible(true);
        const QRect leftEdge(fixture_->mapToCanvas({8, 52}), fixture_->mapToCanvas({12, 56}));
        QVERIFY(outlined.copy(leftEdge) != bare.copy(leftEdge));
        fixture_->triggerCommand("image.accept");
        QCOMPARE(countStoredObjects(), 3U);
    }

    void leavesOutAHiddenClassAndDoesNotApproveWithoutIt() {
        fixture_->triggerCommand("class.hide");
        fixture_->waitForExposure();
        fixture_->triggerCommand("image.acceptAndApprove");
        QVERIFY(isUntouched());
        QVERIFY(getStatusMessage().contains("\"red\" is hidden"));
        fixture_->triggerCommand("image.accept");
        QCOMPARE(fixture_->getPixelLabel(StageViewFixture::redPixel), PixelLabel{});
        QCOMPARE(fixture_->getPixelLabel(StageViewFixture::greenPixel).classId, 2);
    }

    void addsNothingToAnApprovedImage() {
        fixture_->drawBox(fakeRedBox);
        fixture_->document().setApproved(true);
        const Annotation expected = fixture_->waitForSavedAnnotation("1.png");
        fixture_->triggerCommand("image.accept");
        fixture_->triggerCommand("image.acceptAndApprove");
        QCOMPARE(fixture_->waitForSavedAnnotation("1.png"), expected);
        QCOMPARE(fixture_->workspace().navigator().currentImageName(), "2.png");
    }

    void showsWhatReplacesTheLabelsBeforeReplacingThem() {
        fixture_->window().maskStyle().setOpacity(1);
        fixture_->drawBox({20, 70, 50, 110});
        const Point labeledPixel{35, 90};
        const QColor background(fakeBackground.r, fakeBackground.g, fakeBackground.b);
        QColor previewColor;
        fixture_->handleNextDialog([&](QDialog& dialog) {
            previewColor = fixture_->grabScreenColor(labeledPixel);
            dialog.close();
        });
        fixture_->triggerCommand("image.replace");
        QCOMPARE(previewColor, background);
        QVERIFY(fixture_->grabScreenColor(labeledPixel) != background);
        QCOMPARE(fixture_->getPixelLabel(labeledPixel), (PixelLabel{1, 1}));
    }

    void approvesNoRectangleWithAHiddenPrediction() {
        fixture_->pressKey(Qt::Key_U);
        fixture_->triggerCommand("view.hide");
        fixture_->drag({{5, 5}, {80, 70}}, Qt::LeftButton, Qt::ShiftModifier);
        QVERIFY(isUntouched());
        fixture_->drag({{5, 5}, {80, 70}}, Qt::LeftButton, Qt::ShiftModifier);
        QCOMPARE(countStoredObjects(), 1U);
        QCOMPARE(fixture_->document().approvedBoxes().size(), 1U);
    }

    void highlightsAnUnseenObjectBeforeAcceptingIt_data() {
        QTest::addColumn<QString>("command");
        // Without a prediction, a click falls back on the proposals.
        for (const char* command : {"view.hide", "class.hide", "view.prediction"}) QTest::newRow(command) << command;
    }

    void highlightsAnUnseenObjectBeforeAcceptingIt() {
        QFETCH(const QString, command);
        fixture_->pressKey(Qt::Key_T);
        fixture_->triggerCommand(command);
        const ui::PointerEvent pointer{.pixel = StageViewFixture::redPixel, .button = Qt::LeftButton};
        fixture_->window().toolManager().activeTool().onPress(pointer);
        QVERIFY(isUntouched());
        fixture_->waitForExposure();
        fixture_->window().toolManager().activeTool().onPress(pointer);
        QCOMPARE(fixture_->getPixelLabel(StageViewFixture::redPixel).classId, 1);
    }

    void disablesAcceptMaskUntilTheSelectedBoxIsShown() {
        fixture_->pressKey(Qt::Key_I, Qt::ControlModifier);
        const auto& button = fixture_->getChild<QPushButton>("accept-box");
        QTRY_VERIFY(button.isEnabled());
        fixture_->inspection().selectBox(1);
        QVERIFY(!button.isEnabled());
        QTRY_VERIFY(button.isEnabled());
    }
};

DN_TEST(PredictionGuardTest);
#include "prediction_guard_test.moc"
