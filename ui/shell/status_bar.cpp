#include <QLabel>
#include <QStatusBar>
#include <QTimer>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

constexpr int statusMessageTimeoutMs = 4000;

QLabel* makeStatusBarLabel(const char* objectName) {
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setContentsMargins(6, 0, 6, 0);
    return label;
}

void addHintLabel(MainWindow& window) {
    QLabel* hintLabel = makeStatusBarLabel("hint");
    hintLabel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    window.statusBar()->insertWidget(0, hintLabel, 1);
    const QAction* showPredictionAction = window.actionRegistry().findAction("view.prediction");
    const auto updateLabel = [&window, hintLabel, showPredictionAction] {
        QString text = window.toolManager().activeTool().hint();
        if (!showPredictionAction->isChecked()) {
            text.prepend(MainWindow::tr("Predictions are hidden: %1 shows them.")
                             .arg(window.actionRegistry().getShortcutText("view.prediction")) +
                         "  ");
        }
        hintLabel->setText(window.workspace().navigator().document() != nullptr ? text : QString());
        hintLabel->setToolTip(escapeToolTip(hintLabel->text()));
    };
    QObject::connect(showPredictionAction, &QAction::toggled, hintLabel, updateLabel);
    QObject::connect(&window.toolManager(), &ToolManager::hintChanged, hintLabel, updateLabel);
    QObject::connect(&window.actionRegistry(), &ActionRegistry::shortcutsChanged, hintLabel, updateLabel);
    QObject::connect(&window.workspace().navigator(), &ImageNavigator::documentChanged, hintLabel, updateLabel);
    QObject::connect(&window.workspace(), &Workspace::statusMessage, hintLabel,
                     [&window](const QString& text) { window.statusBar()->showMessage(text, statusMessageTimeoutMs); });
}

void addViewInfoLabel(MainWindow& window) {
    QLabel* infoLabel = makeStatusBarLabel("viewFacts");
    infoLabel->setProperty("role", "quiet");
    window.statusBar()->addPermanentWidget(infoLabel);
    const Canvas& canvas = window.canvas();
    const auto updateLabel = [&canvas, infoLabel] {
        const Size size = canvas.image() ? canvas.image()->image()->size() : Size{};
        const QString text =
            MainWindow::tr("%1 × %2   %3%").arg(size.width).arg(size.height).arg(qRound(canvas.viewport().scale * 100));
        infoLabel->setText(canvas.image() ? text : QString());
    };
    QObject::connect(&canvas, &Canvas::viewChanged, infoLabel, updateLabel);
    QObject::connect(&canvas, &Canvas::imageChanged, infoLabel, updateLabel);
}

void addSaveStateLabel(MainWindow& window) {
    QLabel* stateLabel = makeStatusBarLabel("saveState");
    window.statusBar()->addPermanentWidget(stateLabel);
    stateLabel->setMinimumWidth(stateLabel->fontMetrics().horizontalAdvance(MainWindow::tr("Not saved")) + 16);
    const AutoSaver& saver = window.workspace().session().autoSaver();
    const auto updateLabel = [&window, &saver, stateLabel] {
        const bool failed = !saver.lastError().isEmpty();
        const bool isSaved = saver.isFullySaved() && window.workspace().editor().queuedEditCount() == 0;
        const QString progressText = isSaved ? MainWindow::tr("Saved") : MainWindow::tr("Saving…");
        stateLabel->setText(failed ? MainWindow::tr("Not saved") : saver.wasUsed() ? progressText : QString());
        QPalette labelPalette;
        if (failed) labelPalette.setColor(QPalette::WindowText, getErrorColor());
        stateLabel->setPalette(labelPalette);
    };
    QObject::connect(&saver, &AutoSaver::stateChanged, stateLabel, updateLabel);
    QObject::connect(&window.workspace(), &Workspace::projectChanged, stateLabel, updateLabel);
    QObject::connect(&window.workspace().editor(), &EditController::editQueueChanged, stateLabel, updateLabel);
}

}  // namespace

void addStatusLine(MainWindow& window) {
    window.statusBar()->setSizeGripEnabled(false);
    addHintLabel(window);
    addViewInfoLabel(window);
    addSaveStateLabel(window);
}

}  // namespace dn::ui
