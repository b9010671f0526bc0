#pragma once

#include <QObject>
#include <QTimer>

#include "ui/common/job_runner.h"
#include "ui/document/suggestion_source.h"

namespace dn::ui {

struct FeatureContext;

/// Decides which prediction the displayed document offers. It passes each displayed image to the segmentation and
/// prompt controllers, and lets the model segment it only if the result would be shown.
class PredictionController : public QObject {
    Q_OBJECT

public:
    explicit PredictionController(const FeatureContext& context);

    SuggestionSource source() const { return source_; }

    /// Also turns the display of predictions on.
    void setSource(SuggestionSource source);

    /// Whether predictions are displayed.
    bool isEnabled() const { return isEnabled_; }

    /// Offers `prediction`, which may be null, for the displayed document. It replaces another one only when no accept
    /// command is pending.
    void publishPrediction(std::shared_ptr<const StoredPrediction> prediction);

signals:
    /// source() or isEnabled() has changed.
    void sourceChanged();

private:
    QString getRejectionReason() const;
    void updateImage();
    void onModelChanged();
    void setVisibleBox(const Box& visibleBox);
    void onSourceChanged();
    void discardUnpublishedPrediction();
    void updateSuggestedClasses();
    bool isOffered(const StoredPrediction& prediction) const;
    void removeUnofferedPrediction();
    void publishSegmentation();

    const FeatureContext& context_;
    SuggestionSource source_ = SuggestionSource::model;
    bool isEnabled_;
    std::weak_ptr<const Labels> publishedLabels_;
    ClassTable suggestedClasses_;  ///< Of the active model; empty unless its predictions are offered.
    /// The latest argument of publishPrediction for the displayed document.
    std::shared_ptr<const StoredPrediction> latestPrediction_;
    QTimer retryTimer_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
