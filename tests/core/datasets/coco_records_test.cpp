#include <set>

#include "tests/core/datasets/record_fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// A COCO file must come back from a project with only the edited annotations changed.
class CocoRecordsTest : public QObject {
    Q_OBJECT

    using JsonValue = nlohmann::json;

    std::unique_ptr<TemporaryDirectory> tempDirectory_;
    int exportCount_ = 0;

    fs::path makePath(const std::string& name) const { return *tempDirectory_ / name; }

    /// a.png has a small polygon listed before one that covers it, a crowd and a polygon without pixels. b.png has only
    /// a box. The annotations of the two alternate.
    fs::path writeSource() const {
        for (const char* name : {"set/a.png", "set/b.png"}) writeTestImage(makePath(name), {12, 10});
        writeQuotedText(makePath("set/instances_train.json"), R"({'type': 'instances', 'info': {'year': 2020},
            'licenses': [{'id': 1, 'name': 'CC'}],
            'categories': [{'id': 900, 'name': 'cat', 'supercategory': 'pet', 'keypoints': ['nose'], 'skeleton': []},
                           {'id': 7, 'name': 'dog'}],
            'images': [{'id': 18446744073709551615, 'file_name': 'b.png', 'license': 1},
                       {'id': 'x', 'file_name': 'a.png', 'width': 12, 'height': 10, 'license': 1}],
            'annotations': [
             {'id': 9007199254740993, 'image_id': 'x', 'category_id': 900, 'iscrowd': 0, 'keypoints': [3, 3, 2],
              'segmentation': [[2.123456789012345, 2, 5, 2, 5, 5, 2, 5]], 'score': 0.5,
              'attributes': {'track': 9007199254740995, 'tame': true, 'list': [1]}},
             {'id': 4, 'image_id': 18446744073709551615, 'category_id': 7, 'bbox': [1.5, 2, 3, 4]},
             {'id': 3, 'image_id': 'x', 'category_id': 7, 'segmentation': [[0, 0, 8, 0, 8, 8, 0, 8], [1, 1]]},
             {'id': 2, 'image_id': 'x', 'category_id': 7, 'iscrowd': 1,
              'segmentation': {'size': [10, 12], 'counts': [100, 20]}},
             {'id': 1, 'image_id': 'x', 'category_id': 7, 'segmentation': [[20, 20, 30, 20, 30, 30]]}]})");
        return makePath("set/instances_train.json");
    }

    JsonValue exportCoco(const fs::path& source) {
        const fs::path destination = makePath("export" + std::to_string(++exportCount_));
        const ExportReport report = convertDataset(source, destination, "coco");
        if (!report.problems.empty()) throw Error(report.problems.front());
        return readJsonFile(destination / "annotations/instances_train.json");
    }

    static std::size_t countDistinct(const JsonValue& entries, const char* key) {
        std::set<std::string> values;
        for (const JsonValue& entry : entries) values.insert(entry.at(key).dump());
        return values.size();
    }

private slots:
    void init() { tempDirectory_ = std::make_unique<TemporaryDirectory>(); }

    void untouchedFileComesBackEqual() {
        const fs::path source = writeSource();
        const std::string expected = readJsonFile(source).dump();
        QCOMPARE(exportCoco(source).dump(), expected);
        QCOMPARE(exportCoco(importIntoProject(source, makePath("imported")).directory()).dump(), expected);
        convertDataset(source, makePath("converted"), "project");
        QCOMPARE(exportCoco(makePath("converted")).dump(), expected);
        QVERIFY(Project(makePath("converted")).readSettings().allowsOverlap);
        QCOMPARE(exportCoco(importIntoProject(makePath("set"), makePath("set")).directory()).dump(), expected);
    }

    void keepsCoveredObjectsAndBoxes() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        QVERIFY(project.readSettings().allowsOverlap);
        const Annotation annotation = project.readAnnotation("a.png");
        QCOMPARE(annotation.status, ImageStatus::approved);
        QCOMPARE(annotation.layers.objects.size(), 4U);
        QCOMPARE(flattenLayers(annotation.layers).objects.at(3, 3), 1);
        QCOMPARE(computeArea(annotation.layers.objects.findById(2)->region), 64);
        QCOMPARE(annotation.layers.objects.findById(1)->geometry.parts[0][0].x, 2.123456789012345);
        QVERIFY(annotation.layers.objects.findById(3)->isCrowd);

        const Annotation boxOnly = project.readAnnotation("b.png");
        QCOMPARE(boxOnly.status, ImageStatus::inProgress);
        QVERIFY(boxOnly.layers.objects.findById(1)->geometry == makeBoxGeometry({1.5, 2}, {4.5, 6}));
        for (const fs::path& source : {project.directory(), makePath("set")})
            QCOMPARE(loadItemLabels(openSource(source), "b.png").classes, LabelMap({12, 10}, ignoreId));
    }

    void editedObjectKeepsItsOtherFields() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        editRecord(project, "a.png", 1, [](ObjectRecord& object) {
            eraseFirstSpan(object);
            object.attributes["tame"] = false;
            object.classId = 1;
        });
        JsonValue expected = readJsonFile(makePath("set/instances_train.json"));
        const JsonValue actual = exportCoco(project.directory());
        JsonValue& edited = expected["annotations"][0];
        edited.update({{"category_id", 7}, {"area", 6}, {"bbox", {2, 3, 3, 2}}});
        edited["attributes"]["tame"] = false;
        edited["segmentation"] = actual["annotations"][0]["segmentation"];
        QVERIFY(edited["segmentation"]["counts"].is_string());
        QCOMPARE(actual.dump(), expected.dump());
    }

    void copiesAndNewObjectsGetUnusedIds() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        const ObjectRecord original = *project.readAnnotation("a.png").layers.objects.findById(2);
        addRecord(project, "b.png", original);  // The copy gets the record id 2 as well.
        addRecord(project, "a.png", original);
        writeTestImage(project.imageFile("c.png"), {4, 4});
        addRecord(project, "c.png", {.classId = 2, .region = boxToRegion({0, 0, 2, 2})});
        const JsonValue actual = exportCoco(project.directory());
        QCOMPARE(countDistinct(actual["annotations"], "id"), 8U);
        QCOMPARE(countDistinct(actual["images"], "id"), 3U);
        const JsonValue expected = readJsonFile(makePath("set/instances_train.json"))["annotations"];
        QVERIFY(std::equal(expected.begin(), expected.end(), actual["annotations"].begin()));
        QCOMPARE(actual["annotations"][7]["category_id"].get<int>(), 900);
    }

    void sourcesWithCollidingIdsGiveValidFile() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        writeTestImage(makePath("other/c.png"), {5, 5});
        writeQuotedText(makePath("other/instances_train.json"), R"({'licenses': [{'id': 1, 'name': 'MIT'}],
            'categories': [{'id': 7, 'name': 'bird'}, {'id': 1, 'name': 'dog'}],
            'images': [{'id': 'x', 'file_name': 'c.png', 'license': 1}],
            'annotations': [{'id': 3, 'image_id': 'x', 'category_id': 7, 'bbox': [0, 0, 1, 1]},
                            {'id': 50, 'image_id': 'x', 'category_id': 1, 'bbox': [0, 0, 2, 2]}]})");
        importIntoProject(makePath("other"), project.directory());
        DN_CONTAINS(joinLines(previewExport(openSource(project.directory()), getFormat("coco"), {}).losses),
                    "because another object has theirs: 1");
        const JsonValue actual = exportCoco(project.directory());
        QCOMPARE(countDistinct(actual["annotations"], "id"), 7U);
        QCOMPARE(countDistinct(actual["images"], "id"), 3U);
        QCOMPARE(countDistinct(actual["categories"], "id"), 3U);
        QCOMPARE(countDistinct(actual["licenses"], "id"), 2U);
        QVERIFY(actual["annotations"][5]["image_id"] == actual["images"][2]["id"]);
        QVERIFY(actual["annotations"][5]["category_id"] == actual["categories"][2]["id"]);
        QCOMPARE(actual["annotations"][6]["category_id"].get<int>(), 7);
        QVERIFY(actual["images"][2]["license"] == actual["licenses"][1]["id"]);
    }

    void followsRenamedAndMergedClasses() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        ProjectSettings settings = project.readSettings();
        settings.renameClass(1, "animal");
        settings.retireClass(2, 1);
        project.writeSettings(settings);
        const JsonValue actual = exportCoco(project.directory());
        QCOMPARE(actual["categories"].dump(), R"([{"id":7,"name":"animal"}])");
        QCOMPARE(countDistinct(actual["annotations"], "category_id"), 1U);
    }

    void removesPersonalFieldsAndAbsolutePaths() {
        writeTestImage(makePath("set/a.png"), {2, 2});
        writeQuotedText(makePath("set/train.json"), R"({'info': {'email': 'SECRET', 'root': '/home/PATH/set'},
            'images': [{'id': 1, 'file_name': 'a.png', 'path': 'C:\\PATH\\a.png', 'GPSLatitude': 'SECRET'}]})");
        const Project project = importIntoProject(makePath("set"), makePath("project"));
        QVERIFY(!readText(project.dataDirectory() / "sources.json").contains("PATH"));
        QVERIFY(!exportCoco(project.directory()).dump().contains("SECRET"));
        exportDataset(openSource(project.directory()), getFormat("coco"), makePath("kept"), {}, 0,
                      MetadataPolicy::keep);
        const QString exportedText =
            QString::fromStdString(readText(makePath("kept/annotations/instances_train.json")));
        QCOMPARE(exportedText.count("SECRET"), 2);
        QCOMPARE(exportedText.count("PATH"), 0);
    }

    void corruptCatalogIsReportedAndPreserved() {
        const Project project = importIntoProject(writeSource(), makePath("project"));
        writeAtomically(project.dataDirectory() / "sources.json", "{");
        const ExportReport report = convertDataset(project.directory(), makePath("out"), "coco");
        QCOMPARE(report.imageCount, 2U);
        DN_CONTAINS(joinLines(report.problems), "sources.json: invalid JSON");
        DN_CONTAINS(captureError([&] { importIntoProject(makePath("set"), project.directory()); }), "sources.json");
        QCOMPARE(readText(project.dataDirectory() / "sources.json"), "{");
    }

    void oneEditOfPublicCocoChangesOneAnnotation() {
        const fs::path source = getPublicDataPath("coco");
        DN_NEEDS(source);
        const Project project = importIntoProject(source, makePath("project"));
        editRecord(project, "000000184613.jpg", 3, eraseFirstSpan);
        JsonValue expected = readJsonFile(source / "annotations/instances_train2017.json");
        const JsonValue actual = exportCoco(project.directory());
        JsonValue& edited = expected["annotations"][10];
        QVERIFY(actual["annotations"][10] != edited);
        for (const char* key : {"segmentation", "area", "bbox"}) edited[key] = actual["annotations"][10][key];
        QVERIFY(actual == expected);
    }

    void publicSplitsComeBackEqual() {
        const fs::path source = getPublicDataPath("formats/coco_small");
        DN_NEEDS(source);
        convertDataset(importIntoProject(source, makePath("project")).directory(), makePath("out"), "coco");
        for (const char* file : {"annotations/instances_train.json", "annotations/instances_val.json"})
            QCOMPARE(readJsonFile(makePath("out") / file).dump(), readJsonFile(source / file).dump());
    }
};

DN_TEST(CocoRecordsTest);
#include "coco_records_test.moc"
