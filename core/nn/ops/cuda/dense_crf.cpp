#include "core/nn/ops/cuda/launch.h"
#include "core/nn/ops/cuda/pipeline_ops.h"

namespace dn::cuda {
namespace {

using Filter = std::function<Tensor(const Tensor& map)>;

/// A permutohedral lattice filter. Vertices are indexed by sorting their keys, whereas the CPU version uses a hash
/// table.
class LatticeFilter {
public:
    LatticeFilter(const Image& image, const CrfOptions& options, const torch::Device& device)
        : weights_(torch::empty({image.size().area(), crf::simplexVertexCount}, device)) {
        const Tensor pixels = copyToDevice(image.pixels(), device);
        const Tensor keys = torch::empty_like(weights_, torch::kLong);
        launchKernel(
            Embed{getDataPointer<Rgb>(pixels), image.width(),
                  crf::computeFeatureScale(options.edgeSigma, options.colorSigma), getDataPointer<std::uint64_t>(keys),
                  getDataPointer<std::array<float, crf::simplexVertexCount>>(weights_)},
            weights_.size(0), device);
        const auto [uniqueKeys, vertices] = at::_unique(keys, true, true);
        vertices_ = vertices.to(torch::kInt).contiguous();

        std::vector<std::uint64_t> keyOffsets;
        for (int axis = 0; axis < crf::simplexVertexCount; ++axis)
            keyOffsets.insert(keyOffsets.end(), {crf::getAxisKeyStep(axis), -crf::getAxisKeyStep(axis)});
        const Tensor neighborKeys =
            copyToDevice(std::span(keyOffsets), device).view(torch::kLong).view({crf::simplexVertexCount, 1, 2}) +
            uniqueKeys.view({1, -1, 1});
        const Tensor neighborIndices = torch::searchsorted(uniqueKeys, neighborKeys).clamp_max_(uniqueKeys.size(0) - 1);
        neighbors_ = neighborIndices.masked_fill(uniqueKeys.take(neighborIndices).ne(neighborKeys), -1)
                         .to(torch::kInt)
                         .contiguous();
    }

    Tensor operator()(const Tensor& map) const {
        const auto channels = static_cast<int>(map.size(2));
        const Simplices simplices{getDataPointer<std::int32_t>(vertices_), getDataPointer<float>(weights_),
                                  static_cast<int>(weights_.size(0))};
        Tensor values = torch::zeros({neighbors_.size(1), channels}, map.options());
        Tensor blurred = torch::empty_like(values);
        const std::int64_t runCount = (simplices.pixelCount + Splat::runLength - 1) / Splat::runLength;
        launchKernel(Splat{simplices, channels, getDataPointer<float>(map), getDataPointer<float>(values)},
                     runCount * crf::simplexVertexCount * channels, map.device());
        for (const Tensor& axis : neighbors_.unbind()) {
            launchKernel(Blur{getDataPointer<std::int32_t>(axis), channels, getDataPointer<float>(values),
                              getDataPointer<float>(blurred)},
                         values.numel(), map.device());
            std::swap(values, blurred);
        }
        Tensor result = torch::empty_like(map);
        launchKernel(Slice{simplices, channels, getDataPointer<float>(values), getDataPointer<float>(result)},
                     map.numel(), map.device());
        return result;
    }

private:
    Tensor weights_;
    Tensor vertices_;
    Tensor neighbors_;  ///< [axes, vertices, 2]
};

Filter makePositionFilter(double sigma, const torch::Device& device) {
    const auto radius = static_cast<int>(std::ceil(3 * sigma));
    const Tensor taps = (torch::arange(-radius, radius + 1, device) / sigma).square().mul(-0.5).exp();
    return [radius, taps](Tensor map) {
        for (const int axis : {0, 1}) {
            Tensor result = torch::empty_like(map);
            const auto stride = static_cast<int>(map.size(2) * (axis == 0 ? map.size(1) : 1));
            launchKernel(Smooth{getDataPointer<float>(taps), radius, static_cast<int>(map.size(axis)), stride,
                                getDataPointer<float>(map), getDataPointer<float>(result)},
                         map.numel(), map.device());
            map = std::move(result);
        }
        return map;
    };
}

/// Symmetric normalization: scales the input and the output by filter(1)^(-1/2).
Filter makeNormalizedFilter(const Filter& filter, const Tensor& reference) {
    const Tensor factors = filter(torch::ones({reference.size(0), reference.size(1), 1}, reference.options())).rsqrt();
    return [filter, factors](const Tensor& map) { return filter(map * factors).mul_(factors); };
}

}  // namespace

Tensor denseCrf(const Image& image, const Tensor& probabilities, const CrfOptions& options, const Task& task) {
    dn::runDenseCrf({}, {}, options, task);  // Validates `options` with the CPU implementation.
    TORCH_CHECK(probabilities.size(0) == image.height() && probabilities.size(1) == image.width(), "probabilities of ",
                probabilities.sizes(), " do not fit an image of ", image.width(), "x", image.height());
    Filter smoothnessFilter = makePositionFilter(options.smoothSigma, probabilities.device());
    Filter appearanceFilter = LatticeFilter(image, options, probabilities.device());
    if (options.normalize) {
        smoothnessFilter = makeNormalizedFilter(smoothnessFilter, probabilities);
        appearanceFilter = makeNormalizedFilter(appearanceFilter, probabilities);
    }
    Tensor marginals = probabilities.contiguous();
    const Tensor unary = marginals.clamp_min(1e-12).log();
    for (int iteration = 0; iteration < options.iterations; ++iteration) {
        task.reportProgress("CRF", iteration, options.iterations);
        marginals = unary.add(smoothnessFilter(marginals), options.smoothWeight)
                        .add_(appearanceFilter(marginals), options.edgeWeight)
                        .softmax(2);
    }
    return marginals;
}

}  // namespace dn::cuda
