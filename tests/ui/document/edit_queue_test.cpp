#include <QApplication>
#include <QLabel>
#include <QSemaphore>
#include <QSignalSpy>
#include <format>
#include <random>

#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;
using namespace dn::test;

/// A window whose model answers one prompt for each permit.
class GatedPromptFixture : public MainWindowFixture {
public:
    GatedPromptFixture() {
        model().calls().beforeCall = [gate = gate_](std::string_view call) {
            if (call != "prompt") return;
            if (!gate->permits.tryAcquire(1, 60'000)) throw Error("no permit was released for this prompt");
            if (gate->failsNext.exchange(false)) throw Error("simulated model failure");
        };
    }

    ~GatedPromptFixture() { releaseAllPrompts(); }

    void releasePrompts(int count) const { gate_->permits.release(count); }
    void releaseAllPrompts() const { releasePrompts(1000); }
    void failNextPrompt() const { gate_->failsNext = true; }

    /// Drags a box around `object` and presses Enter.
    void acceptBox(const Box& object) const {
        pressKey(Qt::Key_R);
        drag({{object.x0 - 2, object.y0 - 2}, {object.x1 + 2, object.y1 + 2}});
        pressKey(Qt::Key_Return);
    }

    void waitForEmptyQueue() const {
        waitUntil([this] { return workspace().editor().queuedEditCount() == 0; }, "the edit queue");
    }

    void finishEdits() const {
        releaseAllPrompts();
        waitForEmptyQueue();
    }

    /// The stored objects in the order of their ids, as "class@x0,y0,x1,y1".
    QStringList describeObjects(const std::string& name) const {
        QStringList descriptions;
        for (const ObjectInfo& object : listObjects(waitForSavedLabels(name)))
            descriptions << describeObject(object.classId, object.box);
        return descriptions;
    }

    static QString describeObject(int classId, const Box& box) {
        return QString::fromStdString(std::format("{}@{},{},{},{}", classId, box.x0, box.y0, box.x1, box.y1));
    }

    QString getFailureText() const {
        const auto* label = window().findChild<QLabel*>("editFailures");
        return label->isVisible() ? label->text() : QString();
    }

private:
    struct Gate {
        QSemaphore permits;
        std::atomic<bool> failsNext = false;
    };

    std::shared_ptr<Gate> gate_ = std::make_shared<Gate>();
};

class EditQueueTest : public QObject {
    Q_OBJECT

    using Fixture = GatedPromptFixture;

    const QString red_ = Fixture::describeObject(1, fakeRedBox);
    const QString green_ = Fixture::describeObject(2, fakeGreenBox);
    const QString blue_ = Fixture::describeObject(1, fakeBlueBox);

    /// Uses every editing tool. With `waitsForEachEdit` no edit is ever queued behind another.
    static Annotation runRandomEdits(unsigned seed, bool waitsForEachEdit) {
        Fixture fixture;
        fixture.startWithClasses();
        std::mt19937 random(seed);
        const auto pickPixel = [&random] {
            return Point{static_cast<int>(random() % 160), static_cast<int>(random() % 120)};
        };
        constexpr std::array objects{fakeRedBox, fakeGreenBox, fakeBlueBox};
        constexpr std::array classKeys{Qt::Key_0, Qt::Key_1, Qt::Key_1, Qt::Key_2, Qt::Key_2, Qt::Key_X};
        constexpr std::array toolKeys{Qt::Key_B, Qt::Key_E, Qt::Key_P, Qt::Key_L,
                                      Qt::Key_Q, Qt::Key_F, Qt::Key_G, Qt::Key_K};
        for (std::size_t index = 0; index < 27; ++index) {
            if (index % 9 == 0) {
                fixture.acceptBox(objects[index / 9]);
                if (waitsForEachEdit) fixture.releasePrompts(1);
            } else {
                fixture.pressKey(toolKeys[(index + seed) % toolKeys.size()]);
                fixture.drag({pickPixel(), pickPixel(), pickPixel()});
                fixture.pressKey(Qt::Key_Return);
                fixture.pressKey(Qt::Key_Escape);
            }
            if (waitsForEachEdit) fixture.waitForEmptyQueue();
            fixture.pressKey(index % 9 == 8 ? Qt::Key_1 : classKeys[random() % classKeys.size()]);
            if (fixture.workspace().session().currentClass() == 2 && random() % 3 == 0)
                fixture.triggerCommand("class.lock");
        }
        if (!waitsForEachEdit && fixture.document().status() != ImageStatus::untouched)
            throw Error("an edit overtook the first prompt");
        fixture.finishEdits();
        Annotation result = fixture.waitForSavedAnnotation("1.png");

        QUndoStack& history = fixture.document().undoStack();
        history.setIndex(0);
        if (fixture.document().labels() != makeUnpaintedLabels(makeFakeScene().size()))
            throw Error("undo left painted pixels");
        history.setIndex(history.count());
        if (fixture.waitForSavedAnnotation("1.png") != result) throw Error("redo did not restore the labels");
        return result;
    }

private slots:
    void queuesEachPromptWithItsImageAndClass() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.acceptBox(fakeRedBox);
        fixture.pressKey(Qt::Key_2);
        fixture.acceptBox(fakeGreenBox);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        fixture.pressKey(Qt::Key_1);
        fixture.click({70, 90});
        fixture.pressKey(Qt::Key_Return);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("3.png");
        fixture.pressKey(Qt::Key_B);
        fixture.pressKey(Qt::Key_2);
        QCOMPARE(fixture.window().findChild<QLabel*>("queuedEditCount")->text(), "Queued edits: 3");
        fixture.finishEdits();
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, green_}));
        QCOMPARE(fixture.describeObjects("2.png"), QStringList{blue_});
        QCOMPARE(fixture.waitForSavedAnnotation("3.png").status, ImageStatus::untouched);
        QCOMPARE(fixture.getFailureText(), "");
    }

    void keepsADragThatBeginsBeforeEnter() {
        Fixture fixture;
        fixture.startWithClasses();
        ui::Canvas* canvas = &fixture.window().canvas();
        fixture.drag({{5, 5}, {75, 65}});
        QTest::mousePress(canvas, Qt::LeftButton, {}, fixture.mapToCanvas({56, 76}));
        fixture.pressKey(Qt::Key_Return);
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, fixture.mapToCanvas({88, 108}));
        fixture.pressKey(Qt::Key_Return);
        fixture.finishEdits();
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, blue_}));
    }

    void keeps25ObjectsDrawnFasterThanTheModelAnswers() {
        constexpr int imageCount = 5;
        Fixture fixture;
        std::mt19937 random(25);
        std::map<std::string, std::vector<Box>> objectsByImage;
        for (int imageIndex = 1; imageIndex <= imageCount; ++imageIndex) {
            const std::string name = std::format("{}.png", imageIndex);
            Image image({160, 120}, fakeBackground);
            for (int column = 0; column < 5; ++column) {
                const Point corner{6 + 30 * column, 6 + static_cast<int>(random() % 80)};
                const Size size{10 + static_cast<int>(random() % 12), 10 + static_cast<int>(random() % 12)};
                image.paste(Image(size, fakeRed), corner);
                objectsByImage[name].push_back(Box::fromSize(size).translated(corner.x, corner.y));
            }
            writeImage(fixture.imageDirectory() / name, image);
        }
        fixture.startWithClasses();

        std::map<std::string, QStringList> expected;
        for (const auto& [name, boxes] : objectsByImage) {
            fixture.waitForImage(name);
            for (const Box& box : boxes) {
                const int classId = 1 + static_cast<int>(random() % 2);
                fixture.triggerCommand(QString("class.%1").arg(classId));
                fixture.acceptBox(box);
                expected[name] << Fixture::describeObject(classId, box);
                if (random() % 3 == 0) fixture.releasePrompts(1);
            }
            fixture.pressKey(Qt::Key_S);
        }
        QVERIFY(fixture.workspace().editor().queuedEditCount() > 10);
        fixture.finishEdits();
        for (const auto& [name, descriptions] : expected) {
            QCOMPARE(fixture.describeObjects(name), descriptions);
            QCOMPARE(fixture.waitForSavedAnnotation(name).status, ImageStatus::approved);
        }
        QCOMPARE(fixture.workspace().navigator().images().countImages(ImageStatus::approved), imageCount);
    }

    void givesTheSameLabelsAsWaitingForEachEdit_data() {
        QTest::addColumn<unsigned>("seed");
        for (const unsigned seed : {1U, 2U, 3U}) QTest::addRow("seed %u", seed) << seed;
    }

    void givesTheSameLabelsAsWaitingForEachEdit() {
        QFETCH(const unsigned, seed);
        const Annotation expected = runRandomEdits(seed, true);
        QCOMPARE(expected.status, ImageStatus::inProgress);
        QVERIFY(runRandomEdits(seed, false) == expected);
    }

    void undoesAndRedoesQueuedEditsInOrder() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.acceptBox(fakeRedBox);
        fixture.acceptBox(fakeBlueBox);
        fixture.triggerCommand("class.lock");
        fixture.triggerCommand("edit.undo");
        QVERIFY(fixture.workspace().session().settings().locked.empty());
        fixture.triggerCommand("edit.undo");
        fixture.finishEdits();
        QCOMPARE(fixture.describeObjects("1.png"), QStringList{red_});
        fixture.triggerCommand("edit.redo");
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, blue_}));
        fixture.triggerCommand("edit.undo");
        fixture.triggerCommand("edit.undo");
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::untouched);
    }

    void keepsAClassThatAQueuedPromptUses() {
        Fixture fixture;
        fixture.start();
        fixture.typeInNextDialog("cell");
        fixture.pressKey(Qt::Key_N);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        fixture.acceptBox(fakeRedBox);
        fixture.pressKey(Qt::Key_A);
        fixture.waitForImage("1.png");
        fixture.triggerCommand("edit.undo");
        fixture.finishEdits();
        QVERIFY(fixture.workspace().session().settings().findClass(1) != nullptr);
        QCOMPARE(fixture.describeObjects("2.png"), QStringList{red_});
    }

    void keepsTheSelectionAndTheStrokeWhenAMaskArrives() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({100, 70, 140, 110});
        fixture.acceptBox(fakeRedBox);
        fixture.acceptBox(fakeBlueBox);
        fixture.pressKey(Qt::Key_V);
        fixture.click({120, 90});
        fixture.releasePrompts(1);
        QTRY_COMPARE(fixture.workspace().editor().queuedEditCount(), 1);
        fixture.pressKey(Qt::Key_Delete);

        fixture.pressKey(Qt::Key_E);
        QTest::mousePress(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({72, 92}));
        fixture.finishEdits();
        QTest::mouseRelease(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({72, 92}));
        QCOMPARE(fixture.getPixelLabel({120, 90}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({72, 92}), PixelLabel{});
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, blue_}));
    }

    void appliesEverySnapAfterTheToolAndImageChange() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.drawBox(fakeRedBox.translated(3, -3));
        fixture.pressKey(Qt::Key_2);
        fixture.drawBox(fakeGreenBox.translated(-2, 2));
        fixture.pressKey(Qt::Key_G);
        fixture.click({40, 30});
        fixture.click({120, 35});
        fixture.triggerCommand("tool.brush");
        fixture.triggerCommand("image.approve");
        fixture.waitForImage("2.png");
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, green_}));
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::approved);
    }

    void namesTheImageOfAFailedPromptAndSkipsItsApproval_data() {
        QTest::addColumn<bool>("modelThrows");
        QTest::addColumn<QString>("expectedCause");
        QTest::newRow("error") << true << "The prompt failed: simulated model failure";
        QTest::newRow("empty mask") << false << "No object was found.";
    }

    void namesTheImageOfAFailedPromptAndSkipsItsApproval() {
        QFETCH(const bool, modelThrows);
        QFETCH(const QString, expectedCause);
        Fixture fixture;
        fixture.startWithClasses();
        if (modelThrows) fixture.failNextPrompt();
        fixture.acceptBox(modelThrows ? fakeGreenBox : Box{110, 80, 140, 110});
        fixture.acceptBox(fakeRedBox);
        fixture.pressKey(Qt::Key_S);
        fixture.waitForImage("2.png");
        fixture.acceptBox(fakeBlueBox);
        fixture.pressKey(Qt::Key_S);
        const QRect canvasGeometry = fixture.window().canvas().geometry();
        fixture.finishEdits();
        QCOMPARE(fixture.getFailureText(), "1.png: Add object: " + expectedCause +
                                               "\n1.png: Approve: Skipped, because an earlier edit had a problem.");
        QCOMPARE(fixture.describeObjects("1.png"), QStringList{red_});
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::inProgress);
        QCOMPARE(fixture.waitForSavedAnnotation("2.png").status, ImageStatus::approved);
        QCOMPARE(fixture.window().canvas().geometry(), canvasGeometry);
        QVERIFY(QApplication::activeModalWidget() == nullptr);
    }

    void reportsAQueuedMaskThatLiesOnOtherObjects() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.drawBox(fakeRedBox.expanded(-3));
        fixture.pressKey(Qt::Key_2);
        fixture.acceptBox(fakeRedBox);
        fixture.finishEdits();
        QCOMPARE(fixture.getPixelLabel({40, 30}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({11, 30}), (PixelLabel{2, 2}));
        QVERIFY(fixture.getFailureText().startsWith("1.png: Add object: Most of the mask"));
    }

    void keepsPromptsAcrossAChangeOfModelAndReading() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        fixture.acceptBox(fakeRedBox);
        const QSignalSpy modelChanges(&fixture.window().modelManager(), &ui::ModelManager::loadingFinished);
        fixture.window().modelManager().setModel({});
        fixture.acceptBox(fakeBlueBox);
        QTRY_COMPARE(modelChanges.size(), 1);
        const auto oldImage = fixture.document().image();
        fixture.workspace().editor().changeDecodeOptions({TiffPageMode::images});
        QCoreApplication::processEvents();
        fixture.finishEdits();
        QCOMPARE(fixture.describeObjects("1.png"), (QStringList{red_, blue_}));
        QTRY_VERIFY(fixture.workspace().navigator().document() != nullptr && fixture.document().image() != oldImage);
    }

    void appliesQueuedEditsBeforeClosing_data() {
        QTest::addColumn<QString>("command");
        for (const char* command : {"file.close", "file.quit", "file.reload", "file.export"})
            QTest::newRow(command) << command;
    }

    void appliesQueuedEditsBeforeClosing() {
        QFETCH(const QString, command);
        Fixture fixture;
        fixture.startWithClasses();
        fixture.acceptBox(fakeRedBox);
        fixture.pressKey(Qt::Key_S);
        // A timer of the GUI thread releases the prompt, so this would time out if the command blocked that thread.
        fixture.handleNextDialog([&fixture](QDialog&) { fixture.releaseAllPrompts(); });
        fixture.triggerCommand(command);
        const Annotation annotation = Project(fixture.imageDirectory()).readAnnotation("1.png");
        QCOMPARE(annotation.status, ImageStatus::approved);
        QCOMPARE(listObjects(flattenLayers(annotation.layers)).at(0).box, fakeRedBox);
        QCOMPARE(fixture.workspace().session().project() == nullptr, command == "file.close" || command == "file.quit");
    }

    void cancelsACommandWithoutLosingQueuedEdits() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.acceptBox(fakeRedBox);
        for (const char* command : {"train.start", "train.options", "review.predict", "file.import", "file.close"}) {
            const auto dialogName = std::make_shared<QString>();
            fixture.handleNextDialog([dialogName](QDialog& dialog) {
                *dialogName = dialog.objectName();
                dialog.close();
            });
            fixture.triggerCommand(command);
            QCOMPARE(*dialogName, "editBarrier");
            QVERIFY(fixture.window().findChild<QDialog*>() == nullptr);
        }
        QVERIFY(!fixture.workspace().reload());
        QVERIFY(!fixture.workspace().close());
        std::string openError;
        try {
            fixture.workspace().open(fixture.workspace().session().request());
        } catch (const Error& error) {
            openError = error.what();
        }
        QCOMPARE(openError, "Try again when the queued edits are applied (1 left).");
        fixture.finishEdits();
        QCOMPARE(fixture.describeObjects("1.png"), QStringList{red_});
    }

    void staysOpenIfAPromptFailsWhileClosing() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.failNextPrompt();
        fixture.acceptBox(fakeRedBox);
        fixture.handleNextDialog([&fixture](QDialog&) { fixture.releaseAllPrompts(); });
        QVERIFY(!fixture.window().close());
        QVERIFY(fixture.getFailureText().startsWith("1.png"));
    }

    void closesAfterDiscardingQueuedEdits() {
        Fixture fixture;
        fixture.startWithClasses();
        fixture.acceptBox(fakeRedBox);
        fixture.clickInNextDialog("Discard");
        QVERIFY(fixture.window().closeProject());
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::untouched);
    }
};

DN_TEST(EditQueueTest);
#include "edit_queue_test.moc"
