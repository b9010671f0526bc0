#pragma once

#include <QEventLoop>
#include <QLineEdit>
#include <QMap>
#include <QMenu>
#include <QStringList>
#include <random>

#include "tests/stress/window/input_simulator.h"
#include "tests/ui/main_window_fixture.h"

namespace dn::test {

/// Drives a window with random input (monkey testing). It discovers commands and controls by traversing the widget
/// tree, so new ones are covered automatically, and it responds to any dialog that opens. The seed determines its
/// choices, but not when background jobs finish.
class MonkeyTester {
public:
    /// Commands whose id starts with one of `excludedPrefixes` are never run.
    MonkeyTester(const MainWindowFixture& fixture, unsigned seed, QStringList excludedPrefixes);

    /// Performs `actionCount` random actions. Returns with no dialog open and no mouse button pressed.
    void performActions(int actionCount);

    /// Number of actions performed, by kind.
    const QMap<QString, int>& actionCounts() const { return actionCounts_; }

    /// Returns the ids of the commands that were not excluded but never triggered.
    QStringList listUntriggeredCommands() const;

private:
    void scheduleStep();
    void performStep();
    void actInWindow();
    void actInDialog(QDialog& dialog);
    void actInPopup(QWidget& popup);
    QWidget* pickPopupOrDialog();

    void performCanvasGesture();
    // In monkey_object_edits.cpp.
    void editRandomObject();
    void performObjectEdit(const ObjectRecord& object);
    void dragVertexHandle(const ObjectRecord& object);
    void dragOnCanvas(QPoint start);

    void runLeastTriedCommand();
    void runRandomCommand(const QStringList& ids);
    void runCommand(QAction& action);
    void operateRandomControl(QWidget& root);
    void typeRandomText(QLineEdit& field);
    void waitForInference();

    bool canRun(const QAction* action) const;
    QPoint pickCanvasPosition();
    void recordAction(const QString& kind, const QString& detail = {});

    int randomIndex(qsizetype count) { return static_cast<int>(rng_() % count); }
    bool drawWithProbability(int percent) { return randomIndex(100) < percent; }
    template <class T>
    T pickRandom(const QList<T>& choices) {
        return choices[randomIndex(choices.size())];
    }

    const MainWindowFixture& fixture_;
    ui::MainWindow& window_;
    QStringList excludedPrefixes_;
    std::mt19937 rng_;
    InputSimulator input_;
    QMap<QString, int> actionCounts_;
    QMap<QString, int> attemptCounts_;  ///< Keyed by command id.
    QSet<QString> triggeredCommands_;
    int objectEditCount_ = 0;
    int remainingActions_ = 0;
    int activeLoopLevel_ = -1;  ///< Event loop nesting level of the running step, or -1.
    QEventLoop loop_;
};

}  // namespace dn::test
