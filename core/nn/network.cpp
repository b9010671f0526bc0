#include "core/nn/network.h"

#include <torch/utils.h>

#include "core/image/resample.h"
#include "core/nn/backbones/tuned_encoder.h"

namespace dn {

Network::Network(ModelMetadata metadata, Capabilities capabilities, const Runtime& runtime,
                 std::shared_ptr<const Backbone> backbone)
    : metadata_(std::move(metadata)), capabilities_(capabilities), runtime_(runtime), backbone_(std::move(backbone)) {}

int Network::patchSize() const {
    constexpr int defaultPatchSize = 14;  // Changing it changes the view sizes, and so the output, of existing models.
    return backbone_ ? backbone_->stride() : defaultPatchSize;
}

Size Network::computeViewSize(const Box& window, double scale) const {
    constexpr double maxZoom = 3;
    const int viewAlignment = 2 * patchSize();
    const double fixedZoom = metadata_.scale.zoom;
    const double maxArea =
        static_cast<double>(fixedZoom > 0 ? maxWindowPixels : metadata_.workingPixels) * scale * scale;
    const double zoom = std::min((fixedZoom > 0 ? fixedZoom : maxZoom) * scale,
                                 std::sqrt(maxArea / static_cast<double>(window.area())));
    const auto computeSide = [&](int length) {
        // The upper bound keeps a very narrow window, whose short side is rounded up, within maxArea.
        const double alignmentUnits = std::min(length * zoom, maxArea / viewAlignment) / viewAlignment;
        return std::max(1, static_cast<int>(std::lround(alignmentUnits))) * viewAlignment;
    };
    return {computeSide(window.width()), computeSide(window.height())};
}

View Network::createView(const Image& image, const Box& window, Size size, bool mirrored, const Task& task) const {
    View view{window, toTensor(resampleImage(image, window, size))};
    if (!backbone_) return view;
    const torch::NoGradGuard noGradients;
    const Orientation orientation{.flipHorizontal = mirrored};
    view.tokens =
        orientation(backbone_->forward(preprocess(orientation(view.pixels).unsqueeze(0)), task)).to(torch::kHalf);
    return view;
}

void Network::freeze() {
    eval();
    for (const Tensor& parameter : parameters()) parameter.requires_grad_(false);
    for (const auto& module : modules(false)) {
        if (auto* layer = module->as<Conv>()) layer->freeze(runtime_);
        if (auto* encoder = module->as<TunedEncoder>()) encoder->freeze(runtime_);
    }
}

Tensor Network::preprocess(const Tensor& pixels) const {
    return preprocessPixels(pixels, metadata_.preprocessing, runtime_);
}

BoxDecoder Network::createBoxDecoder(std::span<const Crop> /*crops*/, const Tensor& /*pixels*/) const {
    throwUnsupported("score boxes");
}

Tensor Network::scoreImage(const Tensor& /*pixels*/, const Tensor& /*tokens*/) const {
    throwUnsupported("score a whole image");
}

Tensor Network::predictBoxes(const Tensor& /*tokens*/) const { throwUnsupported("propose boxes"); }

void Network::throwUnsupported(const std::string& operation) const {
    throw Error(metadata_.architecture + " cannot " + operation);
}

}  // namespace dn
