#pragma once

#include <QObject>
#include <functional>
#include <memory>

#include "core/domain/model.h"
#include "ui/common/job_runner.h"

namespace dn::ui {

class EncodingCache;

/// loadModel from core/nn, or a test fake. It is injected because the GUI library does not link LibTorch.
using ModelLoader = std::function<std::shared_ptr<const Model>(const ModelOptions&, const Task&)>;

/// Loads models in the background, and holds the active ones with their encoding caches.
class ModelManager : public QObject {
    Q_OBJECT

public:
    explicit ModelManager(ModelLoader loader, QObject* parent = nullptr);

    /// Loads a model, even if it is already loaded. On failure the previous model stays active. `partnerModel` names a
    /// second model for the whole-image map.
    void setModel(const ModelOptions& options, const std::string& partnerModel = {});

    /// Repeats the last setModel() if no model is active or loading.
    void loadModelIfMissing();
    void cancelLoading() { loadJobs_.cancelJobs(); }
    bool isLoading() const { return loadJobs_.isBusy(); }

    /// Loads the weights `file` and makes them the active model, until endPreview() or setModel(). This changes neither
    /// modelOptions() nor isLoading(), so nothing waits for it. If it fails, the active model stays.
    void previewWeights(const std::filesystem::path& file);
    void endPreview();
    bool isLoadingPreview() const { return previewJobs_.isBusy(); }
    bool isPreviewing() const { return previewEncodings_ != nullptr; }

    /// The options of the model that is loading, or else of the active model.
    const ModelOptions& modelOptions() const { return requestedModel_.options; }
    const std::string& partnerModel() const { return requestedModel_.partnerModel; }

    /// The segmentation model and its encodings. Both are null until a model has loaded.
    std::shared_ptr<const Model> model() const;
    std::shared_ptr<EncodingCache> encodings() const { return isPreviewing() ? previewEncodings_ : encodings_; }

    /// Null if the active model has no partner.
    std::shared_ptr<EncodingCache> partnerEncodings() const { return isPreviewing() ? nullptr : partnerEncodings_; }

signals:
    /// A model was requested, or a failed request was reverted.
    void modelOptionsChanged(const dn::ModelOptions& options);
    /// A loaded model has replaced the previous one. Emitted before `loadingFinished`.
    void modelActivated();
    /// Loading has succeeded, failed or been cancelled.
    void loadingFinished();
    /// Previewed weights have become the active model, or have ceased to be. Emitted after `modelActivated`.
    void previewChanged();
    void loadingChanged(bool loading);
    void progressChanged(const QString& activity, qint64 done, qint64 total);
    void noticeReported(const QString& message);
    void failed(const QString& message);

private:
    struct ModelSelection {
        ModelOptions options;
        std::string partnerModel;
    };

    void onLoadingChanged(bool loading);
    void setPreview(std::shared_ptr<EncodingCache> encodings);

    ModelLoader loader_;
    ModelSelection requestedModel_;
    ModelSelection loadedModel_;
    std::shared_ptr<EncodingCache> encodings_;
    std::shared_ptr<EncodingCache> partnerEncodings_;
    std::shared_ptr<EncodingCache> previewEncodings_;
    JobRunner loadJobs_;
    JobRunner previewJobs_;
};

}  // namespace dn::ui
