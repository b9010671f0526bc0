#include <ATen/Context.h>
#include <hwy/targets.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/utils.h>

#include <QScopeGuard>
#include <format>
#include <random>

#include "core/nn/layers/layers.h"
#include "core/nn/load_model.h"
#include "core/nn/ops/cpu/convolution.h"
#include "core/nn/ops/cpu/matmul.h"
#include "core/nn/ops/fused.h"
#include "core/nn/ops/operations.h"
#include "core/nn/tensors.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

/// Compares the custom CPU kernels with LibTorch's operators on random inputs.
class KernelsTest : public QObject {
    Q_OBJECT

    using Tensors = std::vector<Tensor>;
    using Operation = std::function<Tensor(const Tensors&)>;
    using MapShape = std::array<std::int64_t, 4>;  ///< [N, C, H, W]
    /// [batch size, rows, depth, columns]. A batch size of 0 selects a single matrix product with a bias.
    using MatmulSizes = std::array<int, 4>;

    struct ConvCase {
        MapShape inputShape{};
        int outChannels = 0;
        int kernelSize = 3;
        ConvGeometry geometry{.padding = 1};
        bool relu = true;
    };

    static constexpr Tolerance fp32Tolerance{ErrorMetric::maxRelative, 2e-5};
    static constexpr Tolerance int16Tolerance{ErrorMetric::maxRelative, 2e-3};

    static Tensor makeRandomMaps(const MapShape& shape) { return cpu::makeChannelsLastContiguous(torch::randn(shape)); }

    /// Compares `operation` with `reference`, which receives `inputs` in double precision.
    static void compareOutputsAndGradients(const Tensors& inputs, const Operation& operation,
                                           const Operation& reference, const Tolerance& tolerance = fp32Tolerance) {
        Tensors differentiableInputs;
        Tensors referenceInputs;
        for (const Tensor& input : inputs) {
            differentiableInputs.push_back(input.detach().requires_grad_());
            referenceInputs.push_back(input.detach().to(torch::kDouble).requires_grad_());
        }
        const Tensor actual = operation(differentiableInputs);
        const Tensor expected = reference(referenceInputs);
        DN_COMPARE_TENSORS(actual, expected, tolerance);
        DN_COMPARE_TENSORS(operation(inputs), expected, tolerance);

        const Tensor outputGradient = torch::randn(expected.sizes()).to(actual.scalar_type());
        const Tensors actualGradients = torch::autograd::grad({actual}, differentiableInputs, {outputGradient});
        const Tensors expectedGradients =
            torch::autograd::grad({expected}, referenceInputs, {outputGradient.to(torch::kDouble)});
        for (std::size_t index = 0; index < inputs.size(); ++index)
            DN_COMPARE_TENSORS(actualGradients[index], expectedGradients[index], tolerance);
    }

    /// Covers both the differentiable convolution and FusedConv.
    static void verifyConvolution(const ConvCase& testCase) {
        const auto& [inputShape, outChannels, kernelSize, geometry, relu] = testCase;
        const Tensors inputs{makeRandomMaps(inputShape),
                             torch::randn({outChannels, inputShape[1], kernelSize, kernelSize}),
                             torch::randn(outChannels)};
        const auto convolveInDouble = [&](const Tensors& in) {
            return torch::conv2d(in[0].to(torch::kDouble), in[1].to(torch::kDouble), in[2].to(torch::kDouble),
                                 geometry.stride, geometry.padding, geometry.dilation);
        };
        const auto activate = [&](const Tensor& maps) { return relu ? maps.relu() : maps; };
        const Tensor preActivation = convolveInDouble(inputs);
        DN_COMPARE_TENSORS(FusedConv(inputs[1], inputs[2], geometry, relu, {})(inputs[0]), activate(preActivation),
                           fp32Tolerance);

        // Rounding can change the sign of a pre-activation near zero, and so its ReLU gradient. Mask those elements.
        const Tensor stableMask = preActivation.abs().gt(1e-2);
        compareOutputsAndGradients(
            inputs, [&](const Tensors& in) { return cpu::convolve(in[0], in[1], in[2], geometry, relu) * stableMask; },
            [&](const Tensors& in) { return activate(convolveInDouble(in)) * stableMask; });
    }

    static void verifyFusedLinear(int rowCount, int depth, int columnCount, const Runtime& runtime = {},
                                  const Tolerance& tolerance = fp32Tolerance) {
        using Activation = FusedLinear::Activation;
        const Tensor input = torch::randn({rowCount, depth});
        const Tensor weight = torch::randn({columnCount, depth}) * 2 / std::sqrt(depth);
        const Tensor bias = torch::randn(columnCount);
        const Tensor expected = input.to(torch::kDouble).mm(weight.to(torch::kDouble).t()) + bias;
        const auto makeLayer = [&](Activation activation) { return FusedLinear(weight, bias, activation, runtime); };
        DN_COMPARE_TENSORS(makeLayer(Activation::relu)(input), expected.relu(), tolerance);
        DN_COMPARE_TENSORS(makeLayer(Activation::gelu)(input), torch::gelu(expected), tolerance);

        const Tensor initialSum = torch::randn({rowCount, columnCount});
        Tensor sum = initialSum.clone();
        makeLayer(Activation::none).accumulate(sum, input);
        DN_COMPARE_TENSORS(sum, expected + initialSum, tolerance);
    }

    /// Covers a frozen layer shaped like fc6, fc7 or fc6-deconv.
    static void verifyFullyConnectedLayer(int kernelSize, int inputSide, bool transposed) {
        const int inChannels = 2100 / kernelSize / kernelSize;
        Conv layer({.inChannels = inChannels,
                    .outChannels = 30,
                    .kernelSize = kernelSize,
                    .padding = 0,
                    .transposed = transposed});
        const torch::NoGradGuard noGradients;
        layer.bias.normal_();
        const Tensor maps = makeRandomMaps({3, inChannels, inputSide, inputSide + (inputSide > kernelSize ? 1 : 0)});
        const Tensor expected = transposed ? torch::conv_transpose2d(maps, layer.weight, layer.bias)
                                           : torch::conv2d(maps, layer.weight, layer.bias);
        layer.freeze({});
        DN_COMPARE_TENSORS(layer.forward(maps), expected.relu(), fp32Tolerance);
    }

    static void addConvolutionRow(const std::string& name, const ConvCase& testCase) {
        const auto& [inputShape, outChannels, kernelSize, geometry, relu] = testCase;
        const std::string tag = std::format(
            "{}: input {}, outChannels {}, kernel {}, padding {}, stride {}, dilation {}, relu {}", name, inputShape,
            outChannels, kernelSize, geometry.padding, geometry.stride, geometry.dilation, relu);
        QTest::newRow(tag.c_str()) << testCase;
    }

private Q_SLOTS:
    // An odd thread count partitions the work unevenly.
    void initTestCase() { setThreadCount(3); }
    void cleanupTestCase() { setThreadCount(1); }
    void init() { at::manual_seed(1); }

    void convolutionMatchesLibTorch_data() {
        QTest::addColumn<ConvCase>("testCase");
        std::mt19937 rng(1);
        const auto sampleInt = [&rng](int minimum, int maximum) {
            return std::uniform_int_distribution(minimum, maximum)(rng);
        };
        for (int trial = 0; trial < 40; ++trial) {
            const int dilation = trial % 3 == 0 ? sampleInt(2, 8) : 1;
            addConvolutionRow("Winograd",
                              {.inputShape = {sampleInt(1, 3), sampleInt(8, 41), sampleInt(1, 30), sampleInt(1, 30)},
                               .outChannels = sampleInt(8, 60),
                               .geometry = {.padding = dilation, .dilation = dilation},
                               .relu = trial % 2 == 0});
        }
        addConvolutionRow("Winograd with many channels", {{2, 520, 7, 9}, 200});

        rng.seed(2);
        for (int trial = 0; trial < 60; ++trial) {
            const int kernelSize = sampleInt(1, 4);
            addConvolutionRow("general",
                              {.inputShape = {sampleInt(1, 3), sampleInt(1, 12), sampleInt(7, 25), sampleInt(7, 25)},
                               .outChannels = sampleInt(1, 30),
                               .kernelSize = kernelSize,
                               .geometry = {sampleInt(0, kernelSize), sampleInt(1, 2), sampleInt(1, 2)},
                               .relu = trial % 2 == 0});
        }
        addConvolutionRow("kernel as large as the input", {{3, 24, 7, 7}, 410, 7, {.padding = 0}});
        addConvolutionRow("pointwise", {{2, 16, 40, 41}, 21, 1, {.padding = 0}, false});
        addConvolutionRow("mostly padding", {{1, 3, 1, 2}, 8, 3, {.padding = 10}});
    }

    void convolutionMatchesLibTorch() {
        QFETCH(const ConvCase, testCase);
        verifyConvolution(testCase);
    }

    void matmulMatchesLibTorch_data() {
        QTest::addColumn<MatmulSizes>("sizes");
        QTest::addColumn<bool>("transposed");
        for (const auto& sizes : std::vector<MatmulSizes>{{0, 1, 1, 1},
                                                          {0, 7, 5, 3},
                                                          {0, 101, 1100, 200},
                                                          {0, 1300, 33, 21},
                                                          {0, 130, 64, 392},
                                                          {1, 20, 30, 40},
                                                          {5, 196, 32, 196},
                                                          {4, 2, 1500, 8},
                                                          {4, 300, 24, 1}}) {
            for (const bool transposed : {false, true})
                QTest::newRow(std::format("{}, transposed {}", sizes, transposed).c_str()) << sizes << transposed;
        }
    }

    void matmulMatchesLibTorch() {
        QFETCH(const MatmulSizes, sizes);
        QFETCH(const bool, transposed);
        const auto [batchSize, rowCount, depth, columnCount] = sizes;
        const auto makeOperand = [&](int height, int width) {
            const int matrixCount = std::max(batchSize, 1);
            const Tensor matrices = transposed ? torch::randn({matrixCount, width, height}).mT()
                                               : torch::randn({matrixCount, height, width});
            return batchSize == 0 ? matrices[0] : matrices;
        };
        if (batchSize == 0) {
            compareOutputsAndGradients(
                {makeOperand(rowCount, depth), makeOperand(depth, columnCount), torch::randn(columnCount)},
                [](const Tensors& in) { return cpu::matmul(in[0], in[1], in[2]); },
                [](const Tensors& in) { return in[0].mm(in[1]) + in[2]; });
        } else {
            compareOutputsAndGradients(
                {makeOperand(rowCount, depth), makeOperand(depth, columnCount)},
                [](const Tensors& in) { return cpu::matmul(in[0], in[1]); },
                [](const Tensors& in) { return in[0].bmm(in[1]); });
        }
    }

    void fusedLinearMatchesLibTorch() { verifyFusedLinear(101, 600, 403); }

    void int16LinearMatchesLibTorch() {
        const Runtime runtime = enableInt16Gemm({});
        if (!runtime.usesInt16Gemm) QSKIP("The int16 kernels need AVX2, without AVX-512.");
        for (const auto [rowCount, depth, columnCount] : {std::array{1, 1, 1}, {101, 600, 403}, {50, 3072, 16}})
            verifyFusedLinear(rowCount, depth, columnCount, runtime, int16Tolerance);

        // Parallel rows give the largest sums. Each row has its own scale, and a zero row must not give NaN.
        const Tensor weight = torch::randn({24, 5000});
        const Tensor rowScales = torch::logspace(-6, 6, 24).unsqueeze(1);
        const FusedLinear layer(weight, torch::zeros(24), FusedLinear::Activation::none, runtime);
        DN_COMPARE_TENSORS(layer(weight * rowScales) / rowScales, weight.mm(weight.t()), int16Tolerance);
        DN_COMPARE_TENSORS(layer(torch::zeros({1, 5000})), torch::zeros({1, 24}));
    }

    void attentionMatchesLibTorch() {
        constexpr int headCount = 2;
        constexpr int width = headCount * 64;
        for (const auto [windowCount, queryCount, keyCount] :
             {std::array{1, 1, 1}, {1, 8, 8}, {1, 51, 51}, {1, 530, 530}, {1, 9, 70}, {5, 4, 16}, {3, 49, 196}}) {
            const Tensor queries = torch::randn({windowCount * queryCount, width}) * 3;
            const Tensor keysAndValues = torch::randn({windowCount * keyCount, 2 * width}) * 3;
            const auto attend = [&](torch::ScalarType dtype, const Runtime& runtime = {}) {
                const auto parts = keysAndValues.to(dtype).chunk(2, 1);
                return computeAttention(queries.to(dtype), parts[0], parts[1], headCount, windowCount, runtime);
            };
            DN_COMPARE_TENSORS(attend(torch::kFloat), attend(torch::kDouble), fp32Tolerance);
            DN_COMPARE_TENSORS(attend(torch::kFloat, enableInt16Gemm({})), attend(torch::kDouble), int16Tolerance);
        }
    }

    void rowOperatorsMatchLibTorch() {
        for (const int columnCount : {3, 96, 101}) {
            const Tensor values = torch::randn({700, columnCount}) + 3;
            const Tensor referenceValues = values.to(torch::kDouble);
            DN_COMPARE_TENSORS(normalizeRows(values), torch::layer_norm(referenceValues, {columnCount}), fp32Tolerance);
            DN_COMPARE_TENSORS(softmaxRows(values, 8), (referenceValues * 8).softmax(1), fp32Tolerance);
        }
    }

    void fullyConnectedLayersMatchLibTorch_data() {
        QTest::addColumn<int>("kernelSize");
        QTest::addColumn<int>("inputSide");
        QTest::addColumn<bool>("transposed");
        QTest::newRow("fc6") << 7 << 7 << false;
        QTest::newRow("fc6 over an image") << 7 << 9 << false;
        QTest::newRow("fc7") << 1 << 2 << false;
        QTest::newRow("fc6-deconv") << 7 << 1 << true;
    }

    void fullyConnectedLayersMatchLibTorch() {
        QFETCH(const int, kernelSize);
        QFETCH(const int, inputSide);
        QFETCH(const bool, transposed);
        verifyFullyConnectedLayer(kernelSize, inputSide, transposed);
    }

    void addResizedMapsMatchesLibTorch() {
        const auto verifyResize = [](const MapShape& coarseShape, int height, int width) {
            const MapShape shape{coarseShape[0], coarseShape[1], height, width};
            compareOutputsAndGradients(
                {makeRandomMaps(shape), makeRandomMaps(shape).contiguous(), makeRandomMaps(coarseShape)},
                [](const Tensors& in) { return addResizedMaps({in[0], in[1]}, in[2], true); },
                [&](const Tensors& in) { return (in[0] + in[1] + resizeFeatureMaps(in[2], height, width)).relu(); });
        };
        for (const int channelCount : {1, 8, 21}) {
            verifyResize({2, channelCount, 7, 5}, 14, 10);
            verifyResize({3, channelCount, 4, 9}, 29, 6);
        }
    }

    void poolingMatchesLibTorchExactly() {
        const auto poolAndUnpool = [](const Tensors& in) {
            const PoolResult pooled = pool(in[0]);
            return unpool(pooled.values * 2, pooled.switches);
        };
        for (const auto dtype : {torch::kFloat, torch::kBFloat16}) {
            for (const int channelCount : {1, 3, 8, 21}) {
                // Rounding creates many ties.
                const Tensor maps = makeRandomMaps({2, channelCount, 6, 10}).round().to(dtype);
                compareOutputsAndGradients({maps}, poolAndUnpool, poolAndUnpool, {.maxError = 0});
            }
        }
    }

    void convolutionAndPoolingPropagateNan() {
        const Tensor maps = makeRandomMaps({1, 8, 8, 8});
        maps[0][3][5][5] = std::nanf("");
        for (const int kernelSize : {1, 3}) {
            const Tensor convolved =
                cpu::convolve(maps, torch::randn({8, 8, kernelSize, kernelSize}), {}, {kernelSize / 2}, true);
            QCOMPARE(pool(convolved).values[0][0][2][2].item<float>(), std::nanf(""));
        }
    }

    /// bf16 uses the same code path on hardware that supports it.
    void fallsBackToOneDnnWithoutAvx2() {
        const auto restrictTargets = [](std::int64_t targets) {
            hwy::SetSupportedTargetsForTest(targets);
            hwy::GetChosenTarget().DeInit();
        };
        restrictTargets(HWY_STATIC_TARGET);
        const auto restore = qScopeGuard([&] { restrictTargets(0); });
        verifyConvolution({{2, 9, 11, 6}, 17});
        verifyFusedLinear(11, 60, 43);
        verifyFullyConnectedLayer(7, 9, false);
        verifyFullyConnectedLayer(7, 1, true);
    }
};

DN_TEST(KernelsTest);
#include "kernels_test.moc"
