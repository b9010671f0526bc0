#include <torch/utils.h>

#include <format>

#include "core/image/resample.h"
#include "core/inference/pipeline.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/locations.h"
#include "core/review/sample_project.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/test_networks.h"

using namespace dn;
using namespace dn::test;

/// Compares the labels that a network predicts in different floating-point precisions.
class PrecisionTest : public QObject {
    Q_OBJECT

    static double computeMeanValue(const Tensor& values) { return values.to(torch::kDouble).mean().item<double>(); }

    static void verifyLabelAgreement(const Tensor& actual, const Tensor& expected, const std::string& outputName) {
        // The lowest bf16 agreement measured in these tests is 0.9987 with AVX2 and 0.9977 with LibTorch's scalar
        // kernels. The margin is for CPUs that round differently.
        constexpr double minAgreement = 0.99;
        const double agreement = computeMeanValue(actual.eq(expected));
        QVERIFY2(agreement > minAgreement, std::format("{}: label agreement is {:.4f}, expected more than {}",
                                                       outputName, agreement, minAgreement)
                                               .c_str());
        // A constant prediction must not reach minAgreement.
        const double majorityClassFraction = computeMeanValue(expected.eq(expected.flatten().bincount().argmax()));
        QCOMPARE_LT(majorityClassFraction, 0.95);
    }

    static void compareBf16WithFp32(const std::string& modelName, const Image& image, const SegmentOptions& options) {
        const auto makePipeline = [&](Precision precision) {
            const auto model = loadModel({modelName, "cpu", precision}, {});
            return Pipeline(encodeImage(*model, std::make_shared<const Image>(image), {}), options);
        };
        Pipeline fp32Pipeline = makePipeline(Precision::fp32);
        Pipeline bf16Pipeline = makePipeline(Precision::bf16);
        for (const Stage stage : fp32Pipeline.stages()) {
            verifyLabelAgreement(toTensor(bf16Pipeline.computeLabels(stage, {})),
                                 toTensor(fp32Pipeline.computeLabels(stage, {})), getStageName(stage));
        }
        const Stage finalStage = fp32Pipeline.finalStage();
        QVERIFY2(!toTensor(*bf16Pipeline.computeProbabilities(finalStage, {}))
                      .equal(toTensor(*fp32Pipeline.computeProbabilities(finalStage, {}))),
                 "both pipelines ran in the same precision");
    }

private Q_SLOTS:
    void defaultModelBf16LabelsMatchFp32() {
        const auto imagePath = getSamplesDirectory() / "astronaut.png";
        DN_NEEDS(imagePath);
        const Image image = readImage(imagePath);
        // bf16 is slow on a CPU that only emulates it, so the image is downscaled.
        compareBf16WithFp32(defaultModelName, resampleImage(image, image.bounds(), {84, 84}), {.boxes = 2});
    }

    /// Covers unpooling and deconvolution. This model is trained only on the sample project's synthetic scenes.
    void deconvNetBf16LabelsMatchFp32() {
        compareBf16WithFp32("deconvnet-sample", drawSampleScene(sampleImageCount + 2).image, {.boxes = 6});
    }

    void fp32LabelsMatchDoublePrecision() {
        const torch::NoGradGuard noGradients;
        const auto predictLabels = [](torch::ScalarType dtype) {
            const auto network =
                makeSeededNetwork("deconvnet-compact", makeClassTable({"a", "b", "c", "d"}), {.dtype = dtype});
            for (const auto& item : network->named_parameters()) {
                // Scale up the deconvolution weights; at their initial magnitude almost no signal passes.
                if (item.key().contains("deconv") && item->dim() == 4) item->mul_(8);
            }
            network->freeze();
            const Tensor pixels = torch::randint(256, {3, 224, 224, 3}, torch::kByte);
            const Tensor scores = network->createBoxDecoder({}, pixels)({}, nullptr).scores.to(torch::kFloat);
            // Subtract each class's mean score so that no class wins at every pixel.
            return (scores - scores.mean({0, 2, 3}, true)).argmax(1);
        };
        verifyLabelAgreement(predictLabels(torch::kFloat), predictLabels(torch::kDouble), "box scores");
    }
};

DN_TEST(PrecisionTest);
#include "precision_test.moc"
