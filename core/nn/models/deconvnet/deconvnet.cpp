#include <torch/utils.h>

#include <format>
#include <ranges>

#include "core/nn/architectures.h"
#include "core/nn/backbones/vgg.h"
#include "core/nn/layers/weight_init.h"
#include "core/nn/ops/execution.h"

namespace dn {
namespace {

constexpr Capabilities deconvNetCapabilities{.cropSide = 224, .scoreSide = 224};

/// The network of Noh, Hong and Han (2015), with their layer names. The decoder mirrors the encoder's channel widths.
class DeconvNet : public Network {
public:
    DeconvNet(const VggWidths& widths, const ModelMetadata& metadata, const Runtime& runtime)
        : Network(metadata, deconvNetCapabilities, runtime) {
        enableConvolutionAutotuning(runtime);  // All crops have one size, so few shapes need tuning.
        int channels = 3;
        const auto addLayer = [&](Stage& stage, const std::string& name, int outChannels, int kernelSize,
                                  bool transposed) {
            const auto layer = addConv(name, {.inChannels = channels,
                                              .outChannels = outChannels,
                                              .kernelSize = kernelSize,
                                              .padding = kernelSize == 3 ? 1 : 0,
                                              .transposed = transposed,
                                              .batchNorm = true});
            if (transposed) initializeNormal(layer->weight, 0.01);
            stage.emplace_back(name, layer);
            channels = outChannels;
        };
        for (int stage = 0; stage < stageCount; ++stage) {
            for (int layer = 1; layer <= vggDepths.at(stage); ++layer) {
                addLayer(encoder_.at(stage), std::format("conv{}_{}", stage + 1, layer), widths.stages.at(stage), 3,
                         false);
            }
        }
        addLayer(bottleneck_, "fc6", widths.fullyConnected, 7, false);
        addLayer(bottleneck_, "fc7", widths.fullyConnected, 1, false);
        addLayer(bottleneck_, "fc6-deconv", widths.stages.back(), 7, true);
        for (int stage = stageCount - 1; stage >= 0; --stage) {
            for (int layer = 1; layer <= vggDepths.at(stage); ++layer) {
                // A stage's last layer outputs the channel count of the next unpooling's switches.
                const int outChannels = widths.stages.at(layer == vggDepths.at(stage) ? std::max(stage - 1, 0) : stage);
                addLayer(decoder_.at(stage), std::format("deconv{}_{}", stage + 1, layer), outChannels, 3, true);
            }
        }
        classifier_ = addConv("classes", {.inChannels = channels,
                                          .outChannels = static_cast<int>(metadata.classes.size()),
                                          .kernelSize = 1,
                                          .relu = false,
                                          .gain = 0.1});
    }

    BoxDecoder createBoxDecoder(std::span<const Crop> /*crops*/, const Tensor& pixels) const override {
        return [this, pixels](const Tensor& /*hints*/, ActivationTrace* trace) {
            const bool canCaptureGraph =
                c10::InferenceMode::is_enabled() && !classifier_->bias.requires_grad() && trace == nullptr;
            const auto runForward = [this, trace](const Tensor& input) { return forward(input, trace); };
            const Tensor input = preprocess(pixels);
            return BoxOutput{canCaptureGraph ? graphRunner_.run(input, runForward) : runForward(input)};
        };
    }

private:
    static constexpr int stageCount = vggDepths.size();
    using Stage = std::vector<std::pair<std::string, std::shared_ptr<Conv>>>;
    using Switches = std::array<Tensor, stageCount>;

    static Tensor forwardStage(const Stage& stage, Tensor maps, ActivationTrace* trace) {
        for (const auto& [name, layer] : stage) {
            maps = layer->forward(maps);
            recordActivation(trace, name, maps);
        }
        return maps;
    }

    Tensor encodeStages(Tensor maps, int first, int end, Switches& switches) const {
        for (int stage = first; stage < end; ++stage) {
            const PoolResult pooled = pool(forwardStage(encoder_.at(stage), maps, nullptr));
            maps = pooled.values;
            switches.at(stage) = pooled.switches;
        }
        return maps;
    }

    Tensor decodeStages(Tensor maps, int first, int end, const Switches& switches, ActivationTrace* trace) const {
        for (int stage = end - 1; stage >= first; --stage) {
            maps = unpool(maps, switches.at(stage));
            recordActivation(trace, std::format("unpool{}", stage + 1), maps);
            maps = forwardStage(decoder_.at(stage), maps, trace);
        }
        return maps;
    }

    /// Outer stages have large feature maps and few weights; inner stages have the reverse. On a CPU, outer stages
    /// therefore run on small chunks that stay in cache, and inner stages on the whole batch to read their weights
    /// once.
    Tensor forward(const Tensor& input, ActivationTrace* trace) const {
        constexpr int outerStageCount = 3;
        const bool useChunks = !is_training() && trace == nullptr;
        std::vector<Tensor> chunks = input.split(useChunks ? getCacheChunkSize(input) : input.size(0));
        const auto concatenateChunks = [&chunks] { return chunks.size() == 1 ? chunks.front() : torch::cat(chunks); };
        const std::int64_t chunkSize = chunks.front().size(0);
        std::vector<Switches> outerSwitches(chunks.size());
        for (auto&& [part, switches] : std::views::zip(chunks, outerSwitches))
            part = encodeStages(part, 0, outerStageCount, switches);

        Switches innerSwitches;
        const Tensor latent = forwardStage(
            bottleneck_, encodeStages(concatenateChunks(), outerStageCount, stageCount, innerSwitches), nullptr);
        recordActivation(trace, bottleneck_.back().first, latent);
        chunks = decodeStages(latent, outerStageCount, stageCount, innerSwitches, trace).split(chunkSize);

        for (auto&& [part, switches] : std::views::zip(chunks, outerSwitches))
            part = classifier_->forward(decodeStages(part, 0, outerStageCount, switches, trace));
        return concatenateChunks();
    }

    std::array<Stage, stageCount> encoder_;
    Stage bottleneck_;
    std::array<Stage, stageCount> decoder_;
    std::shared_ptr<Conv> classifier_;
    GraphRunner graphRunner_;
};

}  // namespace

Architecture makeDeconvNetVgg16Architecture() {
    return {.name = "deconvnet-vgg16",
            .capabilities = deconvNetCapabilities,
            .factory = constructVggNetwork<DeconvNet, vgg16Widths>,
            .hasVggEncoder = true};
}

Architecture makeDeconvNetCompactArchitecture() {
    return {"deconvnet-compact", deconvNetCapabilities, constructVggNetwork<DeconvNet, compactWidths>};
}

}  // namespace dn
