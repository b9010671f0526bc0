#include "core/evaluation/confusion_matrix.h"
#include "core/inference/pipeline.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/review/sample_project.h"
#include "core/training/import/import_model.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests the paper's architectures with trained weights.
class PaperModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bundledEnsembleSegmentsUnseenScene() {
        const SampleScene scene = drawSampleScene(sampleImageCount);
        const auto image = std::make_shared<const Image>(scene.image);
        Pipeline pipeline(encodeImage(*loadModel({"deconvnet-sample"}, {}), image, {}), {.boxes = 20});
        pipeline.setEnsemblePartner(encodeImage(*loadModel({"fcn8s-sample"}, {}), image, {}));
        for (const Stage stage : pipeline.stages()) {
            ConfusionMatrix confusion;
            confusion.add(scene.labels.classes, pipeline.computeLabels(stage, {}));
            QVERIFY2(confusion.meanIou() > 0.7,
                     (getStageName(stage) + ' ' + std::to_string(confusion.meanIou())).c_str());
        }
        QCOMPARE(pipeline.source().encoding->boxScorer->traceBox({50, 50, 120, 120}).activations.back().layer,
                 "deconv1_2");
    }

    void estimatesBatchNormStatisticsFromImages() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory directory;
        DN_RUN_ORACLE("write_caffemodel.py", "unfolded", directory.path().c_str());
        // A blank image has no proposals, so each crop is the square around the whole image, which the oracle can
        // reproduce.
        for (int index = 0; index < 8; ++index) {
            writeImage(directory / "images" / (std::to_string(index) + ".png"),
                       Image({200, 200}, index < 4 ? Rgb{200, 40, 90} : Rgb{10, 220, 130}));
        }
        importModel({directory / "net.caffemodel", directory / "net.safetensors", directory / "images"}, {});
        DN_RUN_ORACLE("check_batch_norm.py", (directory / "net.safetensors").c_str(), (directory / "images").c_str());
    }
};

DN_TEST(PaperModelsTest);
#include "paper_models_test.moc"
