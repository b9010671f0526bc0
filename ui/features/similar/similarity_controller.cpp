#include "ui/features/similar/similarity_controller.h"

#include "core/io/image_file.h"
#include "ui/common/async_release.h"
#include "ui/features/predictions/prediction_controller.h"
#include "ui/inference/model_manager.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

FeatureCache::Target makeFeatureTarget(Workspace& workspace, const std::string& name, Size labeledSize) {
    const Document* document = workspace.navigator().findDocument(name);
    if (document != nullptr && document->isLoaded()) return {name, [image = document->image()] { return image; }};
    return {name, [file = workspace.session().project()->imageFile(name),
                   decodeOptions = workspace.session().decodeOptions(), labeledSize] {
                auto image = std::make_shared<const Image>(readImage(file, decodeOptions));
                requireLabeledSize(file, image->size(), labeledSize);
                return image;
            }};
}

}  // namespace

SimilarityController::SimilarityController(const FeatureContext& context, PredictionController& predictions)
    : QObject(&context.rootWidget), context_(context), predictions_(predictions), tracker_(context.workspace) {
    const Workspace* workspace = &context.workspace;
    connect(&predictions, &PredictionController::sourceChanged, this, &SimilarityController::onSourceChanged);
    connect(workspace, &Workspace::projectChanged, this, [this] {
        featureCache_.clear();
        scale_.reset();
    });
    connect(&workspace->navigator(), &ImageNavigator::documentChanged, this, &SimilarityController::onDocumentChanged);
    connect(&workspace->navigator(), &ImageNavigator::nextImageReady, this, [this](const auto& image) {
        nextImage_ = image;
        advance();
    });
    connect(&workspace->session(), &ProjectSession::settingsChanged, this, &SimilarityController::renderResult);
    connect(&tracker_, &ExampleTracker::changed, this, &SimilarityController::advance);
    connect(&featureCache_, &FeatureCache::entryAdded, this, &SimilarityController::advance);
    connect(&featureCache_, &FeatureCache::failed, workspace, &Workspace::statusMessage);
    const auto forwardProgress = [this](State state) {
        return [this, state](const QString& /*activity*/, qint64 done, qint64 total) {
            if (state_ == state && total > 0) emit progressChanged(done, total);
        };
    };
    connect(&loadJobs_, &JobRunner::progressChanged, this, forwardProgress(State::loading));
    connect(&featureCache_, &FeatureCache::progressChanged, this, forwardProgress(State::encoding));
    connect(&searchJobs_, &JobRunner::progressChanged, this, forwardProgress(State::searching));
    for (const JobRunner* runner : {&loadJobs_, &searchJobs_, &renderJobs_}) {
        connect(runner, &JobRunner::failed, this, &SimilarityController::fail);
        connect(runner, &JobRunner::noticeReported, workspace, &Workspace::statusMessage);
    }
}

bool SimilarityController::isIdle() const {
    return !tracker_.isBusy() && !featureCache_.isBusy() && !loadJobs_.isBusy() && !searchJobs_.isBusy() &&
           !renderJobs_.isBusy();
}

void SimilarityController::setThreshold(float threshold) {
    threshold_ = threshold;
    renderResult();
}

void SimilarityController::onSourceChanged() {
    const SuggestionSource source = predictions_.isEnabled() ? predictions_.source() : SuggestionSource::model;
    cancelSearch();
    featureCache_.cancel();
    scaleExamples_.clear();
    fitted_ = {};
    if (source == SuggestionSource::model) {
        loadJobs_.cancelJobs();
        tracker_.setKind(std::nullopt);
        return setState(State::inactive);
    }
    if (std::exchange(scaleSource_, source) != source) scale_.reset();
    tracker_.setKind(source == SuggestionSource::similarObjects ? ExampleKind::objects : ExampleKind::scribbles);
    loadModel();
    setState(model_ ? State::searching : State::loading);
}

void SimilarityController::onDocumentChanged() {
    cancelSearch();
    const DecodeOptions decodeOptions = context_.workspace.session().decodeOptions();
    if (std::exchange(decodeOptions_, decodeOptions) != decodeOptions) {
        featureCache_.clear();
        fitted_ = {};
    }
    if (tracker_.kind() && model_) setState(State::searching);
}

void SimilarityController::cancelSearch() {
    searchJobs_.cancelJobs();
    renderJobs_.cancelJobs();
    searchInputs_.clear();
    result_.reset();
}

void SimilarityController::loadModel() {
    ModelOptions options = context_.modelManager.modelOptions();
    options.model = defaultModelName;
    if (std::exchange(modelOptions_, options) == options && model_) return;
    model_.reset();
    loadJobs_.replaceJobs([this, options, load = context_.backend.loadSimilarityModel](const JobContext& job) {
        job.postResult([this, model = load(options, job.task)] {
            model_ = model;
            advance();
        });
    });
}

/// Starts the first step whose result is missing or outdated.
void SimilarityController::advance() {
    const Document* document = context_.workspace.navigator().document();
    const auto kind = tracker_.kind();
    if (!kind || !model_ || tracker_.isBusy() || document == nullptr || !tracker_.currentExamples()) return;
    const bool hasExamples = hasEnoughExamples(tracker_.examples(), *kind);
    if (*kind == ExampleKind::scribbles) {
        // The features are computed while the first strokes are drawn.
        if (!scale_) scale_ = model_->selectScribbleScale(document->size());
    } else if (hasExamples && scaleExamples_ != tracker_.examples()) {
        return selectScale();
    }
    if (scale_) featureCache_.setTargets(model_, *scale_, listFeatureTargets());
    if (!hasExamples) {
        fitted_ = {};
        return withdrawResult(State::noExamples);
    }
    if (document->status() == ImageStatus::approved) return withdrawResult(State::approvedImage);
    startSearch(*document);
}

void SimilarityController::selectScale() {
    searchInputs_.clear();
    setState(State::searching);
    searchJobs_.replaceJobs(
        [this, model = model_, examples = tracker_.examples(), oldScale = scale_](const JobContext& job) {
            std::vector<ClassMask> objects;
            for (const auto& image : examples) objects.append_range(image->image.labels);
            job.postResult([this, examples, scale = model->selectObjectScale(objects, oldScale)] {
                if (std::exchange(scale_, scale) != scale) fitted_ = {};
                scaleExamples_ = examples;
                advance();
            });
        });
}

/// Returns the displayed image, the example images and the next image.
std::vector<FeatureCache::Target> SimilarityController::listFeatureTargets() const {
    ImageNavigator& navigator = context_.workspace.navigator();
    std::vector<FeatureCache::Target> targets;
    const auto addImage = [&](const std::string& name, Size size) {
        if (!std::ranges::contains(targets, name, &FeatureCache::Target::name))
            targets.push_back(makeFeatureTarget(context_.workspace, name, size));
    };
    const auto addDocument = [&](const Document& document) {
        if (document.status() != ImageStatus::approved) addImage(document.name(), document.size());
    };
    addDocument(*navigator.document());
    ExampleList examples = tracker_.examples();
    std::ranges::stable_partition(examples, [](const auto& image) { return !image->classIds.empty(); });
    for (const auto& image : examples) addImage(image->name, image->size);
    const int currentRow = navigator.images().findRow(navigator.document()->name());
    for (const int row : {currentRow + 1, currentRow - 1}) {
        if (row < 0 || row >= navigator.images().rowCount()) continue;
        const Document* neighbor = navigator.findDocument(navigator.images().getName(row));
        if (neighbor != nullptr && neighbor->isLoaded() && neighbor->image() == nextImage_.lock())
            addDocument(*neighbor);
    }
    return targets;
}

/// Searches with the examples whose features are ready; each further image then causes another search.
void SimilarityController::startSearch(const Document& document) {
    const auto [features, errorMessage] = featureCache_.findEntry(document.name());
    if (!errorMessage.isEmpty()) return fail(errorMessage);
    ExampleList readyExamples;
    std::vector<EncodedExamples> inputs;
    for (const auto& examples : tracker_.examples()) {
        const auto exampleFeatures = featureCache_.findEntry(examples->name).features;
        if (!exampleFeatures) continue;
        readyExamples.push_back(examples);
        inputs.push_back({examples, exampleFeatures});
    }
    const ExampleKind kind = *tracker_.kind();
    if (!features || !hasEnoughExamples(readyExamples, kind))
        return featureCache_.isBusy() ? setState(State::encoding) : withdrawResult(State::noExamples);
    inputs.push_back({tracker_.currentExamples(), features});
    if (std::exchange(searchInputs_, inputs) == inputs) return;
    setState(State::searching);
    searchJobs_.replaceJobs([this, model = model_, kind, inputs, previous = fitted_](const JobContext& job) {
        const FittedExamples fitted = fitExamples(*model, kind, {inputs.begin(), inputs.end() - 1}, previous, job.task);
        job.postResult([this, fitted] { fitted_ = fitted; });
        job.postResult(
            [this, result = makeSharedWithAsyncRelease<SearchResult>(searchImage(fitted, inputs.back(), job.task))] {
                result_ = result;
                state_ = State::ready;
                renderResult();
            });
    });
}

void SimilarityController::renderResult() {
    if (!result_) return;
    renderJobs_.replaceJobsKeepingResults(
        [this, result = result_, threshold = threshold_, classes = context_.workspace.session().settings().classes,
         displayed = context_.workspace.navigator().document()->prediction()](const JobContext& job) {
            RenderedResult rendered = renderSearchResult(*result, threshold, classes);
            // An equal prediction is not replaced, since the user would have to see it again before accepting it.
            const bool isUnchanged =
                displayed && displayed->classes == classes && displayed->labels == rendered.prediction.labels;
            job.postResult([this, objectCount = rendered.objectCount,
                            prediction = isUnchanged ? displayed
                                                     : makeSharedWithAsyncRelease<const StoredPrediction>(
                                                           std::move(rendered.prediction))] {
                objectCount_ = objectCount;
                predictions_.publishPrediction(prediction);
                emit stateChanged();
            });
        });
}

void SimilarityController::withdrawResult(State state) {
    cancelSearch();
    predictions_.publishPrediction(nullptr);
    setState(state);
}

void SimilarityController::fail(const QString& message) {
    errorMessage_ = message;
    withdrawResult(State::failed);
}

void SimilarityController::setState(State state) {
    state_ = state;
    emit stateChanged();
}

}  // namespace dn::ui
