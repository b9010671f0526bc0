#include "core/platform/files.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests the commands `evaluate`, `table` and `submission`.
class ScoringTest : public CommandFixture {
    Q_OBJECT

    static void writeLabeledScenes(int count) {
        for (int index = 0; index < count; ++index) {
            const std::string name = std::to_string(index) + ".png";
            writeScenes({"data/images/" + name});
            writeLabelMap("data/masks/" + name, computeFakeLabels(makeFakeScene()), {});
        }
        writeAtomically("data/classes.txt", "background\nred\ngreen\nblue\n");
    }

private slots:
    void evaluateMatchesClassesByName() {
        // The ground truth uses different class ids, and labels half of the green object as background.
        LabelMap groundTruth(makeFakeScene().size());
        groundTruth.paste(LabelMap(fakeRedBox.size(), 3), {fakeRedBox.x0, fakeRedBox.y0});
        groundTruth.paste(LabelMap({20, 30}, 1), {fakeGreenBox.x0, fakeGreenBox.y0});
        groundTruth.paste(LabelMap(fakeBlueBox.size(), ignoreId), {fakeBlueBox.x0, fakeBlueBox.y0});
        writeScenes({"data/images/a.png"});
        writeLabelMap("data/masks/a.png", groundTruth, {});
        writeAtomically("data/classes.txt", "background\nGreen\nblue\nred\n");
        QCOMPARE(runCommand({"evaluate", "data", "--json", "--stages", "--boxes", "1"}), 0);
        const double backgroundArea = 160 * 120 - 3000 - 600 - 576;
        QCOMPARE(parseJsonOutput()["mean_iou"].toDouble(), ((backgroundArea - 600) / backgroundArea + 0.5 + 1) / 3);
        QCOMPARE(parseJsonOutput()["confusion"][0][1].toInt(), 600);
        QVERIFY(parseJsonOutput()["classes"][2]["iou"].isNull());
        QCOMPARE(parseJsonOutput()["stages"]["boxes"]["classes"][1]["iou"].toDouble(-1), 0.0);
        QCOMPARE(model_->calls().encodeCount.load(), 1);

        QCOMPARE(runCommand({"evaluate", "data"}), 0);
        QVERIFY2(standardOutput_.contains("Green           0.5000"), qPrintable(standardOutput_));
        writeAtomically("data/classes.txt", "background\ncell\nwall\ncrack\n");
        QCOMPARE(runCommand({"evaluate", "data"}), 1);
        QVERIFY(standardError_.contains("has none of the data set's classes"));
    }

    void evaluateSamplesEvenlyAndReportsErrorAnalysis() {
        writeLabeledScenes(4);
        writeLabelMap("data/masks/1.png", LabelMap(makeFakeScene().size()), {});
        QCOMPARE(
            runCommand({"evaluate", "data", "--json", "--limit", "2", "--path", "boxes", "--boxes", "1", "--no-crf"}),
            0);
        QCOMPARE(parseJsonOutput()["images"].toInt(), 2);
        QCOMPARE(parseJsonOutput()["classes"][1]["iou"].toDouble(), 1.0);
        // Only the red object has a box, and the blue one is the only small one.
        QCOMPARE(parseJsonOutput()["by_object_size"][0]["accuracy"].toDouble(-1), 0.0);
        QCOMPARE(parseJsonOutput()["by_object_size"][1]["objects"].toInt(), 4);
        QCOMPARE(parseJsonOutput()["by_object_size"][1]["found"].toInt(), 2);
        QCOMPARE(parseJsonOutput()["by_boundary_distance"][3]["share_of_mistakes"].toDouble(),
                 (20 * 10 + 4 * 4) / 1776.0);
    }

    void evaluateSkipsInvalidObjectAndExitsWithFailure() {
        writeScenes({"data/a.png"});
        writeAtomically("data/a.json", R"({"imagePath": "a.png", "shapes": [)"
                                       R"({"label": "red", "shape_type": "rectangle", "points": [[10, 10], [69, 59]]},)"
                                       R"({"label": "red", "shape_type": "polygon", "points": [[1, 1]]}]})");
        QCOMPARE(runCommand({"evaluate", "data", "--json"}), 1);
        QVERIFY2(standardError_.contains("a.json") && parseJsonOutput()["mean_iou"].toDouble() > 0.9,
                 qPrintable(standardError_ + standardOutput_));
    }

    void tableMatchesEvaluateAndScoresEachBoxOnce() {
        writeLabeledScenes(2);
        QCOMPARE(runCommand({"table", "data", "--json", "--boxes", "2", "--stage1", "first"}), 0);
        const QJsonValue table = parseJsonOutput();
        QCOMPARE(model_->calls().encodeCount.load(), 2 * 2);
        QCOMPARE(model_->calls().proposeCount.load(), 2 * 2);
        QCOMPARE(model_->calls().scoredBoxCount.load(), 2 * (4 + 2));
        QCOMPARE(model_->calls().scoredImageCount.load(), 2);
        QCOMPARE(table["boxes"].toObject().size(), 8);

        QCOMPARE(runCommand({"evaluate", "data", "--json", "--boxes", "2", "--stages"}), 0);
        QCOMPARE(table["systems"]["whole-image"]["plain"]["classes"], parseJsonOutput()["stages"]["image"]["classes"]);
        QCOMPARE(table["systems"]["ensemble"]["crf"]["classes"],
                 parseJsonOutput()["stages"]["ensemble-crf"]["classes"]);
        QCOMPARE(table["training"]["stage 1 alone"]["plain"]["classes"],
                 parseJsonOutput()["stages"]["boxes"]["classes"]);
        for (const char* boxes : {"1", "2", "200"}) {
            runCommand({"evaluate", "data", "--json", "--boxes", boxes, "--aggregation", "sum", "--path", "boxes",
                        "--no-crf"});
            QCOMPARE(table["boxes"][boxes]["sum"]["mean_iou"].toDouble(-1), parseJsonOutput()["mean_iou"].toDouble());
        }
        model_->mutableInfo().canScoreBoxes = false;
        QCOMPARE(runCommand({"table", "data"}), 0);
        QVERIFY2(standardOutput_.contains("| whole-image              | 1.000") && !standardOutput_.contains("per-box"),
                 qPrintable(standardOutput_));
    }

    void submissionUsesVocLayoutAndIds() {
        writeScenes({"voc/JPEGImages/2008_1.jpg", "voc/JPEGImages/other.jpg"});
        writeAtomically("voc/ImageSets/Segmentation/test.txt", "2008_1\r\n2008_2\r\n");
        QCOMPARE(runCommand({"submission", "voc", "-o", "out"}), 1);
        QVERIFY(standardError_.contains("does not know these of VOC's classes: aeroplane"));

        QVERIFY(!fs::exists("out"));
        model_->mutableInfo().classes[1].name = "person";
        QCOMPARE(runCommand({"submission", "voc", "-o", "out", "--no-crf"}), 1);
        QVERIFY(standardError_.contains("2008_2.jpg"));
        const fs::path mask = "results/VOC2012/Segmentation/comp6_test_cls/2008_1.png";
        QCOMPARE(listImages("out"), std::vector{mask});
        QCOMPARE(readLabelMap("out" / mask).at(30, 30), 15);
    }
};

DN_TEST(ScoringTest);
#include "scoring_test.moc"
