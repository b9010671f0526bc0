#include "core/inference/proposals/edge_boxes.h"
#include "core/platform/files.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class EdgeModelTest : public QObject {
    Q_OBJECT

    static constexpr Box object{70, 50, 150, 110};
    TemporaryDirectory temporaryDirectory_;

    static Image makeTestImage() {
        Image image({220, 160}, {30, 30, 30});
        image.paste(Image(object.size(), {230, 230, 230}), {object.x0, object.y0});
        return image;
    }

    /// Writes a forest of one decision stump in OpenCV's format. It marks the center of a patch as an edge if the
    /// gradient magnitude there (the fourth channel of the 16 × 16 features) reaches `threshold`.
    std::filesystem::path writeForest(const std::string& name, double threshold, int treeCount = 1) const {
        QStringList centerPixels;
        for (int pixel = 0; pixel < 64; ++pixel) centerPixels << QString::number((4 + pixel / 8) * 16 + 4 + pixel % 8);
        const QString text = QString(
                                 "%YAML:1.0\n"
                                 "options: {stride: 2, shrinkNumber: 2, patchSize: 32, patchInnerSize: 16, "
                                 "numberOfGradientOrientations: 4, gradientSmoothingRadius: 0, "
                                 "regFeatureSmoothingRadius: 2, ssFeatureSmoothingRadius: 8, "
                                 "gradientNormalizationRadius: 4, selfsimilarityGridSize: 5, numberOfTrees: TREES, "
                                 "numberOfTreesToEvaluate: 1}\n"
                                 "childs: [[2, 0, 0]]\nfeatureIds: [[904, 0, 0]]\nthresholds: [[LEVEL, 0, 0]]\n"
                                 "edgeBoundaries: [[0, 0, 0, 64]]\nedgeBins: [[MIDDLE]]\n")
                                 .replace("MIDDLE", centerPixels.join(", "))
                                 .replace("TREES", QString::number(treeCount))
                                 .replace("LEVEL", QString::number(threshold));
        writeAtomically(temporaryDirectory_ / name, text.toStdString());
        return temporaryDirectory_ / name;
    }

private slots:
    void usesEdgesFromStructuredForest() {
        const auto proposals =
            computeEdgeBoxes(makeTestImage(), makeTestImage().bounds(), 5, writeForest("keen.yml", 0.2));
        QVERIFY(!proposals.empty());
        QVERIFY(computeIou(proposals.front().box, object) > 0.7);
        QVERIFY(computeEdgeBoxes(makeTestImage(), makeTestImage().bounds(), 5, writeForest("blind.yml", 1000)).empty());
        for (const Size size : {Size{16, 16}, Size{17, 301}})
            QVERIFY(computeEdgeBoxes(Image(size), Box::fromSize(size), 5, temporaryDirectory_ / "keen.yml").empty());
    }

    void rejectsInvalidModelFiles() {
        writeAtomically(temporaryDirectory_ / "page.yml.gz", "<html>Not found</html>");
        writeAtomically(temporaryDirectory_ / "camera.yml", "%YAML:1.0\nwidth: 640\n");
        for (const auto& file :
             {temporaryDirectory_ / "page.yml.gz", temporaryDirectory_ / "camera.yml", writeForest("bare.yml", 1, 0)})
            QVERIFY(captureError([&] { validateEdgeModel(file); }).contains("not a structured edge model"));
        QVERIFY(captureError([&] {
                    validateEdgeModel(temporaryDirectory_ / "absent.yml");
                }).contains("absent.yml: no such file"));
    }

    void cachesProposalsPerImageAndEdgeModel() {
        const auto cacheDirectory = temporaryDirectory_ / "proposals";
        const auto expected = computeEdgeBoxes(makeTestImage(), makeTestImage().bounds(), 3);
        QVERIFY(std::ranges::equal(loadOrComputeEdgeBoxes(makeTestImage(), 3, {}, cacheDirectory), expected, {},
                                   &Proposal::box, &Proposal::box));
        const auto file = cacheDirectory / listFiles(cacheDirectory).at(0);
        writeAtomically(file, "[]");
        QVERIFY(loadOrComputeEdgeBoxes(makeTestImage(), 3, {}, cacheDirectory).empty());

        Image modifiedImage = makeTestImage();
        modifiedImage.at(0, 0) = {};
        QVERIFY(!loadOrComputeEdgeBoxes(modifiedImage, 3, {}, cacheDirectory).empty());
        QVERIFY(!loadOrComputeEdgeBoxes(makeTestImage(), 3, writeForest("stored.yml", 0.2), cacheDirectory).empty());
        writeAtomically(file, "[{");
        QVERIFY(
            captureError([&] { loadOrComputeEdgeBoxes(makeTestImage(), 3, {}, cacheDirectory); }).contains("corrupt"));
    }
};

DN_TEST(EdgeModelTest);
#include "edge_model_test.moc"
