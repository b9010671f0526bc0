#include "core/nn/adapters/network_model.h"

#include "core/nn/adapters/box_proposals.h"
#include "core/nn/adapters/box_scorer.h"
#include "core/nn/adapters/image_scorer.h"
#include "core/nn/adapters/mask_proposals.h"
#include "core/nn/adapters/prompt_segmenter.h"
#include "core/nn/architectures.h"
#include "core/nn/ops/execution.h"

namespace dn {
namespace {

/// Proposes the boxes that Network::predictBoxes regresses.
class RegressionBoxProposer : public BoxProposer {
public:
    explicit RegressionBoxProposer(EncodedView source) : source_(std::move(source)) {}

    std::vector<Proposal> proposeBoxes(int maxCount) const override {
        return runInInferenceMode(source_.network->runtime(), [&] {
            return selectBoxProposals(source_.network->predictBoxes(source_.getTokenBatch()), source_.view.window,
                                      maxCount);
        });
    }

private:
    EncodedView source_;
};

/// Proposes one box with a mask for each object core in the whole-image output.
class CoreBoxProposer : public BoxProposer {
public:
    CoreBoxProposer(std::shared_ptr<const NetworkImageScorer> imageScorer, const ClassTable& classes, const Box& window)
        : imageScorer_(std::move(imageScorer)), backgroundIndex_(findBackgroundIndex(classes)), window_(window) {}

    std::vector<Proposal> proposeBoxes(int maxCount) const override {
        const NetworkImageScorer::Output& output = imageScorer_->getOutput();
        return extractMaskProposals(output.scores, output.coreLogits, backgroundIndex_, window_, maxCount);
    }

private:
    std::shared_ptr<const NetworkImageScorer> imageScorer_;
    std::optional<int> backgroundIndex_;
    Box window_;
};

/// VOC's objects occur at any size. A model of a project's classes has learned only the scale of that project.
bool isScaleInvariant(const ModelMetadata& metadata, const Capabilities& capabilities) {
    return capabilities.proposesBoxes && metadata.scale.zoom == 0 &&
           std::ranges::equal(metadata.classes, getVocClasses(), isSameClassName, &ClassInfo::name, &ClassInfo::name);
}

Encoding createRoles(const ModelInfo& info, const EncodedView& source) {
    const auto imageScorer = info.canScoreImage ? std::make_shared<const NetworkImageScorer>(source) : nullptr;
    const auto boxScorer = info.canScoreBoxes ? std::make_shared<const NetworkBoxScorer>(source) : nullptr;
    Encoding roles{.boxScorer = boxScorer, .imageScorer = imageScorer};
    if (info.predictsInstanceMasks) {
        roles.boxProposer = std::make_shared<CoreBoxProposer>(imageScorer, info.classes, source.view.window);
    } else if (info.canProposeBoxes) {
        roles.boxProposer = std::make_shared<RegressionBoxProposer>(source);
    }
    if (info.supportsPrompts) roles.promptSegmenter = std::make_shared<NetworkPromptSegmenter>(source);
    BoxBatchDecoder decodeBoxes;
    if (boxScorer)
        decodeBoxes = [boxScorer](std::span<const Box> boxes) { return boxScorer->decodeBoxes(boxes, nullptr); };
    roles.deviceStages = createDeviceStages(source.network->runtime(), source.view.window, std::move(decodeBoxes));
    return roles;
}

}  // namespace

ModelInfo makeModelInfo(const ModelMetadata& metadata, const std::filesystem::path& file) {
    const Capabilities& capabilities = getArchitecture(metadata.architecture).capabilities;
    // Every run's weight file is named "best", so use the run directory's name instead.
    const auto runName = std::filesystem::absolute(file).parent_path().filename();
    return {.name = (file.stem() == "best" ? runName : file.stem()).string(),
            .architecture = metadata.architecture,
            .file = file,
            .classes = metadata.classes,
            .canProposeBoxes = capabilities.proposesBoxes || capabilities.predictsCores,
            .canScoreBoxes = capabilities.cropSide > 0,
            .canScoreImage = capabilities.imageStride > 0,
            .supportsPrompts = capabilities.supportsPrompts,
            .boxWeight = metadata.boxWeight,
            .benefitsFromCrf = metadata.crfHelps,
            .scale = metadata.scale,
            .predictsInstanceMasks = capabilities.predictsCores,
            .isTrainedOnInstances = metadata.separatesObjects,
            .promptGuidanceWeight = metadata.promptTrust,
            .decodeOptions = metadata.decodeOptions,
            .isScaleInvariant = isScaleInvariant(metadata, capabilities)};
}

NetworkModel::NetworkModel(const std::shared_ptr<Network>& network, const std::filesystem::path& file)
    : network_(network), info_(makeModelInfo(network->metadata(), file)) {
    for (const Tensor& parameter : network->parameters()) info_.parameterCount += parameter.numel();
    info_.device = network->runtime().device.str();
    info_.precision = network->runtime().precision();
    network->freeze();
}

std::shared_ptr<const Encoding> NetworkModel::encode(std::shared_ptr<const Image> image, const Box& window,
                                                     const Task& task) const {
    return encodeAtSize(std::move(image), window, network_->computeViewSize(window), task);
}

std::shared_ptr<const Encoding> NetworkModel::encodeAtSize(std::shared_ptr<const Image> image, const Box& window,
                                                           Size viewSize, const Task& task) const {
    View view = runInInferenceMode(network_->runtime(),
                                   [&] { return network_->createView(*image, window, viewSize, false, task); });
    return encode(std::move(image), std::move(view));
}

std::shared_ptr<const Encoding> NetworkModel::encode(std::shared_ptr<const Image> image, View view) const {
    return runInInferenceMode(network_->runtime(), [&] {
        Features features = network_->computeFeatures(view, view.window, true);
        return std::make_shared<const Encoding>(
            createRoles(info_, {network_, std::move(image), std::move(view), std::move(features)}));
    });
}

}  // namespace dn
