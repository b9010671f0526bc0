#pragma once

#include <QScrollArea>
#include <string>

#include "ui/document/workspace.h"
#include "ui/inference/backend.h"
#include "ui/inference/segmentation_controller.h"

class QLabel;
class QMenu;

namespace dn::ui {

class OptionForm;

/// The controls for the model and the segmentation options. It loads the open project's model, and stores the user's
/// model selection in the project. The other options are stored in QSettings.
class MethodPanel : public QScrollArea {
    Q_OBJECT

public:
    MethodPanel(Workspace& workspace, ModelManager& modelManager, SegmentationController& segmentation,
                const Backend& backend);

    /// Displays an inference error until the next segmentation starts.
    void showError(const QString& reason);

signals:
    /// The panel displays an error and should be raised.
    void needsAttention();

private:
    void buildForms(const Backend& backend);
    QMenu* buildFileMenu(const Backend& backend);
    QMenu* buildPresetMenu();
    void populateChoices(const Backend& backend);
    void loadProjectModel();
    void onOptionEdited(const QString& option);
    void setPathOption(const QString& option, std::string& variable, const QString& value);
    void loadSelectedModel();
    void onModelChanged();
    void updateForms();

    Workspace& workspace_;
    ModelManager& modelManager_;
    SegmentationController& segmentationController_;
    ModelOptions modelOptions_;
    std::string partnerModel_;
    std::optional<std::string> projectModel_;  ///< The project's model at the last loadProjectModel().
    std::string pendingModel_;                 ///< The user's selection, until it has loaded.
    SegmentOptions segmentOptions_;
    OptionForm* mainForm_ = nullptr;
    OptionForm* advancedForm_ = nullptr;
    QLabel* summaryLabel_;
    QLabel* errorLabel_;
    JobRunner listJobs_;
};

}  // namespace dn::ui
