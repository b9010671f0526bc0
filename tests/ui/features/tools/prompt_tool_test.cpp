#include "tests/support/suite.h"
#include "tests/ui/prompt_model_fixture.h"

using namespace dn;
using namespace dn::test;

/// The hover preview, stepping through candidates, and accepting boxes on release.
class PromptToolTest : public QObject {
    Q_OBJECT

    using Fixture = PromptModelFixture;

    const Box wholeRedBox_ = Fixture::computeWholeBox(fakeRedBox);
    const Box wholeGreenBox_ = Fixture::computeWholeBox(fakeGreenBox);
    const Box partRedBox_ = FakePromptModel::computeCandidateBox(fakeRedBox, FakePromptModel::partIndex);
    const Box groupRedBox_ = FakePromptModel::computeCandidateBox(fakeRedBox, FakePromptModel::groupIndex);

private slots:
    void previewsHoveredMaskOnceEncodingIsReady() {
        Fixture fixture;
        fixture.promptModel->mutableInfo().benefitsFromRefinement = true;
        fixture.encodeGate->setOpen(false);
        fixture.startWithModels();
        fixture.hover(Fixture::redPixel);
        QTRY_COMPARE(fixture.encodeGate->enteredCount.load(), 1);
        QVERIFY(fixture.findDrawnBounds().empty());
        fixture.encodeGate->setOpen(true);
        QTRY_COMPARE(fixture.findDrawnBounds(), wholeRedBox_);
        QVERIFY(fixture.hasDashedOutline());
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.document().undoStack().count(), 0);
        QCOMPARE(fixture.model().calls().promptCount.load(), 0);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        QVERIFY(fixture.findDrawnBounds().empty());
    }

    void computesOnlyLatestHoveredPixel() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.waitForEncoding();
        fixture.promptGate->setOpen(false);
        const int initialCount = fixture.promptGate->enteredCount;
        for (int x = 20; x < 60; ++x) fixture.hover({x, 30});
        fixture.hover(Fixture::greenPixel);
        fixture.promptGate->setOpen(true);
        QTRY_COMPARE(fixture.findDrawnBounds(), wholeGreenBox_);
        QCOMPARE(fixture.promptGate->enteredCount - initialCount, 2);
    }

    void showsNoPreviewOverLabeledObject() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.acceptClick(Fixture::redPixel);
        fixture.hover({150, 110});  // Qt drops a move to the position of the previous test's last move.
        fixture.hover(Fixture::greenPixel);
        QTRY_COMPARE(fixture.findDrawnBounds(), wholeGreenBox_);
        fixture.hover(Fixture::redPixel);
        QVERIFY(fixture.findDrawnBounds().empty());
    }

    void stepsThroughCandidatesAndStoresSelectedOne() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        fixture.waitForPrompt();
        for (const Box& expectedBox : {groupRedBox_, partRedBox_, wholeRedBox_, groupRedBox_}) {
            fixture.pressKey(Qt::Key_Slash);
            QCOMPARE(fixture.findDrawnBounds(), expectedBox);
        }
        QVERIFY(fixture.getLabelText("hint").contains("3 of 3"));
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{groupRedBox_});
    }

    void correctsSelectedCandidateWithFurtherClicks() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Slash);
        fixture.click({76, 30});
        fixture.waitForPrompt();
        Box expectedBox = groupRedBox_;
        expectedBox.x1 = 81;
        QCOMPARE(fixture.findDrawnBounds(), expectedBox);
        fixture.pressKey(Qt::Key_Backspace);
        fixture.waitForPrompt();
        QCOMPARE(fixture.findDrawnBounds(), groupRedBox_);
    }

    void acceptsBoxesButNotClicksOnRelease() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.pressKey(Qt::Key_R, Qt::ShiftModifier);
        fixture.drag({{8, 8}, {72, 62}});
        fixture.drag({{98, 18}, {142, 52}});
        fixture.click({70, 90});
        fixture.waitForPrompt();
        QCOMPARE(fixture.listStoredBoxes(), (std::vector{wholeRedBox_, wholeGreenBox_}));
        QCOMPARE(fixture.document().undoStack().count(), 2);
        fixture.start();
        QVERIFY(fixture.window().actionRegistry().findAction("prompt.acceptOnRelease")->isChecked());
    }
};

DN_TEST(PromptToolTest);
#include "prompt_tool_test.moc"
