#include "core/inference/zoom/zoom_search.h"

#include <ranges>

#include "core/domain/parallel.h"
#include "core/domain/translation.h"
#include "core/image/bilinear.h"
#include "core/image/objects.h"
#include "core/image/resample.h"
#include "core/inference/object_stitcher.h"
#include "core/inference/probabilities.h"
#include "core/inference/zoom/zoom_candidates.h"

namespace dn {
namespace {

// Small probe views locate objects, and larger views centered on them segment them. Separate views are both cheaper
// and much more accurate than one mosaic, in which attention mixes the cells.
constexpr int probeViewSide = 140;
constexpr int probeCount = 20;
constexpr int objectViewSide = 196;
constexpr int objectViewCount = 12;
constexpr int maxRoundSize = 8;  // The rest of the views can then follow up on truncated objects.
constexpr double minMatchIou = 0.4;

/// A connected component of one class in a zoomed view, or a proposal that has none, with the class ignoreId.
struct Detection {
    ObjectSeed seed;        ///< In image coordinates, with the objectness of its best proposal.
    Box extent;             ///< The union of the component's box and that proposal.
    double confidence = 0;  ///< The mean probability of its class, before the CRF.
    bool isTruncated = false;

    bool isAcceptable() const { return !isTruncated && confidence >= 0.85 && seed.objectness >= 0.65F; }
};

struct ZoomedView {
    Box window;
    std::optional<Pipeline> pipeline;  ///< On the resampled window, as an image of its own.
    std::vector<Detection> detections;
};

/// Returns the component `object` of `labels` in the view's coordinates.
Detection describeComponent(const ObjectInfo& object, const Labels& labels, const ScoreMap& probabilities, int channel,
                            std::span<const Proposal> proposals) {
    Detection detection{{object.box, Mask(object.box.size()), object.classId, 0}, object.box};
    for (int y = object.box.y0; y < object.box.y1; ++y) {
        for (int x = object.box.x0; x < object.box.x1; ++x) {
            if (labels.objects.at(x, y) != object.id) continue;
            detection.seed.mask.at(x - object.box.x0, y - object.box.y0) = 1;
            detection.confidence += probabilities.at(x, y)[channel] / static_cast<double>(object.area);
        }
    }
    const auto match = std::ranges::find_if(
        proposals, [&object](const Proposal& proposal) { return computeIou(proposal.box, object.box) > minMatchIou; });
    if (match == proposals.end()) return detection;
    detection.seed.objectness = match->objectness;
    detection.extent = unite(object.box, match->box);
    return detection;
}

/// An object may be too small to classify in this view, and still have a confident proposal.
void addUnclassifiedProposals(std::span<const Proposal> proposals, std::vector<Detection>& detections) {
    constexpr float minProposalObjectness = 0.3F;
    constexpr double assumedConfidence = 0.2;
    for (const Proposal& proposal : proposals) {
        const auto overlapsProposal = [&proposal](const Detection& detection) {
            return computeIou(detection.extent, proposal.box) > minMatchIou;
        };
        if (proposal.objectness >= minProposalObjectness && std::ranges::none_of(detections, overlapsProposal))
            detections.push_back({{proposal.box, {}, ignoreId, proposal.objectness}, proposal.box, assumedConfidence});
    }
}

std::vector<Detection> detectObjects(Pipeline& pipeline, const Box& window, Size imageSize, const Task& task) {
    constexpr int minArea = 20;
    constexpr double minSideFraction = 0.15;
    const ClassTable& classes = pipeline.classes();
    const auto probabilities = pipeline.computeProbabilities({Branch::image}, task);
    Labels labels{pipeline.computeLabels(pipeline.finalStage(), task), {}};
    labels.objects = labelConnectedComponents(labels.classes, findBackgroundId(classes), minArea);
    const std::vector<Proposal> proposals = proposeBoxes(pipeline.source(), {.boxes = 10});
    const Grid grid(window, labels.classes.size());
    std::vector<Detection> detections;
    for (const ObjectInfo& object : listObjects(labels)) {
        if (object.box.longerSide() < minSideFraction * labels.classes.width()) continue;
        const auto channel = std::ranges::find(classes, object.classId, &ClassInfo::id) - classes.begin();
        detections.push_back(describeComponent(object, labels, *probabilities, static_cast<int>(channel), proposals));
    }
    addUnclassifiedProposals(proposals, detections);
    for (Detection& detection : detections) {
        detection.seed.box = grid.mapToPixels(detection.seed.box);
        detection.extent = grid.mapToPixels(detection.extent);
        detection.isTruncated = isTruncatedByWindow(detection.seed.box, window, imageSize);
    }
    std::erase_if(detections, [](const Detection& detection) { return detection.seed.box.empty(); });
    return detections;
}

class ZoomSearch {
public:
    ZoomSearch(const Model& model, Pipeline& pipeline, const Task& task)
        : model_(model),
          image_(pipeline.source().image),
          options_(pipeline.options()),
          task_(task),
          evidence_(pipeline, task) {
        options_.branch = Branch::image;
        options_.boxes = 3;
        options_.minBoxSide = 0;
    }

    std::vector<ZoomedWindow> run(bool separateObjects) {
        const std::vector<ZoomCandidate> candidates = evidence_.listCandidates(probeCount);
        for (const auto& [candidate, view] : std::views::zip(candidates, segmentViews(candidates, true))) {
            pending_.append_range(view.detections);
            if (!view.detections.empty()) continue;
            // A strong candidate may need the larger view to be recognized.
            const Box box = view.window.expanded(-view.window.width() / 5);
            pending_.push_back({{box, {}, ignoreId, static_cast<float>(candidate.priority)}, box, 0.1});
        }
        std::vector<ZoomedWindow> results;
        for (auto round = selectRound(); !round.empty(); round = selectRound()) {
            for (ZoomedView& view : segmentViews(round, false)) {
                if (auto result = acceptDetections(view, separateObjects)) results.push_back(std::move(*result));
            }
        }
        return results;
    }

private:
    std::vector<ZoomedView> segmentViews(const std::vector<ZoomCandidate>& candidates, bool isProbe) {
        task_.reportProgress(i18n::tr("Searching for small objects"), doneCount_, probeCount + objectViewCount);
        doneCount_ += std::ssize(candidates);
        const Size size = isProbe ? Size{probeViewSide, probeViewSide} : Size{objectViewSide, objectViewSide};
        SegmentOptions options = options_;
        options.crf = options.crf && !isProbe;
        const Task viewTask{task_.stop};
        std::vector<ZoomedView> views(candidates.size());
        const auto segmentView = [&](int index) {
            viewTask.throwIfStopped();
            ZoomedView& view = views[index];
            view.window = candidates[index].window;
            const auto pixels = std::make_shared<const Image>(resampleImage(*image_, view.window, size));
            Pipeline pipeline({model_.encodeAtSize(pixels, pixels->bounds(), size, viewTask), model_.info(), pixels,
                               pixels->bounds()},
                              options);
            view.detections = detectObjects(pipeline, view.window, image_->size(), viewTask);
            if (!isProbe) view.pipeline = std::move(pipeline);
        };
        // A view's operators are too small to parallelize, so CPU threads take whole views.
        parallelFor(static_cast<int>(views.size()), segmentView,
                    model_.info().device == "cpu" ? getParallelThreadCount() : 1);
        return views;
    }

    bool isAlreadyAccepted(const ObjectSeed& seed) const {
        return std::ranges::any_of(accepted_, [&seed](const auto& entry) {
            return (entry.second == seed.classId || seed.classId == ignoreId) &&
                   2 * intersect(entry.first, seed.box).area() > seed.box.area();
        });
    }

    /// Returns the windows of the most promising pending detections, within the remaining view budget.
    std::vector<ZoomCandidate> selectRound() {
        constexpr double minPriority = 0.04;
        const auto getPriority = [](const Detection& detection) {
            return detection.confidence * (detection.seed.objectness + 0.1);
        };
        std::ranges::stable_sort(pending_, std::greater(), getPriority);
        std::vector<ZoomCandidate> round;
        for (const Detection& detection : pending_) {
            if (std::ssize(round) == maxRoundSize || std::ssize(visitedWindows_) == objectViewCount ||
                getPriority(detection) < minPriority)
                break;
            if (evidence_.belongsToLargeObject(detection.seed.box) || isAlreadyAccepted(detection.seed)) continue;
            const Box window = evidence_.makeWindow(
                detection.extent.center(), detection.extent.longerSide() * (detection.isTruncated ? 1.8 : 1.5));
            const auto isSimilar = [&window](const Box& other) { return computeIou(window, other) > 0.7; };
            const auto isNear = [&window](const ZoomCandidate& other) {
                return isNearWindowCenter(window, other.window, 0.3);
            };
            if (std::ranges::any_of(visitedWindows_, isSimilar) || std::ranges::any_of(round, isNear)) continue;
            round.push_back({window});
            visitedWindows_.push_back(window);
        }
        return round;
    }

    /// Detections that are not acceptable become pending, for a better window.
    std::optional<ZoomedWindow> acceptDetections(ZoomedView& view, bool separateObjects) {
        if (!view.pipeline) return std::nullopt;
        Pipeline& pipeline = *view.pipeline;
        const Grid grid(view.window, pipeline.mapSize());
        std::vector<ObjectSeed> components;
        for (Detection& detection : view.detections) {
            if (evidence_.belongsToLargeObject(detection.seed.box) || isAlreadyAccepted(detection.seed)) continue;
            if (detection.isAcceptable()) {
                components.push_back(std::move(detection.seed));
            } else {
                pending_.push_back(std::move(detection));
            }
        }
        if (components.empty()) return std::nullopt;
        for (const ObjectSeed& component : components) accepted_.emplace_back(component.box, component.classId);

        ZoomedWindow result{view.window, pipeline.computeProbabilities(pipeline.finalStage(), {})};
        if (separateObjects)
            result.instances = pipeline.computeObjectSeeds(pipeline.finalStage(), task_.withoutProgress());
        for (ObjectSeed& seed : result.instances) seed.box = grid.mapToPixels(seed.box);
        std::erase_if(result.instances, [&components](const ObjectSeed& seed) {
            return std::ranges::none_of(components, [&seed](const ObjectSeed& component) {
                return component.classId == seed.classId && intersect(component.box, seed.box) == seed.box;
            });
        });
        result.components = std::move(components);
        return result;
    }

    const Model& model_;
    std::shared_ptr<const Image> image_;
    SegmentOptions options_;
    const Task& task_;
    CoarseEvidence evidence_;
    std::int64_t doneCount_ = 0;
    std::vector<Detection> pending_;
    std::vector<Box> visitedWindows_;
    std::vector<std::pair<Box, ClassId>> accepted_;
};

}  // namespace

bool needsZoomSearch(const Pipeline& pipeline) {
    constexpr std::int64_t minDownscaleFactor = 3;  // Below it, a zoomed view would mostly be upscaled pixels.
    const EncodedImage& source = pipeline.source();
    return source.info.isScaleInvariant && pipeline.options().branch == Branch::ensemble &&
           pipeline.options().proposals == ProposalSource::model &&
           source.window.area() >= minDownscaleFactor * minDownscaleFactor * defaultWorkingPixels;
}

std::vector<ZoomedWindow> searchZoomedWindows(const Model& model, Pipeline& pipeline, bool separateObjects,
                                              const Task& task) {
    return ZoomSearch(model, pipeline, task).run(separateObjects);
}

}  // namespace dn
