#include <QLabel>
#include <QSlider>

#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/features/similar/fake_similarity_model.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/features/similar/similarity_controller.h"
#include "ui/shell/prediction_guard.h"

using namespace dn;

/// Each image has a row of squares: three red ones, two that score 0.7 against red, one that scores 0.3, and a green
/// one. The project's classes are "cell" (1) and "debris" (2).
class FindSimilarTest : public QObject {
    Q_OBJECT

    using State = ui::SimilarityController::State;
    static constexpr int imageCount = 9;

    std::shared_ptr<test::FakeSimilarityModel> engine_;
    std::unique_ptr<test::MainWindowFixture> fixture_;

    static Box getSquare(int index) { return Box{10, 40, 30, 60}.translated(30 * index, 0); }
    static std::string getImageName(int number) { return std::to_string(number) + ".png"; }

    ui::SimilarityController& getController() const {
        return *fixture_->window().findChild<ui::SimilarityController*>();
    }
    QString getStateText() const { return fixture_->window().findChild<QLabel*>("similarityState")->text(); }
    void toggleFindSimilar() const { fixture_->pressKey(Qt::Key_F, Qt::ShiftModifier); }
    ClassId getLabeledClass(int index) const { return fixture_->getPixelLabel(getSquare(index).center()).classId; }

    void waitForIdle() const {
        fixture_->waitUntil(
            [this] { return getController().isIdle() && !fixture_->workspace().navigator().isLoading(); },
            "the search");
    }

    /// Waits for the search, and returns the indices of the proposed squares.
    QList<int> listProposals() const {
        waitForIdle();
        QList<int> indices;
        const auto& prediction = fixture_->document().prediction();
        for (int index = 0; index < 7 && prediction; ++index) {
            if (getPixelLabel(prediction->labels, getSquare(index).center()).object != 0) indices << index;
        }
        return indices;
    }

    void findFromFirstSquare() const {
        fixture_->drawBox(getSquare(0));
        toggleFindSimilar();
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
        fixture_->waitForExposure();
    }

    void showImage(int number) const {
        fixture_->workspace().navigator().showImage(getImageName(number));
        fixture_->waitForImage(getImageName(number));
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::MainWindowFixture>();
        engine_ = std::make_shared<test::FakeSimilarityModel>();
        fixture_->setSimilarityModelLoader([engine = engine_](const ModelOptions&, const Task&) { return engine; });
        fixture_->model().mutableInfo().name = defaultModelName;
        const std::array colors{test::fakeRed,    test::fakeRed,    test::fakeRed,  Rgb{220, 60, 30},
                                Rgb{220, 60, 30}, Rgb{150, 30, 30}, test::fakeGreen};
        for (int number = 1; number <= imageCount; ++number) {
            Image image({230, 100 + number}, test::fakeBackground);
            for (int index = 0; index < std::ssize(colors); ++index)
                image.paste(Image(getSquare(index).size(), colors[index]), {getSquare(index).x0, getSquare(index).y0});
            writeImage(fixture_->imageDirectory() / getImageName(number), image);
        }
        ProjectSettings settings;
        for (const char* name : {"cell", "debris"}) settings.addClass(name);
        Project(fixture_->imageDirectory()).writeSettings(settings);
        fixture_->start();
    }

    void cleanup() { fixture_.reset(); }

    void acceptsVisibleProposalsAsOneUndoStep() {
        findFromFirstSquare();
        QVERIFY2(getStateText().contains("Similar objects: 4"), qPrintable(getStateText()));
        const Labels labelsBefore = fixture_->document().labels();
        fixture_->pressKey(Qt::Key_W);
        const auto objects = fixture_->document().objects().list();
        QCOMPARE(objects.size(), 5U);
        for (int index = 0; index < 5; ++index) {
            QCOMPARE(objects[index]->region, boxToRegion(getSquare(index)));
            QCOMPARE(objects[index]->author, index == 0 ? Author::person : Author::model);
        }
        QCOMPARE(getLabeledClass(5), unpaintedId);
        QCOMPARE(fixture_->getPixelLabel({5, 5}).classId, unpaintedId);
        QCOMPARE(listProposals(), QList<int>());

        fixture_->pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(fixture_->document().labels(), labelsBefore);
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
        toggleFindSimilar();
        QVERIFY(!fixture_->document().prediction());
    }

    void thresholdAppliesWithoutFitting() {
        findFromFirstSquare();
        const int fitCount = engine_->fitCount;
        auto& slider = *fixture_->window().findChild<QSlider*>("similarityThreshold");
        slider.setValue(20);
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4, 5}));
        slider.setValue(68);
        fixture_->pressKey(Qt::Key_Minus);
        QCOMPARE(listProposals(), (QList{1, 2}));
        QCOMPARE(engine_->fitCount.load(), fitCount);

        // The new proposals have not been on screen yet.
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(getLabeledClass(1), unpaintedId);
        fixture_->waitForExposure();
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(fixture_->document().objects().size(), 3U);
    }

    void clickAcceptsAndRightClickRejects() {
        findFromFirstSquare();
        fixture_->click(getSquare(1).center());
        QCOMPARE(getLabeledClass(1), 1);
        QCOMPARE(listProposals(), (QList{2, 3, 4}));
        fixture_->waitForExposure();
        fixture_->click(getSquare(3).center(), Qt::RightButton);
        QCOMPARE(getLabeledClass(3), 0);
        QCOMPARE(listProposals(), QList{2});
        fixture_->pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(listProposals(), (QList{2, 3, 4}));
    }

    void asksBeforeApprovingOnlyExamples() {
        findFromFirstSquare();
        fixture_->clickInNextDialog("Accept the Prediction");
        fixture_->pressKey(Qt::Key_S);
        QCOMPARE(fixture_->waitForSavedAnnotation("1.png").layers.objects.size(), 5U);

        // A few remaining proposals need no confirmation.
        fixture_->waitForImage("2.png");
        for (const int index : {0, 1, 2}) fixture_->drawBox(getSquare(index));
        QCOMPARE(listProposals(), (QList{3, 4}));
        fixture_->pressKey(Qt::Key_S);
        QCOMPARE(fixture_->waitForSavedAnnotation("2.png").status, ImageStatus::approved);
    }

    void keepsPaintedPixels() {
        fixture_->pressKey(Qt::Key_X);
        const Box ignoredBox{40, 40, 45, 60};
        fixture_->drawBox(ignoredBox);
        fixture_->pressKey(Qt::Key_1);
        findFromFirstSquare();
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(getLabeledClass(1), 1);
        QCOMPARE(fixture_->getPixelLabel(ignoredBox.center()).classId, ignoreId);
    }

    void usesExamplesOfOtherImagesAfterReopening() {
        findFromFirstSquare();
        fixture_->click(getSquare(3).center(), Qt::RightButton);
        waitForIdle();
        // The next image was encoded in advance.
        engine_->blocksEncoding = true;
        fixture_->pressKey(Qt::Key_D);
        QTRY_VERIFY(fixture_->document().name() == "2.png" && fixture_->document().prediction());
        engine_->blocksEncoding = false;
        QCOMPARE(listProposals(), (QList{0, 1, 2}));

        fixture_->waitForSavedAnnotation("1.png");
        fixture_->start();
        showImage(5);
        toggleFindSimilar();
        QCOMPARE(listProposals(), (QList{0, 1, 2}));
    }

    void reportsMissingExamples() {
        toggleFindSimilar();
        waitForIdle();
        QVERIFY2(getStateText().contains("no examples"), qPrintable(getStateText()));
        QCOMPARE(engine_->encodeCount.load(), 0);
        fixture_->drawBox(getSquare(0));
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
        fixture_->waitForSavedAnnotation("1.png");
        fixture_->pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(listProposals(), QList<int>());
        QCOMPARE(getController().state(), State::noExamples);
    }

    void editsDoNotWaitForSlowEngineOrRestartEncoding() {
        engine_->blocksEncoding = true;
        engine_->blocksFitting = true;
        fixture_->drawBox(getSquare(0));
        toggleFindSimilar();
        QTRY_COMPARE(engine_->encodeCount.load(), 1);
        fixture_->pressKey(Qt::Key_2);
        fixture_->drawBox(getSquare(6));
        QTRY_COMPARE(getController().state(), State::encoding);
        QCOMPARE(engine_->encodeCount.load(), 1);
        engine_->blocksEncoding = false;
        QTRY_COMPARE(engine_->fitCount.load(), 1);

        // The result for the previous image is discarded.
        showImage(4);
        QVERIFY(!fixture_->document().prediction());
        engine_->blocksFitting = false;
        QCOMPARE(listProposals(), (QList{0, 1, 2, 3, 4, 6}));
        QCOMPARE(getPixelLabel(fixture_->document().prediction()->labels, getSquare(6).center()).classId, 2);

        // Closing cancels the engine.
        engine_->blocksEncoding = true;
        showImage(8);
        QTRY_COMPARE(getController().state(), State::encoding);
        fixture_->triggerCommand("file.close");
        QCOMPARE(getController().state(), State::inactive);
    }

    void keepsProposalsUnderPendingAccept() {
        findFromFirstSquare();
        engine_->blocksFitting = true;
        fixture_->click(getSquare(3).center(), Qt::RightButton);
        const auto displayedPrediction = fixture_->document().prediction();
        fixture_->window().maskStyle().setHidden(true);
        fixture_->pressKey(Qt::Key_W);
        engine_->blocksFitting = false;
        waitForIdle();
        QCOMPARE(fixture_->document().prediction(), displayedPrediction);
        fixture_->window().predictionGuard().cancelPendingAccept();
        QTRY_COMPARE(listProposals(), (QList{1, 2}));
    }

    void acceptsHighlightedProposalAfterUpdate() {
        findFromFirstSquare();
        engine_->blocksFitting = true;
        fixture_->click(getSquare(3).center(), Qt::RightButton);
        fixture_->hover(getSquare(1).center());
        engine_->blocksFitting = false;
        QCOMPARE(listProposals(), (QList{1, 2}));
        fixture_->click(getSquare(1).center());
        QCOMPARE(getLabeledClass(1), 1);
    }

    void encodesAgainAtNewScale() {
        findFromFirstSquare();
        engine_->objectZoom = 2;
        fixture_->click(getSquare(1).center());
        QCOMPARE(listProposals(), (QList{2, 3, 4}));
        QCOMPARE(engine_->encodeCount.load(), 4);
    }

    void followsClassChanges() {
        findFromFirstSquare();
        fixture_->workspace().session().changeSettings([](ProjectSettings& settings) { settings.retireClass(1, 2); });
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
        fixture_->workspace().session().changeSettings(
            [](ProjectSettings& settings) { settings.renameClass(2, "dust"); });
        waitForIdle();
        fixture_->waitForExposure();
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(getLabeledClass(1), 2);
        QCOMPARE(fixture_->workspace().session().settings().classes.size(), 2U);
    }

    void boundsNumberOfEncodedImages_data() {
        QTest::addColumn<qint64>("featureByteCount");
        QTest::addColumn<int>("maxFeatureCount");
        QTest::newRow("small features") << qint64{1} << 7;
        QTest::newRow("large features") << qint64{ui::FeatureCache::maxByteCount / 3} << 3;
    }

    void boundsNumberOfEncodedImages() {
        QFETCH(qint64, featureByteCount);
        QFETCH(int, maxFeatureCount);
        engine_->featureByteCount = featureByteCount;
        findFromFirstSquare();
        for (int number = 2; number <= imageCount; ++number) {
            showImage(number);
            fixture_->drawBox(getSquare(0));
            QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
            QTRY_VERIFY(*engine_->liveFeatureCount <= maxFeatureCount);
        }
        fixture_->triggerCommand("file.close");
        QTRY_COMPARE(engine_->liveFeatureCount->load(), 0);
    }

    void reportsFailureAndRetriesWhenToggled() {
        engine_->failsEncoding = true;
        fixture_->drawBox(getSquare(0));
        toggleFindSimilar();
        waitForIdle();
        QVERIFY2(getStateText().contains("the <b>encoder</b> failed"), qPrintable(getStateText()));
        engine_->failsEncoding = false;
        toggleFindSimilar();
        toggleFindSimilar();
        QCOMPARE(listProposals(), (QList{1, 2, 3, 4}));
    }

    void classMapFollowsEachStroke() {
        const auto paintSquare = [this](int index, Qt::Key classKey) {
            fixture_->pressKey(classKey);
            fixture_->click(getSquare(index).center());
            waitForIdle();
        };
        const auto getMappedClass = [this](int index) {
            return getPixelLabel(fixture_->document().prediction()->labels, getSquare(index).center()).classId;
        };
        fixture_->pressKey(Qt::Key_L, Qt::ShiftModifier);
        paintSquare(0, Qt::Key_1);
        QVERIFY2(getStateText().contains("two classes"), qPrintable(getStateText()));
        fixture_->pressKey(Qt::Key_0);
        fixture_->drag({{20, 85}, {120, 85}});
        waitForIdle();
        QCOMPARE(getMappedClass(2), 1);
        QCOMPARE(getMappedClass(6), 0);
        paintSquare(6, Qt::Key_2);
        QCOMPARE(getMappedClass(6), 2);

        // Each stroke grows into its region, rather than remaining an object inside another.
        fixture_->waitForExposure();
        fixture_->pressKey(Qt::Key_W);
        QCOMPARE(fixture_->document().objects().size(), 7U);
        QCOMPARE(fixture_->document().objects().findById(1)->region, boxToRegion(getSquare(0)));
        QCOMPARE(fixture_->getPixelLabel({5, 5}).classId, 0);
    }
};

DN_TEST(FindSimilarTest);
#include "find_similar_test.moc"
