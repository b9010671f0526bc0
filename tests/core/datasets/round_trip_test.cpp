#include <numeric>
#include <set>

#include "core/datasets/open_dataset.h"
#include "core/project/labels/fill.h"
#include "core/project/storage/project.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class RoundTripTest : public QObject {
    Q_OBJECT

    static void addFormatRows() {
        QTest::addColumn<QString>("format");
        for (const char* name : {"project", "voc", "cvat", "coco", "labelme", "cvat-xml", "yolo", "masks"})
            QTest::newRow(name) << name;
    }

    /// Returns the edge-case labels as expected after a round trip through `format`.
    static Labels makeExpectedLabels(const QString& format) {
        Labels labels = makeEdgeCaseLabels();
        if (format == "coco" || format == "yolo") std::ranges::replace(labels.classes.pixels(), ignoreId, ClassId{0});
        if (format != "yolo") return labels;
        std::ranges::replace(labels.classes.pixels(), ClassId{7}, ClassId{3});
        for (int y = 3; y < 12; ++y) {
            for (int x = 3; x < 12; ++x) {
                if (labels.objects.at(x, y) != 0) continue;
                labels.classes.at(x, y) = 1;
                labels.objects.at(x, y) = 2;
            }
        }
        return labels;
    }

private slots:
    void preservesLabelsOrReportsLoss_data() { addFormatRows(); }
    void preservesLabelsOrReportsLoss() {
        QFETCH(QString, format);
        for (const char* destination : {"out", "out.zip"}) {
            const TemporaryDirectory tempDirectory;
            const Labels blank{LabelMap({5, 4}), ObjectMap({5, 4})};
            const DatasetIndex source =
                makeDatasetIndex(tempDirectory / "in", {{"图 片/a b.png", makeEdgeCaseLabels()}, {"empty.jpg", blank}});
            const ExportReport report = exportDataset(source, getFormat(format), tempDirectory / destination, {});
            QCOMPARE(report.imageCount, 2U);
            QCOMPARE(joinLines(report.problems), QString());
            QCOMPARE(joinLines(report.losses).contains("ignored"), format == "coco" || format == "yolo");
            QCOMPARE(joinLines(report.losses).contains("holes"), format == "yolo");

            const DatasetIndex reimported = openSource(tempDirectory / destination);
            const std::string namePrefix = format == "yolo" ? "train/" : "";
            const Labels labels = loadItemLabels(reimported, namePrefix + "图 片/a b.png");
            QCOMPARE(formatLabelMap(labels.classes), formatLabelMap(makeExpectedLabels(format).classes));
            QVERIFY(hasSameObjectPartition(labels.objects, makeExpectedLabels(format).objects));
            QCOMPARE(loadItemLabels(reimported, namePrefix + "empty.jpg"), blank);
            QCOMPARE(formatClassNames(reimported),
                     formatClassNames(source).replace("7=", format == "yolo" ? "3=" : "7="));
            QCOMPARE(readBytes(reimported.items.front().imageFile).size() +
                         readBytes(reimported.items.back().imageFile).size(),
                     fs::file_size(source.items[0].imageFile) + fs::file_size(source.items[1].imageFile));
            QCOMPARE(joinLines(reimported.diagnostics->problems()), QString());
        }
    }

    void preservesRandomLabels_data() { addFormatRows(); }
    void preservesRandomLabels() {
        QFETCH(QString, format);
        std::mt19937 rng(5);
        std::vector<std::pair<std::string, Labels>> images;
        for (int image = 10; image < 35; ++image)
            images.emplace_back(std::to_string(image) + ".bmp", makeRandomLabels(rng, {image + 20, 61 - image}));
        const TemporaryDirectory tempDirectory;
        exportDataset(makeDatasetIndex(tempDirectory / "in", images), getFormat(format), tempDirectory / "out", {});
        const DatasetIndex reimported = openSource(tempDirectory / "out");
        QCOMPARE(reimported.items.size(), images.size());
        for (const auto& [name, labels] : images) {
            const Labels actual = loadItemLabels(reimported, (format == "yolo" ? "train/" : "") + name);
            if (format == "yolo") {  // Filling holes can only add foreground pixels.
                QVERIFY(
                    std::ranges::equal(labels.classes.pixels(), actual.classes.pixels(),
                                       [](int originalId, int actualId) { return originalId == 0 || actualId != 0; }));
                continue;
            }
            QCOMPARE(formatLabelMap(actual.classes), formatLabelMap(labels.classes));
            QVERIFY(hasSameObjectPartition(actual.objects, labels.objects));
        }
    }

    void collidingNamesPreserveLabelsAndSplits_data() { addFormatRows(); }
    void collidingNamesPreserveLabelsAndSplits() {
        QFETCH(QString, format);
        const TemporaryDirectory tempDirectory;
        std::vector<std::pair<std::string, Labels>> images;
        for (const char* name : {"train/a.jpg", "train/a.png", "train/x/a.png", "val/a.png"}) {
            images.emplace_back(name, Labels{LabelMap({static_cast<int>(images.size()) + 3, 4}, 1), {}});
        }
        DatasetIndex source = makeDatasetIndex(tempDirectory / "in", images);
        for (DatasetItem& item : source.items) item.splits = {item.name.substr(0, item.name.find('/'))};
        QCOMPARE(exportDataset(source, getFormat(format), tempDirectory / "out", {}).imageCount, 4U);
        QCOMPARE(joinLines(listSplits(tempDirectory / "out")), "train\nval");
        for (const auto& [split, expected] : {std::pair("train", std::set{3, 4, 5}), std::pair("val", std::set{6})}) {
            std::set<int> widths;
            for (const Sample& sample : openDataset(tempDirectory / "out", split, {}).samples) {
                QCOMPARE(sample.readLabels().classes, LabelMap(sample.readImage().size(), 1));
                widths.insert(sample.readImage().width());
            }
            QCOMPARE(widths, expected);
        }
        DN_CONTAINS(captureError([&] { openDataset(tempDirectory / "out", "test", {}); }),
                    "available splits: train, val");
    }

    void supportsNonBackgroundClassZero_data() { addFormatRows(); }
    void supportsNonBackgroundClassZero() {
        QFETCH(QString, format);
        const TemporaryDirectory tempDirectory;
        Labels labels{LabelMap({4, 2}), {}};
        labels.classes.paste(LabelMap({4, 1}, 1), {0, 1});
        DatasetIndex source = makeDatasetIndex(tempDirectory / "in", {{"a.png", labels}});
        source.classes = makeClassTable({"sky", "road"});
        exportDataset(source, getFormat(format), tempDirectory / "out", {});
        const DatasetIndex reimported = openSource(tempDirectory / "out");
        const bool shiftsClassIds = format == "coco" || format == "yolo";
        QCOMPARE(formatClassNames(reimported), shiftsClassIds ? "0=background 1=sky 2=road" : "0=sky 1=road");
        QCOMPARE(formatLabelMap(loadItemLabels(reimported, reimported.items[0].name).classes),
                 shiftsClassIds ? "1111/2222/" : "0000/1111/");
    }

    void findsFilesWithNfdNames_data() { addFormatRows(); }
    void findsFilesWithNfdNames() {
        QFETCH(QString, format);
        const TemporaryDirectory tempDirectory;
        exportDataset(makeDatasetIndex(tempDirectory / "in", {{"caf\u00e9.png", makeEdgeCaseLabels()}}),
                      getFormat(format), tempDirectory / "out", {});
        std::vector<fs::path> paths(fs::recursive_directory_iterator(tempDirectory / "out"), {});
        std::ranges::reverse(paths);
        for (const fs::path& path : paths)
            fs::rename(
                path, path.parent_path() / toPath(toQString(path.filename()).normalized(QString::NormalizationForm_D)));
        const DatasetIndex reimported = openSource(tempDirectory / "out");
        QCOMPARE(loadItemLabels(reimported, reimported.items.at(0).name).classes, makeExpectedLabels(format).classes);
        QCOMPARE(joinLines(reimported.diagnostics->problems()), QString());
    }

    void vocPreservesMoreThan254Objects() {
        const TemporaryDirectory tempDirectory;
        Labels labels{LabelMap({30, 10}, 1), ObjectMap({30, 10})};
        std::iota(labels.objects.pixels().begin(), labels.objects.pixels().end(), 1);
        const ExportReport report = exportDataset(makeDatasetIndex(tempDirectory / "in", {{"a.png", labels}}),
                                                  getFormat("voc"), tempDirectory / "out", {});
        DN_CONTAINS(joinLines(report.notes), "16 bits");
        QVERIFY(
            hasSameObjectPartition(loadItemLabels(openSource(tempDirectory / "out"), "a.png").objects, labels.objects));
    }

    void projectExcludesPredictionsByDefault() {
        const TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        ProjectSettings settings;
        settings.addClass("cat");
        project.writeSettings(settings);
        Labels painted{LabelMap({3, 1}, unpaintedId), {}};
        painted.classes.at(0, 0) = 1;
        for (const char* name : {"approved.png", "started.png", "predicted.png", "untouched.png"})
            writeTestImage(tempDirectory / name, {3, 1});
        project.writeAnnotation("approved.png", {ImageStatus::approved, makeLabelLayers(painted)}, settings.classes);
        project.writeAnnotation("started.png", {ImageStatus::inProgress, makeLabelLayers(painted)}, settings.classes);
        StoredPrediction prediction{{"model"}, makeClassTable({"background", "dog", "Cat"}), {LabelMap({3, 1}), {}}};
        std::iota(prediction.labels.classes.pixels().begin(), prediction.labels.classes.pixels().end(), 0);
        for (const char* name : {"predicted.png", "started.png"}) project.writePrediction(name, prediction);

        const DatasetIndex labeledOnly = openSource(tempDirectory.path());
        QCOMPARE(labeledOnly.items.size(), 2U);
        QCOMPARE(formatLabelMap(loadItemLabels(labeledOnly, "approved.png").classes), "100/");
        QCOMPARE(formatLabelMap(loadItemLabels(labeledOnly, "started.png").classes), "1##/");

        const DatasetIndex withPredictions = openSource(tempDirectory.path(), {.includePredictions = true});
        QCOMPARE(formatClassNames(withPredictions), "0=background 1=cat 2=dog");
        QCOMPARE(formatLabelMap(loadItemLabels(withPredictions, "predicted.png").classes), "021/");
        QCOMPARE(formatLabelMap(loadItemLabels(withPredictions, "started.png").classes), "1##/");
    }

    void measurementsUseRawValuesAndEscapeFormulas() {
        const TemporaryDirectory tempDirectory;
        Labels labels{LabelMap({4, 3}), ObjectMap({4, 3})};
        labels.classes.paste(LabelMap({2, 2}, 7), {1, 1});
        labels.objects.paste(ObjectMap({2, 2}, 9), {1, 1});
        const DatasetIndex source = makeDatasetIndex(tempDirectory / "in", {{"-a.png", labels}});
        ObjectMap image16Bit({4, 3}, 1000);
        image16Bit.at(1, 1) = 3002;
        writeObjectMap(source.items[0].imageFile, image16Bit);
        exportDataset(source, getFormat("measurements"), tempDirectory / "out.csv", {});
        QCOMPARE(readText(tempDirectory / "out.csv"),
                 "image,object,class,class_id,area,x0,y0,x1,y1,centroid_x,centroid_y,mean_intensity\n"
                 "\"'-a.png\",9,\"'=a \"\"b\"\", c\",7,4,1,1,3,3,1.500,1.500,1500.500\n");
    }

    void neverOverwritesOrLeavesPartialOutput() {
        const TemporaryDirectory tempDirectory;
        const DatasetIndex source =
            makeDatasetIndex(tempDirectory / "in", {{"a.png", makeEdgeCaseLabels()}, {"b.png", makeEdgeCaseLabels()}});
        DN_CONTAINS(captureError([&] { exportDataset(source, getFormat("masks"), tempDirectory / "in", {}); }),
                    "exists already");
        QCOMPARE(joinLines(listFiles(tempDirectory.path())), "in/a.png\nin/b.png");

        for (const char* destination : {"out", "out.zip"}) {
            const auto stopSource = std::make_unique<std::stop_source>();
            const Task task{stopSource->get_token(),
                            [&](const Message&, std::int64_t, std::int64_t) { stopSource->request_stop(); }};
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     exportDataset(source, getFormat("voc"), tempDirectory / destination, task, 1));
            QCOMPARE(std::distance(fs::directory_iterator(tempDirectory.path()), {}), 1);
        }
    }

    void preventsPathTraversalInNames_data() { addFormatRows(); }
    void preventsPathTraversalInNames() {
        QFETCH(QString, format);
        const TemporaryDirectory tempDirectory;
        DatasetIndex source = makeDatasetIndex(tempDirectory / "in", {{"a.png", makeEdgeCaseLabels()}});
        const DatasetItem templateItem = source.items[0];
        for (const std::string& name : std::vector<std::string>{"../../up.png", (tempDirectory / "rooted.png").string(),
                                                                "C:\\x\\up.png", ".hidden.png", ".."}) {
            source.items.push_back({name, templateItem.imageFile, {"../../split"}, templateItem.loadLabels});
        }
        const fs::path outputDirectory = tempDirectory / "deep/er/est/out";
        QCOMPARE(exportDataset(source, getFormat(format), outputDirectory, {}).imageCount, 6U);
        for (const std::string& file : listFiles(tempDirectory.path()))
            QVERIFY2(file == "in/a.png" || file.starts_with("deep/er/est/out/"), file.c_str());
        QCOMPARE(openSource(outputDirectory).items.size(), 6U);
    }
};

DN_TEST(RoundTripTest);
#include "round_trip_test.moc"
