#pragma once

#include "core/domain/similarity.h"
#include "tests/benchmarks/annotator/annotation_task.h"

namespace dn::bench {

/// Labels images with Find Similar Objects, using only actions that the GUI has. In each image it prompts the objects
/// that have no good proposal, which also removes their poor proposals, accepts all proposals, deletes the wrong ones,
/// prompts what is still missing, and approves the image.
///
/// The GUI refits after each edit. This annotator looks at the proposals only after a batch of prompts, so one fit per
/// batch suffices.
class AssistedAnnotator {
public:
    explicit AssistedAnnotator(std::shared_ptr<const SimilarityModel> model) : model_(std::move(model)) {}

    void labelImage(const TargetImage& target);

    const AnnotationLog& log() const { return log_; }

    /// The wall time of each refit with its search.
    const std::vector<double>& updateSeconds() const { return updateSeconds_; }

private:
    enum class Tool : std::uint8_t { prompt, accept, select };

    struct JudgedProposal {
        SimilarObject object;
        const TargetObject* match = nullptr;  ///< The unlabeled object that it is a good mask of.
        bool coversObject = false;            ///< It lies mostly on objects, so that labeling those removes it.
        std::vector<const TargetObject*> containedObjects;
    };

    void selectTool(Tool tool);
    void promptObjects(std::span<const TargetObject* const> objects);
    void startSearch(const TargetImage& target);
    void updateProposals();
    void adjustThreshold(bool isFinal);
    void acceptProposals();
    std::vector<const TargetObject*> listMissedObjects(float threshold) const;
    std::vector<const TargetObject*> selectPromptBatch(std::size_t maxCount) const;

    std::shared_ptr<const SimilarityModel> model_;
    std::optional<FeatureScale> scale_;
    std::shared_ptr<const ObjectFinder> finder_;
    std::vector<ExampleImage> examples_;  ///< The current image first, then the approved ones, newest first.
    std::vector<const TargetObject*> unlabeledObjects_;
    std::vector<JudgedProposal> proposals_;
    float threshold_ = defaultSimilarityThreshold;
    Tool tool_ = Tool::prompt;
    AnnotationLog log_;
    std::vector<double> updateSeconds_;
};

}  // namespace dn::bench
