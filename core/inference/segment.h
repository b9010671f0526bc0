#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/crf/dense_crf.h"
#include "core/domain/aggregation.h"
#include "core/domain/model.h"
#include "core/inference/stage.h"

namespace dn {

inline constexpr int paperBoxCount = 50;
inline constexpr int maxProposals = 2000;

/// Edge Boxes are also the fallback for a model that proposes no boxes.
enum class ProposalSource : std::uint8_t { model, edgeBoxes };

constexpr auto listEnumNames(ProposalSource) {
    return std::to_array<EnumName<ProposalSource>>(
        {{ProposalSource::model, "model"}, {ProposalSource::edgeBoxes, "edge-boxes"}});
}

/// How the two branches are combined: the mean of their probabilities, or the product of their scores as in the
/// authors' release.
enum class EnsembleRule : std::uint8_t { mean, product };

constexpr auto listEnumNames(EnsembleRule) {
    return std::to_array<EnumName<EnsembleRule>>({{EnsembleRule::mean, "mean"}, {EnsembleRule::product, "product"}});
}

struct SegmentOptions {
    int boxes = 0;  ///< Boxes per tile; 0 selects the model's default.
    ProposalSource proposals = ProposalSource::model;
    Aggregation aggregation = Aggregation::max;
    Branch branch = Branch::ensemble;
    double boxWeight = -1;  ///< Negative selects the model's default.
    bool crf = true;        ///< Applies only if ModelInfo::benefitsFromCrf.
    bool forceCrf = false;  ///< With `crf`: applies the CRF to any model.
    CrfOptions crfOptions;
    std::string edgeModel;  ///< A structured forest for Edge Boxes; empty for color gradients.
    int minBoxSide = 0;     ///< Proposals with a shorter side are discarded.
    EnsembleRule ensemble = EnsembleRule::mean;

    /// Returns these options, followed by those of `crfOptions`.
    std::vector<Option> options();
    bool operator==(const SegmentOptions&) const = default;
};

/// Runs the full pipeline and returns class ids at the image's size. For instances and intermediate stages, see
/// segmentTiles.
LabelMap segmentImage(const Model& model, const std::shared_ptr<const Image>& image, const SegmentOptions& options,
                      const Task& task);

}  // namespace dn
