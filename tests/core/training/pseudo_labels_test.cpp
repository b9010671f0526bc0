#include "core/datasets/formats/voc/voc_boxes.h"
#include "core/evaluation/confusion_matrix.h"
#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/runs/run_ownership.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class PseudoLabelsTest : public QObject {
    Q_OBJECT

    const ClassTable classes_ = makeClassTable({"background", "red", "blue"});

private Q_SLOTS:
    void pseudoLabelsOnlyImagesOutsideAllSplits() {
        const TemporaryDirectory temporaryDirectory;
        writeVocBlockScenes(temporaryDirectory / "voc");
        const std::vector<BoxAnnotatedImage> boxOnlyImages =
            readBoxOnlyImages(temporaryDirectory / "voc", classes_, {});
        QCOMPARE(boxOnlyImages.size(), 2);
        const LabelMap groundTruth = makeBlockScene(3).second;
        QCOMPARE(boxOnlyImages[0].objects.at(0).box,
                 listObjects({groundTruth, labelConnectedComponents(groundTruth, 0)}).at(0).box);

        writeAtomically(temporaryDirectory / "recipe.json",
                        R"({"architecture": "deconvnet-fast", "start": "deconvnet-fast", "stages": [
                            {"name": "more", "steps": 1, "regions": 1, "frozen": ["object."], "boxOnlyImages": 1}]})");
        const RunDirectory run{temporaryDirectory / "run"};
        train({.dataset = temporaryDirectory / "voc",
               .runDirectory = run.root,
               .recipe = (temporaryDirectory / "recipe.json").string()},
              {});
        QCOMPARE(listFiles(run.pseudoLabelsDirectory() / "masks"), std::vector<std::string>{"3.png"});
        ConfusionMatrix confusion;
        confusion.add(readLabelMap(run.pseudoLabelsDirectory() / "masks/3.png"), groundTruth);
        QVERIFY(confusion.meanIou() > 0.9);
        QVERIFY(confusion.iou(1) && confusion.iou(2));

        removeTrainerFiles(run);
        QVERIFY(!exists(run.pseudoLabelsDirectory()) && !exists(run.examplesDirectory()));
    }
};

DN_TEST(PseudoLabelsTest);
#include "pseudo_labels_test.moc"
