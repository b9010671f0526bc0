#pragma once

#include <QObject>
#include <optional>

#include "ui/inference/backend.h"
#include "ui/inference/model_manager.h"

namespace dn::ui {

/// Loads the prompt model (SAM) in the background, on the device and in the precision of the segmentation model, but
/// whether or not that model loads.
class PromptModelManager : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t {
        disabled,
        loading,
        ready,
        unavailable,  ///< The weights are missing and cannot be downloaded.
        failed,
    };

    /// With a null `loader`, the state is always `disabled`.
    PromptModelManager(const ModelManager& modelManager, PromptModelLoader loader);

    /// Disabling releases the model. Enabling loads it, also after a failure.
    void setEnabled(bool enabled);

    State state() const { return state_; }
    /// Null unless the state is `ready`.
    const std::shared_ptr<const PromptModel>& model() const { return model_; }
    /// The cause of the states `unavailable` and `failed`.
    const QString& errorMessage() const { return errorMessage_; }

signals:
    void stateChanged();
    void progressChanged(const QString& activity, qint64 done, qint64 total);
    void noticeReported(const QString& message);

private:
    void reloadModel();
    void setState(State state, std::shared_ptr<const PromptModel> model = {}, const QString& errorMessage = {});

    PromptModelLoader loader_;
    bool enabled_ = true;
    std::optional<ModelOptions> options_;  ///< Nullopt until a segmentation model is requested.
    State state_ = State::disabled;
    std::shared_ptr<const PromptModel> model_;
    QString errorMessage_;
    JobRunner loadJobs_;
};

}  // namespace dn::ui
