#include "core/diagnostics/self_check.h"

#include <ATen/Context.h>
#include <torch/utils.h>

#include "core/image/resample.h"
#include "core/inference/aggregator.h"
#include "core/inference/pipeline.h"
#include "core/nn/architectures.h"
#include "core/nn/load_model.h"
#include "core/nn/ops/cuda/pipeline_ops.h"
#include "core/nn/ops/cuda/pooling.h"

namespace dn::cuda {
namespace {

double computeMeanRelativeError(const Tensor& actual, const Tensor& expected) {
    const Tensor reference = expected.detach().to(torch::kDouble);
    return ((actual.detach().cpu().to(torch::kDouble) - reference).abs().mean() / reference.abs().mean())
        .item<double>();
}

void checkPooling(const torch::Device& device, torch::ScalarType dtype, const CheckCallback& onResult) {
    // Small integers produce ties, and bf16 represents all their sums exactly.
    const auto makeRandomIntegers = [](int height, int width) { return torch::randint(-4, 5, {3, 24, height, width}); };
    const Tensor source = makeRandomIntegers(10, 14);
    const Tensor weights = makeRandomIntegers(10, 14);
    const auto runForwardBackward = [&](const torch::TensorOptions& options, const auto& poolFunction,
                                        const auto& unpoolFunction) {
        const Tensor input = source.to(options, false, true).requires_grad_();
        const auto [values, switches] = poolFunction(input);
        const Tensor output = unpoolFunction(values * 2, switches);
        (output * weights.to(options)).sum().backward();
        return std::pair{output, input.grad()};
    };
    const auto expected = runForwardBackward(
        torch::dtype(torch::kFloat), [](const Tensor& maps) { return torch::max_pool2d_with_indices(maps, 2); },
        [](const Tensor& values, const Tensor& switches) { return torch::max_unpool2d(values, switches, {10, 14}); });
    const auto actual = runForwardBackward(torch::dtype(dtype).device(device), poolMaps, unpoolMaps);
    const std::string name = Runtime{device, dtype}.precision();
    onResult({"pool and unpool, " + name, computeMeanRelativeError(actual.first, expected.first), 0});
    onResult({"their gradients, " + name, computeMeanRelativeError(actual.second, expected.second), 0});
}

void checkCrops(const torch::Device& device, const Image& image, const CheckCallback& onResult) {
    constexpr int side = 32;
    const std::vector<Box> squares{{5, 9, 22, 26}, {8, 4, 40, 36}, {3, 2, 77, 76}, {-30, -7, 70, 93}, {-4, -6, 9, 7}};
    const Tensor actual = resampleCrops(image, squares, side, device).cpu();
    double maxError = 0;
    for (int index = 0; index < std::ssize(squares); ++index)
        maxError = std::max(maxError, computeMeanRelativeError(
                                          actual[index], toTensor(resampleImage(image, squares[index], {side, side}))));
    onResult({"crop", maxError, 5e-3});
}

void checkAggregation(const torch::Device& device, Aggregation rule, torch::ScalarType dtype,
                      const CheckCallback& onResult) {
    const Box window{10, 20, 100, 90};
    const std::vector<Box> crops{{0, 0, 120, 120}, {30, 25, 71, 66}, {50, 50, 130, 130}};
    const Tensor scores = torch::randn({3, 5, 12, 14}).to(dtype);
    Aggregator aggregator(window, {61, 47}, 5, rule);
    const Tensor map = torch::full({47, 61, 5}, rule == Aggregation::max ? -1e30 : 0.0, device);
    for (int index = 0; index < std::ssize(crops); ++index) {
        const BoxScores box{crops[index], toScoreMap(scores[index])};
        aggregator.add(std::array{&box});
    }
    aggregateScores(scores.slice(0, 0, 2).to(device), std::span(crops).first(2), window, rule, map);
    aggregateScores(scores.slice(0, 2).to(device), std::span(crops).last(1), window, rule, map);
    onResult({rule == Aggregation::max ? "aggregate by maximum" : "aggregate by sum",
              computeMeanRelativeError(map, toTensor(std::move(aggregator).finish())), 1e-5});
}

void checkCrf(const torch::Device& device, const Image& sourceImage, const CheckCallback& onResult) {
    const Image image = resampleImage(sourceImage, sourceImage.bounds(), {67, 45});
    // With only three classes, the CPU implementation prunes none.
    const Tensor probabilities = resizeFeatureMaps(torch::randn({1, 3, 5, 7}) * 2, 45, 67)[0].softmax(0);
    for (const CrfOptions& options : {CrfOptions(), CrfOptions{2, 0.1, 9, 12, 0.2, 3, false}}) {
        const Tensor actual = denseCrf(image, probabilities.permute({1, 2, 0}).to(device), options, {});
        onResult(
            {options.normalize ? "CRF" : "CRF, not normalised",
             computeMeanRelativeError(actual, toTensor(dn::runDenseCrf(image, toScoreMap(probabilities), options, {}))),
             1e-3});
    }
}

/// On a GPU, runs enough times to capture the CUDA graph and replay it on different inputs.
void checkNetwork(const Runtime& runtime, const Image& image, const CheckCallback& onResult) {
    const auto makeTestNetwork = [](const Runtime& targetRuntime) {
        at::manual_seed(1);
        auto network = makeNetwork({"deconvnet-compact", getVocClasses()}, targetRuntime, {});
        // Scale up the deconvolution weights; at their initial magnitude the image would not affect the scores.
        for (const auto& item : network->named_parameters()) {
            if (item.key().contains("deconv") && item.key().ends_with(".weight")) item.value().detach().mul_(10);
        }
        network->freeze();
        return network;
    };
    const auto computeScores = [](const Network& network, const Tensor& pixels, bool useKernels) {
        const KernelOverrideScope kernelOverride(useKernels);
        const InferenceScope scope(network.runtime());
        return network.createBoxDecoder({}, pixels)({}, nullptr).scores.cpu();
    };
    const auto deviceNetwork = makeTestNetwork(runtime);
    const auto referenceNetwork = makeTestNetwork({});
    double maxError = 0;
    for (int call = 0; call < (runtime.device.is_cpu() ? 1 : 5); ++call) {
        const Tensor pixels =
            toTensor(resampleImage(image, image.bounds().expanded(-4 * call), {224, 224})).unsqueeze(0);
        const double error = computeMeanRelativeError(computeScores(*deviceNetwork, pixels, true),
                                                      computeScores(*referenceNetwork, pixels, false));
        if (std::isnan(error) || error > maxError) maxError = error;
    }
    onResult({"the paper's network, compact", maxError, 2e-2});
}

}  // namespace

void checkKernels(const std::string& device, const Image& sourceImage, const CheckCallback& onResult) {
    const Runtime runtime = selectRuntime(device, Precision::fp32);
    const Image image = resampleImage(sourceImage, sourceImage.bounds(), {120, 90});
    at::manual_seed(1);
    for (const auto dtype : {torch::kFloat, torch::kBFloat16}) checkPooling(runtime.device, dtype, onResult);
    checkCrops(runtime.device, image, onResult);
    checkAggregation(runtime.device, Aggregation::max, torch::kBFloat16, onResult);
    checkAggregation(runtime.device, Aggregation::sum, torch::kFloat, onResult);
    checkCrf(runtime.device, image, onResult);
    checkNetwork(runtime, image, onResult);
}

void checkPipeline(const ModelOptions& options, const std::shared_ptr<const Image>& sourceImage, int boxCount,
                   const CheckCallback& onResult, const Task& task) {
    const auto makePipeline = [&](const ModelOptions& modelOptions) {
        return Pipeline(encodeImage(*loadModel(modelOptions, task), sourceImage, task), {.boxes = boxCount});
    };
    Pipeline referencePipeline = makePipeline({options.model, "cpu", Precision::fp32});
    Pipeline devicePipeline = makePipeline(options);
    const ModelInfo& info = devicePipeline.source().info;
    for (const Stage stage : referencePipeline.stages()) {
        const auto computeProbabilities = [&](Pipeline& pipeline, bool useKernels) {
            const KernelOverrideScope kernelOverride(useKernels);
            return toTensor(*pipeline.computeProbabilities(stage, task));
        };
        onResult({info.name + ", " + info.precision + ", " + getStageName(stage),
                  computeMeanRelativeError(computeProbabilities(devicePipeline, true),
                                           computeProbabilities(referencePipeline, false)),
                  info.precision == "fp32" ? 0.02 : 0.06});
    }
}

}  // namespace dn::cuda
