#include <QCoreApplication>
#include <QLabel>
#include <QSettings>

#include "ui/common/formatting.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

/// A status bar label that says why SAM does not answer prompts. It is hidden while SAM is ready or disabled.
class PromptModelStatus : public QLabel {
    Q_DECLARE_TR_FUNCTIONS(PromptModelStatus)

public:
    explicit PromptModelStatus(const PromptModelManager& manager) : manager_(manager) {
        setObjectName("promptModelStatus");
        setTextFormat(Qt::PlainText);
        setContentsMargins(6, 0, 6, 0);
        connect(&manager, &PromptModelManager::stateChanged, this, &PromptModelStatus::showState);
        connect(&manager, &PromptModelManager::progressChanged, this, &PromptModelStatus::showProgress);
        hide();
    }

private:
    void showState() {
        using enum PromptModelManager::State;
        const PromptModelManager::State state = manager_.state();
        if (state == loading) showStatus(tr("Loading SAM…"), {});
        if (state == unavailable) showStatus(tr("SAM could not be downloaded"), manager_.errorMessage());
        if (state == failed) showStatus(tr("SAM could not be loaded"), manager_.errorMessage());
        setVisible(state != ready && state != disabled);
    }

    void showProgress(const QString& activity, qint64 done, qint64 total) {
        showStatus(total > 0 ? tr("Loading SAM… %1%").arg(100 * done / total) : tr("Loading SAM…"), activity);
    }

    void showStatus(const QString& text, const QString& details) {
        setText(text);
        const QString consequence = tr("Prompts use the segmentation model's decoder instead.");
        setToolTip(escapeToolTip(details.isEmpty() ? consequence : details + u'\n' + consequence));
    }

    const PromptModelManager& manager_;
};

}  // namespace

/// Adds the choice between SAM and the segmentation model's decoder, and SAM's status.
void addPromptModelControls(const FeatureContext& context) {
    if (!context.backend.loadPromptModel) return;
    PromptModelManager& manager = context.promptController.promptModelManager();
    context.host.addStatusWidget(new PromptModelStatus(manager));
    const bool isEnabled = QSettings().value("prompt/useSam", true).toBool();
    manager.setEnabled(isEnabled);
    context.actionRegistry.addToggleAction(
        Menu::model, {"prompt.useSam", PromptModelStatus::tr("Use SAM for Prompts"), {}, {}, Requirement::none},
        isEnabled, [&manager](bool enabled) {
            QSettings().setValue("prompt/useSam", enabled);
            manager.setEnabled(enabled);
        });
}

}  // namespace dn::ui
