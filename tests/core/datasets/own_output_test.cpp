#include "core/io/own_output.h"

#include <format>

#include "core/platform/output_policy.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;

class OwnOutputTest : public QObject {
    Q_OBJECT

    using Path = std::filesystem::path;

    static void writePrediction(const Path& file, const std::string& command = "segment") {
        OutputPolicy(command).writePng(file, encodeLabelMap(LabelMap(makeEdgeCaseLabels().classes.size(), 1), {}));
    }

    /// As the released version wrote it, without provenance marks.
    static void writeRun(const Path& directory) {
        writeAtomically(directory / "run.json",
                        R"({"version": 1, "state": "finished", "arguments": [], "validation_images": []})");
        for (const char* name : {"previews/0.jpg", "previews/0-truth.png", "previews/0-12.png", "examples/adapt.png",
                                 "model-labelled/masks/a.png"})
            writeTestImage(directory / name, {8, 8});
    }

    /// Describes the format, images and labels that are read from `source`.
    static QString describeDataset(const Path& source) {
        const DatasetIndex index = openSource(source);
        std::vector<std::string> lines{index.formatTitle.englishText()};
        for (const DatasetItem& item : index.items) {
            lines.push_back(item.imageFile.string());
            if (!item.loadLabels) continue;
            const Labels labels = loadItemLabels(index, item.name);
            lines.push_back(formatLabelMap(labels.classes).toStdString() + (labels.objects.empty() ? "" : " objects"));
        }
        return joinLines(lines) + joinLines(index.diagnostics->problems());
    }

    static void writeSideBySideDataset(const Path& directory) {
        const Labels labels = makeEdgeCaseLabels();
        for (const char* stem : {"a", "b"}) {
            writeTestImage(directory / std::format("{}.jpg", stem), labels.classes.size());
            writeAtomically(directory / std::format("{}.png", stem),
                            encodeLabelMap(labels.classes, makeEdgeCaseClasses()));
        }
    }

private slots:
    void outputInsideDatasetDoesNotChangeIt_data() {
        QTest::addColumn<QString>("format");
        for (const char* format : {"side by side", "masks", "voc", "coco", "yolo", "labelme", "cvat-xml"})
            QTest::newRow(format) << format;
    }

    void outputInsideDatasetDoesNotChangeIt() {
        QFETCH(QString, format);
        const TemporaryDirectory directory;
        writeSideBySideDataset(directory / "source");
        const Path data = directory / (format == "side by side" ? "source" : "data");
        if (format != "side by side") convertDataset(directory / "source", data, format);
        const QString expected = describeDataset(data);
        const auto expectedImages = listDataImages(data);

        writeRun(data / "run");
        writeRun(data / "images/runs/second");
        for (const char* name : {"predicted/a.png", "annotations/a.png", "instances/b.png", "images/b_mask.png"})
            writePrediction(data / name);
        writePrediction(data / "similar/a.png", "find-similar");
        for (const char* exportFormat : {"coco", "masks", "voc", "project"})
            convertDataset(data, data / "exports" / exportFormat, exportFormat);
        QCOMPARE(describeDataset(data), expected);
        QVERIFY(listDataImages(data) == expectedImages);
    }

    void runInDatasetRootIsSkipped() {
        const TemporaryDirectory directory;
        writeSideBySideDataset(directory.path());
        const QString expected = describeDataset(directory.path());
        writeRun(directory.path());
        QCOMPARE(describeDataset(directory.path()), expected);
    }

    void foreignRunFileDoesNotHideImages() {
        const TemporaryDirectory directory;
        writeAtomically(directory / "day1/run.json", R"({"version": 3, "state": "done"})");
        writeTestImage(directory / "day1/previews/a.jpg", {8, 8});
        QCOMPARE(listDataImages(directory.path()).size(), 1);
    }

    void exportIsDataWhenOpenedDirectlyOrMoved() {
        const TemporaryDirectory directory;
        writeSideBySideDataset(directory / "source");
        convertDataset(directory / "source", directory / "source/val", "masks");
        QCOMPARE(openSource(directory / "source/val").items.size(), 2);
        convertDataset(directory / "source", directory / "splits/train", "masks");
        std::filesystem::rename(directory / "source/val", directory / "splits/val");
        QCOMPARE(openSource(directory / "splits").items.size(), 4);
    }

    void predictionsAreLabelsOnlyWhenRequested() {
        const TemporaryDirectory directory;
        const Size size = makeEdgeCaseLabels().classes.size();
        for (const char* name : {"photos/a.jpg", "data/images/a.jpg", "data/images/b.jpg"})
            writeTestImage(directory / name, size);
        for (const char* name : {"photos/out/a.png", "photos/a.png", "data/masks/a.png"})
            writePrediction(directory / name);
        DN_CONTAINS(captureError([&] { openSource(directory / "photos"); }), "Predicted masks were not read");
        const DatasetIndex passed = openSource(directory / "photos/out", {.imageDirectory = directory / "photos"});
        QCOMPARE(loadItemLabels(passed, "a.jpg").classes, LabelMap(size, 1));
        QCOMPARE(loadItemLabels(openSource(directory / "data"), "a.jpg").classes, LabelMap(size, 1));

        // Beside a person's mask, a prediction is not ground truth.
        writeAtomically(directory / "data/masks/b.png", encodeLabelMap(LabelMap(size, 1), {}));
        const DatasetIndex mixed = openSource(directory / "data");
        QVERIFY(!mixed.items.at(0).loadLabels && mixed.items.at(1).loadLabels);
        DN_CONTAINS(joinLines(mixed.diagnostics->notes()), "masks/a.png");
    }

    void sampledSearchFindsOutputAmongManyFiles() {
        const TemporaryDirectory directory;
        std::vector<std::string> files;
        files.reserve(5000);
        for (int index = 0; index < 5000; ++index) files.push_back(std::format("{}.png", index));
        const std::vector<std::string> expected = files;
        for (int index = 0; index < 5; ++index)
            writePrediction(directory / files.emplace_back(std::format("out/{}.png", index)));
        QVERIFY(removeOwnOutput(directory.path(), files, OutputSearch::sampled) == expected);
    }
};

DN_TEST(OwnOutputTest);
#include "own_output_test.moc"
