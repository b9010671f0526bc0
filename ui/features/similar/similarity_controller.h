#pragma once

#include <QObject>

#include "core/domain/model.h"
#include "ui/document/suggestion_source.h"
#include "ui/features/similar/example_search.h"
#include "ui/features/similar/example_tracker.h"
#include "ui/features/similar/feature_cache.h"

namespace dn::ui {

struct FeatureContext;
class PredictionController;

/// While the suggestion source is similar objects or scribbles, keeps the displayed image's prediction up to date with
/// the project's labels. Each step runs in the background: loading the model, selecting the scale, computing features,
/// fitting and searching, and drawing the result.
class SimilarityController : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t {
        inactive,
        loading,
        noExamples,
        approvedImage,
        encoding,
        searching,
        ready,
        failed
    };

    SimilarityController(const FeatureContext& context, PredictionController& predictions);

    State state() const { return state_; }

    /// The cause, in the state `failed`.
    const QString& errorMessage() const { return errorMessage_; }

    /// The number of similar objects that reach the threshold, in the state `ready`.
    int objectCount() const { return objectCount_; }

    /// Whether no step is running, for any image.
    bool isIdle() const;

    void setThreshold(float threshold);

signals:
    void stateChanged();
    /// Of the step that the current state waits for, if it has several parts.
    void progressChanged(qint64 done, qint64 total);

private:
    void onSourceChanged();
    void onDocumentChanged();
    void cancelSearch();
    void loadModel();
    void advance();
    void selectScale();
    std::vector<FeatureCache::Target> listFeatureTargets() const;
    void startSearch(const Document& document);
    void renderResult();
    void withdrawResult(State state);
    void fail(const QString& message);
    void setState(State state);

    const FeatureContext& context_;
    PredictionController& predictions_;
    State state_ = State::inactive;
    QString errorMessage_;
    int objectCount_ = 0;
    float threshold_ = defaultSimilarityThreshold;

    std::shared_ptr<const SimilarityModel> model_;
    ModelOptions modelOptions_;    ///< Those of `model_`.
    DecodeOptions decodeOptions_;  ///< Those of the images in `featureCache_`.
    std::weak_ptr<const Image> nextImage_;
    std::optional<FeatureScale> scale_;
    // What `scale_` was selected for.
    SuggestionSource scaleSource_ = SuggestionSource::model;
    ExampleList scaleExamples_;

    FittedExamples fitted_;
    std::vector<EncodedExamples> searchInputs_;  ///< Of the latest search: the example images, then the searched one.
    std::shared_ptr<const SearchResult> result_;

    ExampleTracker tracker_;
    FeatureCache featureCache_;
    JobRunner loadJobs_;
    JobRunner searchJobs_;
    JobRunner renderJobs_;
};

}  // namespace dn::ui
