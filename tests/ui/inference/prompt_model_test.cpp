#include <QTextDocument>

#include "tests/support/suite.h"
#include "tests/ui/prompt_model_fixture.h"
#include "ui/inference/encoding_cache.h"

using namespace dn;
using namespace dn::test;

/// Loading the prompt model, prefetching its encodings, and the stages of a prompt.
class PromptModelTest : public QObject {
    Q_OBJECT

    using Fixture = PromptModelFixture;
    using State = Fixture::State;

    const Box wholeRedBox_ = Fixture::computeWholeBox(fakeRedBox);
    const Box wholeGreenBox_ = Fixture::computeWholeBox(fakeGreenBox);

private slots:
    void usesDecoderUntilPromptModelHasLoaded() {
        Fixture fixture;
        fixture.loadGate->setOpen(false);
        fixture.startWithClasses();
        fixture.acceptClick(Fixture::redPixel);
        QCOMPARE(fixture.getLabelText("promptModelStatus"), "Loading SAM…");
        fixture.loadGate->setOpen(true);
        fixture.waitForState(State::ready);
        QCOMPARE(fixture.getLabelText("promptModelStatus"), "");
        fixture.acceptClick(Fixture::greenPixel);
        QCOMPARE(fixture.listStoredBoxes(), (std::vector{fakeRedBox, wholeGreenBox_}));
    }

    void reportsLoadErrorAndUsesDecoder_data() {
        QTest::addColumn<QString>("expectedStatus");
        QTest::addColumn<QString>("expectedCause");
        QTest::newRow("offline") << "SAM could not be downloaded" << "no <b>network</b>";
        QTest::newRow("truncated") << "SAM could not be loaded" << "the file is truncated";
        QTest::newRow("memory") << "SAM could not be loaded" << "Out of memory";
    }

    void reportsLoadErrorAndUsesDecoder() {
        QFETCH(QString, expectedStatus);
        QFETCH(QString, expectedCause);
        Fixture fixture;
        const std::string_view tag = QTest::currentDataTag();
        if (tag == "offline") fixture.loadGate->setException(ModelUnavailable(expectedCause.toStdString()));
        if (tag == "truncated") fixture.loadGate->setException(Error(expectedCause.toStdString()));
        if (tag == "memory") fixture.loadGate->setException(std::bad_alloc());
        fixture.startWithClasses();
        QTRY_COMPARE(fixture.getLabelText("promptModelStatus"), expectedStatus);
        QTextDocument toolTip;
        toolTip.setHtml(fixture.window().findChild<QLabel*>("promptModelStatus")->toolTip());
        QVERIFY2(toolTip.toPlainText().startsWith(expectedCause), qPrintable(toolTip.toPlainText()));
        fixture.acceptClick(Fixture::redPixel);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{fakeRedBox});

        fixture.loadGate->clearException();
        fixture.triggerCommand("prompt.useSam");
        fixture.triggerCommand("prompt.useSam");
        fixture.waitForState(State::ready);
    }

    void persistsChoiceOfDecoder() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.triggerCommand("prompt.useSam");
        fixture.start();
        fixture.acceptClick(Fixture::redPixel);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{fakeRedBox});
        QCOMPARE(fixture.loadGate->enteredCount.load(), 1);
        QCOMPARE(fixture.getLabelText("promptModelStatus"), "");
    }

    void reloadsOnlyForAnotherDeviceOrPrecision() {
        std::vector<ModelOptions> loadedOptions;
        ui::ModelManager modelManager([](const ModelOptions&, const Task&) { return std::make_shared<FakeModel>(); });
        ui::PromptModelManager manager(modelManager, [&](const std::string&, const ModelOptions& options, const Task&) {
            loadedOptions.push_back(options);
            return std::make_shared<FakePromptModel>();
        });
        const ModelOptions first{.model = "first"};
        const ModelOptions onGpu{.model = "second", .device = "cuda:1"};
        const ModelOptions inFp32{.model = "second", .device = "cuda:1", .precision = Precision::fp32};
        for (const ModelOptions& options : {first, ModelOptions{.model = "second"}, onGpu, inFp32}) {
            modelManager.setModel(options);
            QTRY_VERIFY(manager.model() && !modelManager.isLoading());
        }
        QCOMPARE(loadedOptions, (std::vector{first, onGpu, inFp32}));
    }

    void answersWithoutSegmentationModel() {
        ui::ModelManager modelManager([](const ModelOptions&, const Task&) -> std::shared_ptr<const Model> {
            throw Error("the file is truncated");
        });
        ui::PromptController controller(modelManager, [](const std::string&, const ModelOptions&, const Task&) {
            return std::make_shared<FakePromptModel>();
        });
        controller.setImage(std::make_shared<const Image>(makeFakeScene()));
        const auto request = controller.requestMask({.include = {Fixture::redPixel}});
        QTRY_VERIFY(request->isFinished());
        QCOMPARE(computeBounds(request->region()), wholeRedBox_);
    }

    void prefetchesCurrentAndNextImages() {
        Fixture fixture;
        fixture.startWithModels();
        QTRY_COMPARE(fixture.promptModel->calls().encodeCount.load(), 2);
        fixture.encodeGate->setOpen(false);
        fixture.acceptClick(Fixture::redPixel);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        QTRY_COMPARE(fixture.encodeGate->enteredCount.load(), 3);  // The prefetch of 3.png delays nothing.
        fixture.waitForPrediction();
        fixture.acceptClick(Fixture::greenPixel);
        QCOMPARE(fixture.listStoredBoxes("2.png"), std::vector{wholeGreenBox_});
        QCOMPARE(fixture.model().calls().promptCount.load(), 0);
    }

    void cancelsPrefetchAndReleasesEncodingsOfOtherImages() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.startWithModels();
        QTRY_COMPARE(fixture.encodeGate->enteredCount.load(), 1);
        fixture.pressKey(Qt::Key_D);
        QTRY_COMPARE(fixture.encodeGate->cancelledCount.load(), 1);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEncoding();
        const auto image = fixture.document().image();
        const std::weak_ptr encoding = fixture.promptController().encoder().findEncoding(image, image->bounds());
        QVERIFY(!encoding.expired());
        fixture.pressKey(Qt::Key_D);
        QTRY_VERIFY(encoding.expired());
    }

    void restartsStarvedPrefetchForPrompt() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.promptModel->calls().beforeEncode = [gate = fixture.encodeGate](const Image&, const Task& task) {
            if (gate->enteredCount == 0) gate->waitUntilOpen(task);
        };
        fixture.startWithModels();
        QTRY_COMPARE(fixture.encodeGate->enteredCount.load(), 1);
        fixture.acceptClick(Fixture::redPixel);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{wholeRedBox_});
        QTRY_COMPARE(fixture.encodeGate->cancelledCount.load(), 1);
    }

    void findsOnlyCompleteEncodingAsGuide() {
        ui::EncodingCache cache(std::make_shared<FakeModel>());
        const auto image = std::make_shared<const Image>(makeFakeScene());
        const auto encode = cache.reserveEncoding(image, {0, 0, 80, 120});
        QVERIFY(!cache.findEncoding(image, fakeRedBox));
        const EncodedImage expected = encode({});
        QCOMPARE(cache.findEncoding(image, fakeRedBox)->encoding, expected.encoding);
        QVERIFY(!cache.findEncoding(image, fakeGreenBox));
        QVERIFY(!cache.findEncoding(std::make_shared<const Image>(*image), fakeRedBox));
    }

    void drawsPreviewAsProvisionalAndStoresFinalMask() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        QTRY_COMPARE(fixture.findDrawnBounds(), fakeRedBox);
        QVERIFY(fixture.hasDashedOutline());
        fixture.encodeGate->setOpen(true);
        fixture.waitForPrompt();
        QCOMPARE(fixture.findDrawnBounds(), wholeRedBox_);
        QVERIFY(!fixture.hasDashedOutline());
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.workspace().editor().queuedEditCount(), 0);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{wholeRedBox_});
    }

    void keepsCandidateProvisionalUntilRefined() {
        Fixture fixture;
        fixture.promptModel->mutableInfo().benefitsFromRefinement = true;
        fixture.refinementGate->setOpen(false);
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        QTRY_COMPARE(fixture.findDrawnBounds(), wholeRedBox_);
        QVERIFY(fixture.hasDashedOutline());
        fixture.pressKey(Qt::Key_Return);
        fixture.click(Fixture::greenPixel);
        QTRY_COMPARE(fixture.findDrawnBounds(), wholeGreenBox_);  // While the first prompt is being refined.
        QCOMPARE(fixture.workspace().editor().queuedEditCount(), 1);
        fixture.refinementGate->setOpen(true);
        fixture.waitForPrompt();
        std::vector expectedBoxes{wholeRedBox_, wholeGreenBox_};
        for (Box& box : expectedBoxes) ++box.y0;
        QCOMPARE(fixture.findDrawnBounds(), expectedBoxes[1]);
        QVERIFY(!fixture.hasDashedOutline());
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.listStoredBoxes(), expectedBoxes);
    }

    void cancelsRefinementOnEscapeAndStoresCandidateIfItFails() {
        Fixture fixture;
        fixture.promptModel->mutableInfo().benefitsFromRefinement = true;
        fixture.refinementGate->setOpen(false);
        fixture.refinementGate->setException(Error("simulated failure"));
        fixture.startWithModels();
        fixture.click(Fixture::greenPixel);
        QTRY_COMPARE(fixture.refinementGate->enteredCount.load(), 1);
        fixture.pressKey(Qt::Key_Escape);
        QTRY_COMPARE(fixture.refinementGate->cancelledCount.load(), 1);
        fixture.click(Fixture::redPixel);
        fixture.pressKey(Qt::Key_Return);
        fixture.refinementGate->setOpen(true);
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.listStoredBoxes(), std::vector{wholeRedBox_});
        QVERIFY(fixture.getLabelText("editFailures").contains("simulated failure"));
    }

    void storesFinalMasksOfQueuedPromptsWhenClosing() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        QTRY_COMPARE(fixture.findDrawnBounds(), fakeRedBox);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.document().undoStack().count(), 1);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        fixture.click(Fixture::greenPixel);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.workspace().editor().queuedEditCount(), 2);
        fixture.handleNextDialog([&](QDialog&) { fixture.encodeGate->setOpen(true); });
        QVERIFY(fixture.window().close());
        QCOMPARE(fixture.listStoredBoxes("1.png"), std::vector{wholeRedBox_});
        QCOMPARE(fixture.listStoredBoxes("2.png"), std::vector{wholeGreenBox_});
    }

    void storesDecoderMaskIfEncodingFails() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.encodeGate->setException(std::bad_alloc());
        fixture.startWithModels();
        fixture.click(Fixture::redPixel);
        fixture.pressKey(Qt::Key_Return);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.listStoredBoxes(), std::vector{fakeRedBox});
        QVERIFY(fixture.getLabelText("editFailures").contains("Out of memory"));

        fixture.encodeGate->clearException();
        fixture.acceptClick(Fixture::greenPixel);
        QCOMPARE(fixture.listStoredBoxes(), (std::vector{fakeRedBox, wholeGreenBox_}));
    }

    void offersDecoderMaskIfPromptFails() {
        Fixture fixture;
        fixture.promptGate->setException(Error("simulated failure"));
        fixture.startWithModels();
        fixture.waitForEncoding();
        fixture.click(Fixture::redPixel);
        fixture.waitForPrompt();
        QVERIFY(fixture.getLabelText("hint").contains("simulated failure"));
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.listStoredBoxes(), std::vector{fakeRedBox});
    }

    void storesPreviewIfFinalMaskIsEmpty() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.startWithModels();
        fixture.drag({{50, 70}, {155, 118}});  // FakePromptModel finds no object at the center of this box.
        QTRY_COMPARE(fixture.findDrawnBounds(), fakeBlueBox);
        fixture.pressKey(Qt::Key_Return);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.listStoredBoxes(), std::vector{fakeBlueBox});
        QVERIFY(fixture.getLabelText("editFailures").contains("provisional mask"));
    }
};

DN_TEST(PromptModelTest);
#include "prompt_model_test.moc"
