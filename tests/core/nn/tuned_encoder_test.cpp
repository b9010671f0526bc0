#include "core/nn/backbones/tuned_encoder.h"

#include "core/nn/architectures.h"
#include "core/nn/load_model.h"
#include "core/platform/hub/download.h"
#include "tests/support/capture_error.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

class TunedEncoderTest : public QObject {
    Q_OBJECT

    static ModelMetadata makeMetadata(const std::optional<TunedEncoderSpec>& encoder,
                                      const std::string& architecture = "deconvnet-fast") {
        return {.architecture = architecture, .classes = makeClassTable({"a", "b"}), .tunedEncoder = encoder};
    }

    static Tensor makeRandomPixels(int imageCount) {
        return torch::randint(256, {imageCount, 56, 84, 3}, torch::kByte);
    }

    /// Adds noise, so that the tuned blocks differ from the pretrained ones and no layer is zero.
    static void perturbParameters(const torch::nn::Module& module) {
        for (const Tensor& parameter : module.parameters()) parameter.detach().add_(torch::randn_like(parameter), 0.01);
    }

private Q_SLOTS:
    void init() { at::manual_seed(3); }

    void matchesTransformersForwardAndBackward_data() {
        QTest::addColumn<QString>("encoderName");
        for (const char* name : {"dinov2-small", "dinov2-base"}) QTest::newRow(name) << name;
    }

    void matchesTransformersForwardAndBackward() {
        QFETCH(QString, encoderName);
        const auto hubFile = getHubFilePath(getPretrainedFile(encoderName.toStdString()));
        DN_NEEDS(hubFile);
        DN_NEEDS_ORACLE();
        // Four blocks, so that the gradient of an intermediate output layer is covered too.
        TunedEncoder encoder({encoderName.toStdString(), 4}, {});
        perturbParameters(encoder);
        NamedTensors tensors{{"pixels", makeRandomPixels(2)}};
        const Tensor input = preprocessPixels(tensors["pixels"], {}, {});
        const Tensor tokens = tensors["tokens"] = encoder.forward(input);
        tokens.backward(tensors["outputGradient"] = torch::randn_like(tokens));
        for (const auto& [name, parameter] : getStateDict(encoder)) {
            tensors[name] = parameter.clone();
            tensors["gradient." + name] = parameter.grad().clone();
        }
        encoder.freeze({});
        tensors["frozenTokens"] = runInInferenceMode({}, [&] { return encoder.forward(input); });
        const TemporaryDirectory directory;
        writeWeights(directory / "case.safetensors", tensors, {});
        DN_RUN_ORACLE("check_tuned_encoder.py", (directory / "case.safetensors").c_str(), hubFile.c_str());
    }

    void addingEncoderPreservesScores() {
        for (const char* architecture : {"deconvnet-fast", "deconvnet-fine"}) {
            const auto plain = makeNetwork(makeMetadata({}, architecture), {}, {});
            const auto tuned = makeNetwork(makeMetadata({{"dinov2-small", 1}}, architecture), {}, {});
            Weights weights{.tensors = getStateDict(*plain)};
            weights.tensors.merge(getStateDict(*tuned));
            loadStateDict(*tuned, weights);
            plain->eval();
            tuned->eval();
            const Tensor pixels = makeRandomPixels(2);
            const Tensor tokens = torch::randn({2, 4, 6, plain->backbone()->channelCount()});
            DN_COMPARE_TENSORS(tuned->scoreImage(pixels, tokens), plain->scoreImage(pixels, tokens));
        }
    }

    void computesGradientsUnderAutocast() {
        const Tensor input = preprocessPixels(makeRandomPixels(2), {}, {});
        const Tensor outputGradient = torch::randn({2, 4, 6, 1152});
        const auto computeGradient = [&](const Runtime& runtime) {
            const TunedEncoder encoder({"dinov2-small", 1}, runtime);
            const Tensor tokens = [&] {
                const PrecisionScope precision(runtime);
                return encoder.forward(input);
            }();
            tokens.backward(outputGradient);
            return getStateDict(encoder).at("block11.mlp_fc1_weight").grad();
        };
        DN_COMPARE_TENSORS(computeGradient({.dtype = torch::kBFloat16}), computeGradient({}),
                           {ErrorMetric::l2Relative, 0.2});
    }

    void modelFileHoldsOnlyTunedBlocksAndRestoresScores() {
        const auto network = makeNetwork(makeMetadata({{"dinov2-small", 2}}), {}, {});
        perturbParameters(*network);
        network->eval();
        const TemporaryDirectory directory;
        const auto file = directory / "tuned.safetensors";
        writeWeights(file, getStateDict(*network), serializeModelMetadata(network->metadata()));
        const Weights stored = readWeights(file);
        QVERIFY(stored.tensors.contains("encoder.block10.norm1_weight"));
        QVERIFY(!stored.tensors.contains("encoder.block9.norm1_weight"));

        const auto image = std::make_shared<const Image>(toImage(makeRandomPixels(1)[0]));
        const View view =
            network->createView(*image, image->bounds(), network->computeViewSize(image->bounds()), false, {});
        const Tensor expected = network->scoreImage(view.pixels.unsqueeze(0), view.tokens.unsqueeze(0));
        const auto model = loadModel({file.string(), "cpu", Precision::fp32}, {});
        DN_COMPARE_TENSORS(toTensor(model->encode(image, image->bounds(), {})->imageScorer->scoreImage()),
                           toChannelsLast(expected)[0], {ErrorMetric::maxRelative, 1e-3});
    }

    void onlyFilesWithEncoderHaveVersion3() {
        const std::string plain = serializeModelMetadata(makeMetadata({})).at("deconvnet");
        QVERIFY(plain.contains("\"version\":2") && !plain.contains("encoder"));
        const TunedEncoderSpec spec{"dinov2-base", 4};
        const FileMetadata tuned = serializeModelMetadata(makeMetadata(spec));
        QVERIFY(tuned.at("deconvnet").contains("\"version\":3"));
        QVERIFY(parseModelMetadata(tuned, "model").tunedEncoder == spec);
    }

    void rejectsInvalidEncoderMetadata() {
        const TemporaryDirectory directory;
        const auto captureLoadError = [file = directory / "bad.safetensors"](const ModelMetadata& metadata) {
            writeWeights(file, {}, serializeModelMetadata(metadata));
            return captureError([&] { loadModel({file.string()}, {}); });
        };
        QVERIFY(captureLoadError(makeMetadata({{"vgg16", 1}})).contains("bad.safetensors: unknown encoder 'vgg16'"));
        QVERIFY(captureLoadError(makeMetadata({{"dinov2-small", 13}})).contains("'tunedBlocks' is 13"));
        QVERIFY(captureLoadError(makeMetadata({{"dinov2-small", 1}}, "fcn8s"))
                    .contains("bad.safetensors: the architecture fcn8s cannot have a tuned encoder"));
    }
};

DN_TEST(TunedEncoderTest);
#include "tuned_encoder_test.moc"
