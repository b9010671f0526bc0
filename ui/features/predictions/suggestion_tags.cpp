#include <QCoreApplication>
#include <QPainter>

#include "core/image/bilinear.h"
#include "core/image/objects.h"
#include "core/image/resample.h"
#include "ui/canvas/markers.h"
#include "ui/document/label_edits.h"
#include "ui/document/suggestion_source.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

struct SuggestionTags {
    Q_DECLARE_TR_FUNCTIONS(SuggestionTags)
};

using PredictionTagList = std::vector<std::pair<PointF, QString>>;

/// Returns a position and caption for each visible predicted class. Slivers are the thin remainders of a prediction
/// around the user's own labels.
PredictionTagList computePredictionTags(const StoredPrediction& prediction, const LabelMap& downsampledLabels,
                                        const ProjectSettings& settings, bool includeSlivers) {
    constexpr float minInteriorDistance = 3;
    const LabelMap& fullPrediction = prediction.labels.classes;
    const LabelMap predicted = resampleIds(fullPrediction, fullPrediction.bounds(), downsampledLabels.size());
    const ClassLookupTable<bool> isPresent = findPresentIds(predicted);
    const ClassLookupTable<bool> isUnpainted = findUnpaintedIds(settings);
    PredictionTagList tags;
    for (const ClassInfo& info : prediction.classes) {
        if (!isPresent[info.id] || !isModelClassVisible(settings, info)) continue;
        Mask visibleMask(downsampledLabels.size());
        std::ranges::transform(
            predicted.pixels(), downsampledLabels.pixels(), visibleMask.pixels().begin(),
            [&](ClassId id, ClassId labelId) { return id == info.id && isUnpainted[labelId] ? 1 : 0; });
        float interiorDistance = 0;
        const auto innermostPoint = findInnermostPoint(visibleMask, &interiorDistance);
        if (!innermostPoint || (interiorDistance < minInteriorDistance && !includeSlivers)) continue;
        tags.emplace_back(PointF{(innermostPoint->x + 0.5) * fullPrediction.width() / downsampledLabels.width(),
                                 (innermostPoint->y + 0.5) * fullPrediction.height() / downsampledLabels.height()},
                          SuggestionTags::tr("%1?").arg(QString::fromStdString(info.name)));
    }
    return tags;
}

/// Draws the name of each predicted class inside its overlay region, until the region is accepted or painted over.
class SuggestionTagLayer : public Layer {
public:
    explicit SuggestionTagLayer(const FeatureContext& context)
        : Layer(&context.rootWidget), context_(context), workspace_(context.workspace) {
        connect(&workspace_.navigator(), &ImageNavigator::documentChanged, this, [this] { setTags({}); });
        for (const auto signal :
             {&ImageNavigator::documentChanged, &ImageNavigator::predictionChanged, &ImageNavigator::revisionChanged}) {
            connect(&workspace_.navigator(), signal, this, &SuggestionTagLayer::updateTags);
        }
        connect(&workspace_.session(), &ProjectSession::settingsChanged, this, &SuggestionTagLayer::updateTags);
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (!context_.suggestionLayer.isVisible() || context_.maskStyle.hidden()) return;
        for (const auto& [position, caption] : tags_) {
            QRect rect = computeTagRect(painter, {}, caption);
            rect.moveCenter(view.mapToWidget(position).toPoint() - QPoint(0, rect.height()));
            drawTag(painter, rect, caption, false);
        }
    }

private:
    void updateTags() {
        constexpr std::int64_t maxSampledPixels = 65'536;
        jobRunner_.cancelJobs();
        const Document* document = workspace_.navigator().document();
        if (document == nullptr || !document->prediction() || document->status() == ImageStatus::approved)
            return setTags({});
        // Similar objects have the project's own class colors, and a tag would cover a small one.
        if (getSuggestionSource(*document->prediction()) == SuggestionSource::similarObjects) return setTags({});
        const LabelMap& userLabels = document->labels().classes;
        LabelMap downsampledLabels =
            resampleIds(userLabels, userLabels.bounds(), shrinkToArea(userLabels.size(), maxSampledPixels));
        for (const Box& box : document->approvedBoxes()) {
            const Box cells = Grid(userLabels.bounds(), downsampledLabels.size()).mapToCells(box);
            if (!cells.empty()) downsampledLabels.paste(LabelMap(cells.size(), ignoreId), {cells.x0, cells.y0});
        }
        jobRunner_.enqueueJob(
            [this, downsampledLabels = std::move(downsampledLabels), prediction = document->prediction(),
             settings = workspace_.session().settings(), includeSlivers = !isLabeled(document->status())](const Task&) {
                return [this, tags = computePredictionTags(*prediction, downsampledLabels, settings, includeSlivers)] {
                    setTags(tags);
                };
            },
            [this](const QString& reason) { emit workspace_.statusMessage(reason); });
    }

    void setTags(PredictionTagList tags) {
        if (tags == tags_) return;
        tags_ = std::move(tags);
        emit changed();
    }

    const FeatureContext& context_;
    Workspace& workspace_;
    PredictionTagList tags_;
    JobRunner jobRunner_;
};

}  // namespace

void addSuggestionTags(const FeatureContext& context) {
    context.canvas.addLayer(new SuggestionTagLayer(context), Layer::predictionLevel);
}

}  // namespace dn::ui
