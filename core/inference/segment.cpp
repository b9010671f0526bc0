#include "core/inference/segment.h"

#include "core/domain/translation.h"
#include "core/inference/tiled_inference.h"

namespace dn {

std::vector<Option> SegmentOptions::options() {
    std::vector<Option> result{
        {"boxes", i18n::tr("Boxes"),
         i18n::tr("How many of the best proposals are scored; 0 for 50, or one for each small object"), &boxes, 0,
         maxProposals},
        {.name = "proposals",
         .label = i18n::tr("Proposals"),
         .help = i18n::tr("Where boxes come from; a model that proposes none gets Edge Boxes"),
         .value = EnumField(&proposals)},
        {"edge-model", i18n::tr("Edge model"),
         i18n::tr("A structured forest (OpenCV's model.yml.gz) for Edge Boxes, as in the paper"), &edgeModel},
        {"least-box-side", i18n::tr("Least box side"), i18n::tr("Pass over proposals with a shorter side, in pixels"),
         &minBoxSide, 0, 10'000},
        {.name = "aggregation",
         .label = i18n::tr("Aggregation"),
         .help = i18n::tr("How the boxes' scores combine at a pixel"),
         .value = EnumField(&aggregation)},
        {.name = "path",
         .label = i18n::tr("Result from"),
         .help = i18n::tr("The per-box map, the whole-image map, or the mean of the two"),
         .value = EnumField(&branch)},
        {.name = "ensemble",
         .label = i18n::tr("Ensemble"),
         .help = i18n::tr(
             "The mean of the two maps' probabilities, or the product of their scores as in the authors' release"),
         .value = EnumField(&ensemble)},
        {"box-weight", i18n::tr("Box weight"),
         i18n::tr("The per-box map's share of the ensemble; negative for the model's own"), &boxWeight, -1, 1},
        {"crf", "CRF", i18n::tr("Refine the edges with the dense CRF, if it helped the model in validation"), &crf},
        {"force-crf", i18n::tr("CRF for any model"),
         i18n::tr("Use the CRF even if it did not help the model in validation"), &forceCrf},
    };
    for (Option& option : crfOptions.options()) result.push_back(std::move(option));
    return result;
}

LabelMap segmentImage(const Model& model, const std::shared_ptr<const Image>& image, const SegmentOptions& options,
                      const Task& task) {
    return segmentTiles({model, nullptr, options}, image, {}, task).labels.classes;
}

}  // namespace dn
