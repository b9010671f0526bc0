#include <ATen/Parallel.h>

#include <QScopeGuard>

#include "core/io/image_file.h"
#include "core/nn/adapters/network_model.h"
#include "core/nn/backbones/vgg.h"
#include "core/nn/load_model.h"
#include "core/nn/models/fast/crop_features.h"
#include "core/platform/hub/download.h"
#include "core/platform/locations.h"
#include "core/training/optim/losses.h"
#include "core/training/optim/optimizer.h"
#include "tests/support/capture_error.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"
#include "tests/support/tensors/test_networks.h"

using namespace dn;
using namespace dn::test;

class NetworksTest : public QObject {
    Q_OBJECT

    /// Writes the data that tests/reference/check_deconvnet.py compares: a compact DeconvNet's weights, inputs and
    /// inference scores, and its loss, gradients and weights over two SGD steps.
    static void writeDeconvNetCase(const std::filesystem::path& file) {
        const ClassTable classes = makeClassTable({"a", "b", "c"});
        const auto network = makeSeededNetwork("deconvnet-compact", classes, {.dtype = torch::kDouble});
        NamedTensors tensors;
        for (const auto& [name, tensor] : getStateDict(*network)) {
            // Newly initialized batch norm is the identity, which would hide folding errors.
            if (tensor.dim() == 1) tensor.detach().add_(torch::rand_like(tensor) * 0.2);
            if (name.contains("deconv") && tensor.dim() == 4) tensor.detach().mul_(8);
            tensors["start." + name] = tensor.detach().clone();
        }
        const Tensor pixels = tensors["pixels"] = torch::randint(256, {3, 224, 224, 3}, torch::kByte);
        const Tensor labels = tensors["labels"] = (pixels.select(3, 0) / 64).to(torch::kByte);
        labels.masked_fill_(labels.eq(3), ignoreId);

        const auto frozenNetwork = makeSeededNetwork("deconvnet-compact", classes);
        loadStateDict(*frozenNetwork, {file, getStateDict(*network)});
        frozenNetwork->freeze();
        tensors["scores"] = frozenNetwork->createBoxDecoder({}, pixels)({}, nullptr).scores;

        Optimizer optimizer(*network, {.optimizer = OptimizerKind::sgd, .momentum = 0.9, .weightDecay = 0.05});
        const Tensor loss = tensors["loss"] =
            computeClassLoss(network->createBoxDecoder({}, pixels)({}, nullptr).scores, labels, 0);
        loss.backward();
        for (const auto& item : network->named_parameters()) tensors["gradient." + item.key()] = item.value().grad();
        for (const int step : {1, 2}) optimizer.updateParameters(0.1, step);
        for (const auto& [name, tensor] : getStateDict(*network)) tensors["end." + name] = tensor;
        writeWeights(file, tensors, {});
    }

    /// Returns [rows, columns, 2]: the (x, y) center of each cell of a grid that covers `box`.
    static Tensor makeCellCenters(const Box& box, Size gridSize) {
        const auto makeAxisCenters = [](int begin, int length, int cellCount) {
            return (torch::arange(cellCount) + 0.5) * length / cellCount + begin;
        };
        return torch::stack(torch::meshgrid({makeAxisCenters(box.x0, box.width(), gridSize.width),
                                             makeAxisCenters(box.y0, box.height(), gridSize.height)},
                                            "xy"),
                            2);
    }

private Q_SLOTS:
    void deconvNetVgg16HasExpectedParametersAndLayers() {
        const auto model = createRandomModel("deconvnet-vgg16", {.device = "cpu"});
        QCOMPARE(model->info().parameterCount, 251'805'653);

        const auto image = std::make_shared<const Image>(Size{64, 48});
        const BoxTrace trace = model->encode(image, image->bounds(), {})->boxScorer->traceBox({10, 10, 40, 30});
        QStringList layers;
        for (const auto& [name, values] : trace.activations)
            layers << QString("%1@%2").arg(name.c_str()).arg(values.width());
        QCOMPARE(layers.join(' '),
                 "fc6-deconv@7 unpool5@14 deconv5_1@14 deconv5_2@14 deconv5_3@14 unpool4@28 deconv4_1@28 deconv4_2@28 "
                 "deconv4_3@28 unpool3@56 deconv3_1@56 deconv3_2@56 deconv3_3@56 unpool2@112 deconv2_1@112 "
                 "deconv2_2@112 unpool1@224 deconv1_1@224 deconv1_2@224");
    }

    void deconvNetMatchesPyTorchForwardAndBackward() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory temporaryDirectory;
        writeDeconvNetCase(temporaryDirectory / "case.safetensors");
        DN_RUN_ORACLE("check_deconvnet.py", (temporaryDirectory / "case.safetensors").c_str());
        DN_RUN_ORACLE("check_manual.py", (temporaryDirectory / "case.safetensors").c_str());
    }

    void encoderMatchesTransformersLibrary() {
        DN_NEEDS_ORACLE();
        const auto imagePath = getSamplesDirectory() / "chelsea.png";
        DN_NEEDS(imagePath);
        const TemporaryDirectory temporaryDirectory;
        const Image image = readImage(imagePath);
        const auto network = makeSeededNetwork("deconvnet-fast", getVocClasses());
        const View view =
            network->createView(image, image.bounds(), network->computeViewSize(image.bounds(), 0.6), false, {});
        writeWeights(temporaryDirectory / "case.safetensors", {{"pixels", view.pixels}, {"tokens", view.tokens}}, {});
        DN_RUN_ORACLE("check_dinov2.py", (temporaryDirectory / "case.safetensors").c_str(),
                      fetchHubFile(getPretrainedFile("dinov2-small"), {}).c_str());
    }

    void loadsAllVggLayers_data() {
        QTest::addColumn<QString>("architecture");
        for (const char* name : {"deconvnet-compact", "fcn8s-compact"}) QTest::newRow(name) << name;
    }

    void loadsAllVggLayers() {
        QFETCH(const QString, architecture);
        Weights vggWeights;
        std::map<std::string, Tensor> expected;
        const auto addLayer = [&](const std::string& timmName, const std::string& name, int outChannels, int inChannels,
                                  int kernelSize) {
            expected[name + ".weight"] = vggWeights.tensors[timmName + ".weight"] =
                torch::randn({outChannels, inChannels, kernelSize, kernelSize});
            expected[name + ".bias"] = vggWeights.tensors[timmName + ".bias"] = torch::randn(outChannels);
        };
        const std::array timmIndices{0, 2, 5, 7, 10, 12, 14, 17, 19, 21, 24, 26, 28};
        const std::array names{"conv1_1", "conv1_2", "conv2_1", "conv2_2", "conv3_1", "conv3_2", "conv3_3",
                               "conv4_1", "conv4_2", "conv4_3", "conv5_1", "conv5_2", "conv5_3"};
        const std::array widths{3, 8, 8, 16, 16, 32, 32, 32, 64, 64, 64, 64, 64, 64};
        for (std::size_t index = 0; index < names.size(); ++index) {
            addLayer("features." + std::to_string(timmIndices.at(index)), names.at(index), widths.at(index + 1),
                     widths.at(index), 3);
        }
        addLayer("pre_logits.fc1", "fc6", 128, 64, 7);
        addLayer("pre_logits.fc2", "fc7", 128, 128, 1);

        const auto network = makeSeededNetwork(architecture.toStdString(), getVocClasses());
        loadVggWeights(*network, vggWeights);
        NamedTensors actual = getStateDict(*network);
        for (const auto& [name, tensor] : expected) {
            const std::string mismatch = describeMismatch(actual[name], tensor);
            QVERIFY2(mismatch.empty(), std::format("{}: {}", name, mismatch).c_str());
        }
    }

    void cropFeaturesAlignWithPixels() {
        constexpr int side = 14;
        const Box window{30, 50, 2160, 2010};
        // Each token holds the coordinates of its center, which interpolation must reproduce.
        const View view{.window = window, .tokens = makeCellCenters(window, {32, 30})};
        // Downsampling averages over several 66-pixel tokens, which is only approximately linear.
        for (const auto& [box, maxPixelError] :
             {std::pair{Box{400, 611, 523, 734}, 0.01}, std::pair{Box{300, 280, 1800, 1780}, 66.0 / 10}}) {
            const auto [tokenSlice, bounds] = sliceTokens(view, box);
            for (const Orientation& orientation :
                 {Orientation{}, Orientation{.flipHorizontal = true, .transpose = true}}) {
                const std::array crops{Crop{box, {bounds, tokenSlice}, orientation}};
                DN_COMPARE_TENSORS(toChannelsLast(cropFeatures(crops, &Features::shapeFeatures, side))[0],
                                   orientation(makeCellCenters(box, {side, side})),
                                   {ErrorMetric::maxAbsolute, maxPixelError});
            }
        }
    }

    void boxScoresAreIndependentOfThreadCount() {
        const auto image = std::make_shared<Image>(Size{60, 40}, Rgb{200, 205, 190});
        image->paste(Image({20, 15}, {170, 30, 40}), {8, 6});
        const std::array boxes{Box{8, 6, 28, 21}, Box{0, 0, 60, 40}, Box{30, 20, 55, 38}, Box{2, 2, 20, 30}};
        const auto encoding =
            loadModel({.device = "cpu", .precision = Precision::fp32}, {})->encode(image, image->bounds(), {});
        const auto restore = qScopeGuard([threadCount = at::get_num_threads()] { at::set_num_threads(threadCount); });
        const auto computeScores = [&](int threadCount) {
            at::set_num_threads(threadCount);
            std::vector<Tensor> scores;
            for (const BoxScores& box : encoding->boxScorer->scoreBoxes(boxes, {}))
                scores.push_back(toTensor(box.scores));
            return torch::stack(scores);
        };
        DN_COMPARE_TENSORS(computeScores(3), computeScores(1), {ErrorMetric::maxAbsolute, 1e-3});
    }

    void reportsLibTorchErrorWithoutStackTrace() {
        const NetworkModel model(
            std::make_shared<MemoryLimitedNetwork>(makeSeededNetwork("deconvnet-compact", getVocClasses()), 0),
            "memory-limited");
        const auto image = std::make_shared<const Image>(Size{28, 28});
        QCOMPARE(captureError([&] { model.encode(image, image->bounds(), {})->boxScorer->traceBox(image->bounds()); }),
                 "simulated out of memory");
    }

    void halvesBatchSizeOnOutOfMemory() {
        const auto recordBatchSizes = [](int capacity) {
            std::vector<int> batchSizes;
            forEachAdaptiveBatch(50, 64, [&](int /*first*/, int count) {
                checkDeviceCapacity(count, capacity);
                batchSizes.push_back(count);
            });
            return batchSizes;
        };
        QCOMPARE(recordBatchSizes(20), (std::vector{12, 12, 12, 12, 2}));
        QVERIFY(captureError([&] { recordBatchSizes(0); }).contains("out of memory at a batch size of 1"));
    }
};

DN_TEST(NetworksTest);
#include "networks_test.moc"
