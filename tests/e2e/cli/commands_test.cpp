
#include <QJsonArray>

#include "core/io/image_file.h"
#include "core/io/tiff_file.h"
#include "core/platform/files.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests the behavior common to all commands, and the commands that write masks.
class CommandsTest : public CommandFixture {
    Q_OBJECT

    static Mask makeBoxMask(const Box& box) {
        Mask mask(makeFakeScene().size());
        mask.paste(Mask(box.size(), 255), {box.x0, box.y0});
        return mask;
    }

private slots:
    void segmentsEveryPageWithModelIntensityRanges() {
        ImagePlanes planes{{ObjectMap({40, 30}, 900), ObjectMap({40, 30}, 3000)}};
        writeAtomically("in/a.tif", encodeTiffChannels(planes));
        model_->mutableInfo().decodeOptions.intensity = {{0, 999}, {0, 65'535}};
        QCOMPARE(runCommand({"segment", "in", "-o", "own"}), 0);
        QCOMPARE(readLabelMap("own/a.png").at(5, 5), 1);
        QCOMPARE(runCommand({"segment", "in", "-o", "given", "--intensity", "0-65535,0-3100"}), 0);
        QCOMPARE(readLabelMap("given/a.png").at(5, 5), 2);
        QCOMPARE(runCommand({"segment", "in", "-o", "pages", "--pages", "images"}), 0);
        QCOMPARE(listImages("pages"), (std::vector<fs::path>{"a.png", "a_page2.png"}));
        QCOMPARE(runCommand({"segment", "in", "-o", "wrong", "--intensity", "7"}), 2);

        model_->mutableInfo().decodeOptions = {};
        QCOMPARE(runCommand({"proposals", "in"}), 0);
        QVERIFY2(standardError_.contains("measured on these: --intensity "), qPrintable(standardError_));
    }

    void segmentMirrorsDirectoriesAndResolvesNameCollisions() {
        writeScenes({"in/a.png", "in/a.bmp", "in/deep/b c.png", "x/same.png", "y/same.png"});
        QCOMPARE(runCommand({"segment", "in", "x/same.png", "y", "in/a.png", "-o", "out", "--no-crf"}), 0);
        QCOMPARE(standardOutput_ + standardError_, QString());
        const std::vector<fs::path> expected{"a.bmp.png", "a.png.png", "deep/b c.png", "x/same.png.png",
                                             "y/same.png.png"};
        QCOMPARE(listImages("out"), expected);
        QCOMPARE(readLabelMap("out/deep/b c.png"), computeFakeLabels(makeFakeScene()));
    }

    void acceptsDirectoryNamedLikeListOrCommand() {
        writeScenes({"[a,b]/x.png", "train/y.png"});
        QCOMPARE(runCommand({"segment", "[a,b]", "train", "-o", "out", "--no-crf"}), 0);
        QCOMPARE(listImages("out"), (std::vector<fs::path>{"x.png", "y.png"}));
    }

    void segmentWritesEveryStageFromOnePass() {
        writeScenes({"a.png"});
        QCOMPARE(runCommand({"segment", "a.png", "-o", "out", "--stages", "--boxes", "1"}), 0);
        QCOMPARE(listImages("out").size(), 7U);
        QCOMPARE(model_->calls().scoredBoxCount.load(), 1);
        QCOMPARE(readLabelMap("out/stages/boxes/a.png").at(120, 30), 0);
        QCOMPARE(readLabelMap("out/stages/image-crf/a.png").at(120, 30), 2);
    }

    void reportsInvalidFilesAndContinues() {
        writeScenes({"in/a.png", "in/z.png"});
        writeAtomically("in/cut.png", readBytes("in/a.png").substr(0, 100));
        writeAtomically("in/empty.jpg", "");
        QCOMPARE(runCommand({"segment", "in", "missing.jpg", "-o", "out"}), 1);
        for (const char* name : {"cut.png", "empty.jpg", "missing.jpg"}) QCOMPARE(standardError_.count(name), 1);
        QCOMPARE(listImages("out"), (std::vector<fs::path>{"a.png", "z.png"}));
    }

    void neverOverwritesInputsOrSegmentsOutputs() {
        writeScenes({"in/a.png"});
        QCOMPARE(runCommand({"segment", "in", "-o", "in/"}), 2);
        QCOMPARE(runCommand({"prompt", "in/a.png", "--include", "20,20", "-o", "in/./a.png"}), 1);
        writeScenes({"in/a.bmp"});
        QCOMPARE(runCommand({"segment", "in/a.bmp", "-o", "in"}), 2);
        fs::remove("in/a.bmp");
        QCOMPARE(readImage("in/a.png"), makeFakeScene());
        for (int run = 0; run < 2; ++run) QCOMPARE(runCommand({"segment", "in", "-o", "in/masks/"}), 0);
        QCOMPARE(listImages("in/masks"), std::vector<fs::path>{"a.png"});
    }

    void reportsInvalidOutputDirectoryOnce() {
        writeScenes({"a.png", "b.png"});
        QCOMPARE(runCommand({"segment", "a.png", "b.png", "-o", "a.png/out"}), 1);
        QCOMPARE(standardError_.count("a.png/out"), 1);
        QCOMPARE(model_->calls().encodeCount.load(), 0);
    }

    void cancellationLeavesOnlyCompleteMasks() {
        writeScenes({"in/a.png", "in/b.png", "in/c.png"});
        model_->calls().beforeCall = [this](std::string_view name) {
            if (name == "encode" && model_->calls().encodeCount == 1) stopSource_.request_stop();
        };
        QCOMPARE(runCommand({"segment", "in", "-o", "out"}, 80), 1);
        QVERIFY(standardError_.startsWith("\rSegmenting ["));
        QVERIFY(standardError_.endsWith("\r\x1b[Kdeconvnet: stopped\n"));
        QCOMPARE(std::distance(fs::directory_iterator("out"), {}), 1);
        QCOMPARE(readLabelMap("out/a.png"), computeFakeLabels(makeFakeScene()));
    }

    void segmentExportsDatasetDirectly() {
        writeScenes({"in/a.png", "in/deep/b.png"});
        QCOMPARE(runCommand({"segment", "in", "-o", "task.zip", "--to", "cvat", "--no-crf"}), 0);
        QCOMPARE(runCommand({"convert", "task.zip", "back", "--to", "masks"}), 0);
        QCOMPARE(readLabelMap("back/masks/deep/b.png"), computeFakeLabels(makeFakeScene()));
        QCOMPARE(readText("back/classes.txt"), "background\nred\ngreen\nblue\n");
    }

    void convertReportsMissingImagesAndNeverOverwrites() {
        writeScenes({"in/images/a.png"});
        for (const char* mask : {"in/masks/a.png", "in/masks/lost.png"})
            writeLabelMap(mask, computeFakeLabels(makeFakeScene()), {});
        QCOMPARE(runCommand({"convert", "in", "out", "--to", "labelme"}), 1);
        QVERIFY(standardError_.contains("lost.png") && standardOutput_.contains("Wrote 1 image") &&
                fs::exists("out/a.json"));
        QCOMPARE(runCommand({"convert", "in", "out", "--to", "coco"}), 1);
        QVERIFY(standardError_.contains("exists already") && !fs::exists("out/annotations"));
        QCOMPARE(runCommand({"convert", "in", "other", "--to", "gif"}), 2);
    }

    void convertPrintsLossesAndDryRunWritesNothing() {
        writeScenes({"in/a.png"});
        writeAtomically("in/set.json", R"({"images": [{"id": 1, "file_name": "a.png"}],
            "categories": [{"id": 1, "name": "red"}],
            "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "iscrowd": 1, "bbox": [1, 1, 4, 4]}]})");
        const char* loss = "Lost in yolo: Crowds that become ordinary objects: 1";
        QCOMPARE(runCommand({"convert", "in", "out", "--to", "yolo", "--dry-run"}), 0);
        QVERIFY(standardError_.contains(loss) && standardOutput_.contains("Would write 1 image") && !fs::exists("out"));
        QCOMPARE(runCommand({"convert", "in", "out", "--to", "yolo"}), 0);
        QVERIFY(standardError_.contains(loss) && fs::exists("out/data.yaml"));
    }

    void usageErrorsExitWithStatusTwo() {
        writeScenes({"a.png"});
        for (const QString line :
             {"", "frobnicate", "segment a.png", "segment a.png -o o --boxes -1", "segment a.png -o o --box-weight nan",
              "segment a.png -o o --aggregation mean", "prompt a.png -o m.png", "prompt a.png --box 1,2,3 -o m.png",
              "prompt a.png --box 9,9,3,3 -o m.png", "prompt a.png --include x,y -o m.png", "prompt a.png --batch b"}) {
            std::vector<std::string> arguments;
            for (const QString& argument : line.split(' ', Qt::SkipEmptyParts))
                arguments.push_back(argument.toStdString());
            QVERIFY2(runCommand(arguments) == 2 && standardOutput_.isEmpty() && !standardError_.isEmpty(),
                     qPrintable(line));
        }
    }

    void everyCommandHasHelp() {
        for (const cli::CommandEntry& entry : cli::listCommands()) {
            QCOMPARE(runCommand({entry.name, "--help"}), 0);
            QVERIFY(standardOutput_.contains(entry.summary));
        }
    }

    void proposalsAreSortedByScore() {
        writeScenes({"a \"b\".png"});
        QCOMPARE(runCommand({"proposals", "a \"b\".png", "--json", "--boxes", "2"}), 0);
        QCOMPARE(parseJsonOutput()["image"].toString(), "a \"b\".png");
        QCOMPARE(parseJsonOutput()["boxes"].toArray(),
                 (QJsonArray{QJsonArray{10, 10, 70, 60}, QJsonArray{100, 20, 140, 50}}));
    }

    void promptAcceptsBoxesAndClicks() {
        writeScenes({"a.png"});
        QCOMPARE(runCommand({"prompt", "a.png", "--box", "-5,-5,75,65", "-o", "red.png"}), 0);
        QCOMPARE(readLabelMap("red.png"), makeBoxMask(fakeRedBox));
        QCOMPARE(runCommand({"prompt", "--include", "20,20", "--include", "120,30", "--exclude", "21,21", "a.png", "-o",
                             "g.png"}),
                 0);
        QCOMPARE(readLabelMap("g.png"), makeBoxMask(fakeGreenBox));
        QCOMPARE(runCommand({"prompt", "a.png", "--include", "160,5", "-o", "none.png"}), 1);
        QVERIFY(standardError_.contains("a.png: the point 160,5 is outside"));
    }

    void promptFallsBackOnlyIfNoPromptModelIsNamed() {
        writeScenes({"a.png"});
        promptModelError_ = "the network is unreachable";
        QCOMPARE(runCommand({"prompt", "a.png", "--include", "20,20", "-o", "red.png"}), 0);
        QCOMPARE(readLabelMap("red.png"), makeBoxMask(fakeRedBox));
        QVERIFY2(standardError_.contains("decoder of deconvnet-fast. the network is unreachable"),
                 qPrintable(standardError_));

        QCOMPARE(
            runCommand({"prompt", "a.png", "--include", "20,20", "-o", "b.png", "--prompt-model", "sam2.1-hiera-tiny"}),
            1);
        QVERIFY(standardError_.contains("the network is unreachable") && !std::filesystem::exists("b.png"));
        QCOMPARE(
            runCommand({"prompt", "a.png", "--include", "20,20", "-o", "b.png", "--prompt-model", "deconvnet-fast"}),
            0);
        QCOMPARE(standardError_, "");
    }

    void promptBatchEncodesEachImageOnce() {
        writeScenes({"a.png", "b.png"});
        writeAtomically(
            "batch.jsonl",
            "\xEF\xBB\xBF"
            R"({"image": "a.png", "box": [10, 10, 70.0, 60], "include": [], "exclude": [], "output": "1.png"})"
            "\r\n\r\n"
            R"({"image": "b.png", "box": null, "include": [[120, 30]], "output": "2.png"})"
            "\nnot JSON\n"
            R"({"image": "a.png", "include": [[70, 90]], "output": "3.png"})");
        QCOMPARE(runCommand({"prompt", "--batch", "batch.jsonl"}), 1);
        QVERIFY2(standardError_.startsWith("deconvnet: batch.jsonl:4: invalid JSON"), qPrintable(standardError_));
        QCOMPARE(standardError_.count('\n'), 1);
        QCOMPARE(model_->calls().encodeCount.load(), 2 * 2);  // The fake is both the prompt model and its guide.
        QCOMPARE(readLabelMap("1.png"), makeBoxMask(fakeRedBox));
        QCOMPARE(readLabelMap("2.png"), makeBoxMask(fakeGreenBox));
        QCOMPARE(readLabelMap("3.png"), makeBoxMask(fakeBlueBox));
    }

    void flagsOverridePresetInAnyOrder() {
        writeScenes({"a.png"});
        QCOMPARE(runCommand({"segment", "a.png", "-o", "out", "--preset", "release"}), 0);
        QCOMPARE(model_->calls().proposeCount.load(), 0);
        model_->calls().scoredBoxCount = 0;
        QCOMPARE(runCommand({"segment", "a.png", "-o", "out", "--proposals", "model", "--preset", "release"}), 0);
        QCOMPARE(model_->calls().proposeCount.load(), 1);
        QCOMPARE(model_->calls().scoredBoxCount.load(), 1);
    }
};

DN_TEST(CommandsTest);
#include "commands_test.moc"
