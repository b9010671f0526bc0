#include "core/inference/presets.h"

#include "core/domain/translation.h"

namespace dn {
namespace {

SegmentOptions makePaperOptions() {
    SegmentOptions options;
    options.boxes = 50;
    options.proposals = ProposalSource::edgeBoxes;
    options.aggregation = Aggregation::max;
    options.boxWeight = 0.5;
    options.forceCrf = true;
    return options;
}

SegmentOptions makeReleaseOptions() {
    SegmentOptions options = makePaperOptions();
    options.minBoxSide = 112;
    options.ensemble = EnsembleRule::product;
    options.crfOptions = {.smoothSigma = 3,
                          .smoothWeight = 3,
                          .edgeSigma = 20,
                          .colorSigma = 3,
                          .edgeWeight = 5,
                          .iterations = 10,
                          .normalize = false};
    return options;
}

}  // namespace

const std::vector<Preset>& getPresets() {
    static const std::vector<Preset> table{
        {"default", i18n::trLater("The defaults"), {}},
        {"paper", i18n::trLater("As the paper describes it"), makePaperOptions()},
        {"release", i18n::trLater("As the authors' released code runs it"), makeReleaseOptions()}};
    return table;
}

}  // namespace dn
