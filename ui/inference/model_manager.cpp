#include "ui/inference/model_manager.h"

#include <utility>

#include "core/domain/translation.h"
#include "core/inference/pipeline.h"
#include "ui/common/async_release.h"
#include "ui/inference/encoding_cache.h"

namespace dn::ui {

ModelManager::ModelManager(ModelLoader loader, QObject* parent) : QObject(parent), loader_(std::move(loader)) {
    connect(&loadJobs_, &JobRunner::busyChanged, this, &ModelManager::onLoadingChanged);
    connect(&loadJobs_, &JobRunner::progressChanged, this, &ModelManager::progressChanged);
    connect(&loadJobs_, &JobRunner::noticeReported, this, &ModelManager::noticeReported);
    connect(&loadJobs_, &JobRunner::failed, this, &ModelManager::failed);
    connect(&previewJobs_, &JobRunner::failed, this, &ModelManager::noticeReported);
}

void ModelManager::setModel(const ModelOptions& options, const std::string& partnerModel) {
    requestedModel_ = {options, partnerModel};
    previewJobs_.cancelJobs();
    loadJobs_.replaceJobs([this, load = loader_, selection = requestedModel_](const JobContext& job) {
        job.task.reportProgress(i18n::tr("Loading the model"), 0, 0);
        const auto primaryCache = makeSharedWithAsyncRelease<EncodingCache>(load(selection.options, job.task));
        std::shared_ptr<EncodingCache> partnerCache;
        if (!selection.partnerModel.empty()) {
            partnerCache = makeSharedWithAsyncRelease<EncodingCache>(
                load({selection.partnerModel, selection.options.device, selection.options.precision}, job.task));
            validateEnsemblePartner(primaryCache->model()->info(), partnerCache->model()->info());
        }
        job.postResult([=, this] {
            loadedModel_ = selection;
            encodings_ = primaryCache;
            partnerEncodings_ = partnerCache;
            previewEncodings_.reset();
            emit modelActivated();
        });
    });
    emit modelOptionsChanged(requestedModel_.options);
}

void ModelManager::previewWeights(const std::filesystem::path& file) {
    ModelOptions options = modelOptions();
    options.model = file.string();
    previewJobs_.replaceJobs([this, load = loader_, options](const JobContext& job) {
        job.postResult(
            [this, cache = makeSharedWithAsyncRelease<EncodingCache>(load(options, job.task))] { setPreview(cache); });
    });
}

void ModelManager::endPreview() {
    previewJobs_.cancelJobs();
    if (isPreviewing()) setPreview(nullptr);
}

void ModelManager::setPreview(std::shared_ptr<EncodingCache> encodings) {
    previewEncodings_ = std::move(encodings);
    emit modelActivated();
    emit previewChanged();
}

void ModelManager::loadModelIfMissing() {
    if (!encodings() && !isLoading()) setModel(requestedModel_.options, requestedModel_.partnerModel);
}

std::shared_ptr<const Model> ModelManager::model() const { return encodings() ? encodings()->model() : nullptr; }

void ModelManager::onLoadingChanged(bool loading) {
    emit loadingChanged(loading);
    if (loading) return;
    endPreview();
    if (encodings_) requestedModel_ = loadedModel_;
    emit modelOptionsChanged(requestedModel_.options);
    emit loadingFinished();
}

}  // namespace dn::ui
