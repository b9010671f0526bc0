#include <QSpinBox>
#include <random>

#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;

class HistoryTest : public QObject {
    Q_OBJECT

    static Annotation getDocumentAnnotation(const MainWindowFixture& fixture) {
        return {fixture.document().status(), fixture.document().layers()};
    }

    static void applyRandomEdit(const MainWindowFixture& fixture, std::mt19937& rng) {
        const auto randomPixel = [&rng] {
            return Point{static_cast<int>(rng() % 170) - 5, static_cast<int>(rng() % 130) - 5};
        };
        constexpr std::array classKeys{Qt::Key_0, Qt::Key_1, Qt::Key_2, Qt::Key_X};
        constexpr std::array toolKeys{Qt::Key_B, Qt::Key_B, Qt::Key_E, Qt::Key_P, Qt::Key_F, Qt::Key_V};
        const Qt::Key toolKey = toolKeys[rng() % toolKeys.size()];
        fixture.pressKey(classKeys[rng() % classKeys.size()]);
        fixture.pressKey(toolKey);
        fixture.drag({randomPixel(), randomPixel(), randomPixel()});
        fixture.pressKey(toolKey == Qt::Key_V ? Qt::Key_Delete : Qt::Key_Return);
        fixture.pressKey(Qt::Key_Escape);
    }

private slots:
    /// The oracle is a full snapshot of every state of each image.
    void undoAndRedoRestoreEveryStateAcrossImages() {
        struct ExpectedHistory {
            std::vector<Annotation> states{{ImageStatus::untouched, makeUnpaintedLayers({160, 120})}};
            std::size_t currentIndex = 0;
        };
        MainWindowFixture fixture;
        fixture.startWithClasses();
        std::map<std::string, ExpectedHistory> histories;
        std::mt19937 rng(7);
        int undoCount = 0;
        for (int step = 0; step < 300; ++step) {
            const unsigned choice = rng() % 10;
            if (choice == 0) {
                const std::string name = std::to_string(1 + rng() % 3) + ".png";
                fixture.workspace().navigator().showImage(name);
                fixture.waitForImage(name);
            }
            ExpectedHistory& history = histories[fixture.document().name()];
            if (choice >= 6) {
                applyRandomEdit(fixture, rng);
                if (getDocumentAnnotation(fixture) != history.states[history.currentIndex]) {
                    history.states.resize(++history.currentIndex);
                    history.states.push_back(getDocumentAnnotation(fixture));
                }
            } else if (choice >= 3) {
                fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
                undoCount += history.currentIndex > 0 ? 1 : 0;
                history.currentIndex -= history.currentIndex > 0 ? 1 : 0;
            } else if (choice >= 1) {
                fixture.pressKey(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
                history.currentIndex = std::min(history.currentIndex + 1, history.states.size() - 1);
            }
            QCOMPARE(getDocumentAnnotation(fixture), history.states[history.currentIndex]);
        }
        QVERIFY(undoCount > 30);
        for (const auto& [name, history] : histories)
            QCOMPARE(fixture.waitForSavedAnnotation(name),
                     history.currentIndex == 0 ? Annotation{} : history.states[history.currentIndex]);
    }

    void editRevokesApprovalAndUndoRestoresIt() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        fixture.pressKey(Qt::Key_S);
        fixture.waitForImage("2.png");
        fixture.pressKey(Qt::Key_A);
        fixture.waitForImage("1.png");
        fixture.drawBox({50, 50, 80, 80});
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::inProgress);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::approved);
        QCOMPARE(fixture.workspace().navigator().images().countImages(ImageStatus::approved), 1);
    }
};

DN_TEST(HistoryTest);
#include "history_test.moc"
