#include "core/inference/encoded_image.h"

#include "core/inference/proposals/edge_boxes.h"

namespace dn {

EncodedImage encodeWindow(const Model& model, std::shared_ptr<const Image> image, const Box& window, const Task& task) {
    auto encoding = model.encode(image, window, task);
    return {std::move(encoding), model.info(), std::move(image), window};
}

EncodedImage encodeImage(const Model& model, std::shared_ptr<const Image> image, const Task& task) {
    const Box window = image->bounds();
    return encodeWindow(model, std::move(image), window, task);
}

std::vector<Proposal> proposeBoxes(const EncodedImage& source, const SegmentOptions& options) {
    const bool useModelProposals = options.proposals == ProposalSource::model && source.encoding->boxProposer;
    const int defaultCount = useModelProposals && source.info.predictsInstanceMasks ? maxProposals : paperBoxCount;
    const int requestedCount = options.boxes > 0 ? options.boxes : defaultCount;
    const int candidateCount = options.minBoxSide > 0 ? maxProposals : requestedCount;
    auto proposals = useModelProposals
                         ? source.encoding->boxProposer->proposeBoxes(candidateCount)
                         : computeEdgeBoxes(*source.image, source.window, candidateCount, options.edgeModel);
    std::erase_if(proposals, [&options](const Proposal& proposal) {
        return std::min(proposal.box.width(), proposal.box.height()) < options.minBoxSide;
    });
    if (std::ssize(proposals) > requestedCount) proposals.resize(requestedCount);
    return proposals;
}

}  // namespace dn
