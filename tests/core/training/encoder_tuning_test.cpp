#include <format>

#include "core/nn/load_model.h"
#include "core/nn/weights.h"
#include "core/platform/files.h"
#include "core/platform/hub/download.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

class EncoderTuningTest : public QObject {
    Q_OBJECT

    static constexpr const char* cpuEncoder = R"({"name": "dinov2-small", "tunedBlocks": 1, "onCpu": true})";
    static constexpr const char* tunedTensor = "encoder.block11.mlp_fc1_weight";
    static constexpr double learningRate = 0.01;

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;

    TrainOptions makeOptions(const std::string& runName, std::string_view encoder, int steps) const {
        const auto recipe = *temporaryDirectory_ / "recipe.json";
        writeAtomically(recipe, std::format(R"({{"architecture": "deconvnet-fast", "start": "deconvnet-fast",
            "frozen": ["object."], "optimiser": "muon", "regionSide": 56, "validations": 1, "tunesEnsemble": false,
            "encoder": {}, "stages": [{{"name": "tune", "regions": 2, "rate": {}}}]}})",
                                            encoder, learningRate));
        return {.dataset = *temporaryDirectory_ / "data",
                .runDirectory = *temporaryDirectory_ / runName,
                .recipe = recipe.string(),
                .device = "cpu",
                .steps = steps};
    }

    static Weights trainAndReadCheckpoint(const TrainOptions& options) {
        train(options, {});
        return readWeights(RunDirectory{options.runDirectory}.checkpointFile());
    }

private Q_SLOTS:
    void init() {
        temporaryDirectory_ = std::make_unique<TemporaryDirectory>();
        writeBlockScenes(*temporaryDirectory_ / "data", 3);
    }

    void tunesLastBlocksWithAdamAtLowRate() {
        constexpr int steps = 3;
        const Weights weights = trainAndReadCheckpoint(makeOptions("run", cpuEncoder, steps));
        const Weights pretrained = readWeights(fetchHubFile(getPretrainedFile("dinov2-small"), {}));
        const double change = computeError(weights.at(tunedTensor), pretrained.at("encoder.layer.11.mlp.fc1.weight"),
                                           ErrorMetric::maxAbsolute);
        QCOMPARE_GT(change, 0);
        QCOMPARE_LT(change, steps * learningRate * 0.003);
        QVERIFY(weights.tensors.contains("optimiser.encoder/block11/attention_output_dense_weight/squares"));
        QCOMPARE(loadModel({(*temporaryDirectory_ / "run/best.safetensors").string()}, {})->info().classes.size(), 3);
    }

    void gpuEncoderIsSkippedOnCpu() {
        const Weights weights = trainAndReadCheckpoint(makeOptions("run", R"({"name": "dinov2-base"})", 1));
        QVERIFY(!parseModelMetadata(weights.metadata, weights.file).tunedEncoder);
    }

    void resumeAndStartKeepEncoder() {
        const Tensor first = trainAndReadCheckpoint(makeOptions("run", cpuEncoder, 2)).at(tunedTensor).clone();
        TrainOptions resumed = makeOptions("run", "{}", 4);
        resumed.resume = true;
        const Weights resumedWeights = trainAndReadCheckpoint(resumed);
        QVERIFY(!resumedWeights.at(tunedTensor).equal(first));

        TrainOptions started = makeOptions("second", R"({"rateFactor": 0})", 1);
        started.start = resumedWeights.file.string();
        DN_COMPARE_TENSORS(trainAndReadCheckpoint(started).at(tunedTensor), resumedWeights.at(tunedTensor));
    }

    void rejectsUnknownEncoder() {
        QVERIFY(captureError([&] {
                    train(makeOptions("run", R"({"name": "vgg16", "onCpu": true})", 1), {});
                }).contains("unknown encoder 'vgg16'"));
    }
};

DN_TEST(EncoderTuningTest);
#include "encoder_tuning_test.moc"
