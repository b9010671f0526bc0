#include <format>

#include "core/nn/architectures.h"
#include "core/nn/backbones/vgg.h"

namespace dn {
namespace {

/// A strided deconvolution of class scores, initialized to bilinear interpolation.
class Upscore : public torch::nn::Module {
public:
    Upscore(int classCount, int stride) : stride_(stride) {
        const Tensor ramp = 1 - (torch::arange(2 * stride) + 0.5 - stride).abs() / stride;
        weight_ = register_parameter("weight",
                                     torch::eye(classCount).view({classCount, classCount, 1, 1}) * ramp.outer(ramp));
        bias_ = register_parameter("bias", torch::zeros(classCount));
    }

    Tensor forward(const Tensor& scores) const { return torch::conv_transpose2d(scores, weight_, bias_, stride_); }

private:
    int stride_;
    Tensor weight_;
    Tensor bias_;
};

Tensor cropAtOffset(const Tensor& maps, int offset, std::int64_t height, std::int64_t width) {
    return maps.narrow(2, offset, height).narrow(3, offset, width);
}

constexpr Capabilities fcnCapabilities{.imageStride = 1};

/// FCN-8s (Long, Shelhamer and Darrell, 2015), with the padding and crops of its Caffe release.
class Fcn8s : public Network {
public:
    Fcn8s(const VggWidths& widths, const ModelMetadata& metadata, const Runtime& runtime)
        : Network(metadata, fcnCapabilities, runtime) {
        int channels = 3;
        for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
            for (int layer = 1; layer <= vggDepths.at(stage); ++layer) {
                // The first layer's padding lets fc6 cover an image of any size.
                const ConvSpec spec{.inChannels = channels,
                                    .outChannels = widths.stages.at(stage),
                                    .padding = stage == 0 && layer == 1 ? 100 : 1};
                stages_.at(stage).push_back(addConv(std::format("conv{}_{}", stage + 1, layer), spec));
                channels = spec.outChannels;
            }
        }
        fc6_ = addConv("fc6",
                       {.inChannels = channels, .outChannels = widths.fullyConnected, .kernelSize = 7, .padding = 0});
        fc7_ = addConv("fc7",
                       {.inChannels = widths.fullyConnected, .outChannels = widths.fullyConnected, .kernelSize = 1});

        const auto classCount = static_cast<int>(metadata.classes.size());
        const auto addClassifier = [&](const char* name, int inChannels) {
            return addConv(
                name,
                {.inChannels = inChannels, .outChannels = classCount, .kernelSize = 1, .relu = false, .gain = 0.01});
        };
        const auto addUpscore = [&](const char* name, int stride) {
            return register_module(name, std::make_shared<Upscore>(classCount, stride));
        };
        fc7Classifier_ = addClassifier("fr_classes", widths.fullyConnected);
        pool4Classifier_ = addClassifier("pool4_classes", widths.stages[3]);
        pool3Classifier_ = addClassifier("pool3_classes", widths.stages[2]);
        upscoreToPool4_ = addUpscore("upscore2", 2);
        upscoreToPool3_ = addUpscore("upscore_pool4", 2);
        upscoreToImage_ = addUpscore("upscore8", 8);
    }

    Tensor scoreImage(const Tensor& pixels, const Tensor& /*tokens*/) const override {
        std::vector<Tensor> pooled;
        Tensor maps = preprocess(pixels);
        for (const auto& stage : stages_) {
            for (const auto& layer : stage) maps = layer->forward(maps);
            maps = pooled.emplace_back(torch::max_pool2d(maps, 2, 2, 0, 1, true));
        }
        for (const auto& layer : {fc6_, fc7_}) maps = torch::dropout(layer->forward(maps), 0.5, is_training());

        Tensor scores = upscoreToPool4_->forward(fc7Classifier_->forward(maps));
        scores = upscoreToPool3_->forward(
            scores + cropAtOffset(pool4Classifier_->forward(pooled[3]), 5, scores.size(2), scores.size(3)));
        scores = upscoreToImage_->forward(
            scores + cropAtOffset(pool3Classifier_->forward(pooled[2]), 9, scores.size(2), scores.size(3)));
        return cropAtOffset(scores, 31, pixels.size(1), pixels.size(2));
    }

private:
    std::array<std::vector<std::shared_ptr<Conv>>, vggDepths.size()> stages_;
    std::shared_ptr<Conv> fc6_;
    std::shared_ptr<Conv> fc7_;
    std::shared_ptr<Conv> fc7Classifier_;
    std::shared_ptr<Conv> pool4Classifier_;
    std::shared_ptr<Conv> pool3Classifier_;
    std::shared_ptr<Upscore> upscoreToPool4_;
    std::shared_ptr<Upscore> upscoreToPool3_;
    std::shared_ptr<Upscore> upscoreToImage_;
};

}  // namespace

Architecture makeFcn8sArchitecture() {
    return {.name = "fcn8s",
            .capabilities = fcnCapabilities,
            .factory = constructVggNetwork<Fcn8s, vgg16Widths>,
            .hasVggEncoder = true};
}

Architecture makeFcn8sCompactArchitecture() {
    return {"fcn8s-compact", fcnCapabilities, constructVggNetwork<Fcn8s, compactWidths>};
}

}  // namespace dn
