#include "core/datasets/import.h"
#include "core/platform/base64.h"
#include "core/platform/text.h"
#include "tests/core/datasets/record_fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// CVAT, labelme and YOLO files must come back from a project with only the edited annotations changed.
class ShapeRecordsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> tempDirectory_;

    fs::path makePath(const std::string& name) const { return *tempDirectory_ / name; }

    Project importCvat() const {
        for (const char* name : {"set/images/a.png", "set/images/b.png"}) writeTestImage(makePath(name), {12, 10});
        writeQuotedText(makePath("set/annotations.xml"), R"(<annotations><version>1.1</version><meta><task>
          <owner><username>SECRET</username></owner><source>/home/PATH/video.mp4</source><labels>
          <label><name>car</name><color>#102030</color><attributes>
            <attribute><name>parked</name><input_type>checkbox</input_type><default_value>false</default_value></attribute>
            <attribute><name>paint</name><input_type>select</input_type><values>light blue
red</values></attribute>
            <attribute><name>speed</name><input_type>number</input_type></attribute></attributes></label>
          <label><name>night</name></label></labels></task></meta>
          <image id='5' name='a.png' width='12' height='10'>
            <polygon label='car' points='2.00,2.00;4.00,2.00;4.00,4.00' z_order='0'/>
            <tag label='night'/>
            <polygon label='car' points='0,0;6,0;6,6;0,6' group_id='3' z_order='0'><attribute name='speed'>1.50</attribute></polygon>
            <box label='car' xtl='8' ytl='8' xbr='10' ybr='10' occluded='1'/>
            <polygon label='car' points='10,0;12,0;12,2' group_id='3' z_order='0'><attribute name='speed'>1.50</attribute></polygon>
            <polyline label='car' points='0,9;5,9'/><ellipse label='car' cx='8' cy='4' rx='1' ry='2'/></image>
          <image id='6' name='b.png' width='12' height='10'></image></annotations>)");
        return importIntoProject(makePath("set"), makePath("project"));
    }

    std::string exportXml(const std::string& name, const char* xpath) const {
        if (!fs::exists(makePath(name))) convertDataset(makePath("project"), makePath(name), "cvat-xml");
        return readXmlElement(makePath(name) / "annotations.xml", xpath);
    }

private slots:
    void init() { tempDirectory_ = std::make_unique<TemporaryDirectory>(); }

    void cvatShapesBecomeRecords() {
        const Project project = importCvat();
        const ProjectSettings settings = project.readSettings();
        QCOMPARE(settings.classes[1].color, (Rgb{0x10, 0x20, 0x30}));
        const std::vector<AttributeDefinition> expected{{"parked", AttributeType::flag, {}, false},
                                                        {"paint", AttributeType::choice, {"light blue", "red"}},
                                                        {"speed", AttributeType::number}};
        QVERIFY(settings.attributes.at(1) == expected);
        const ObjectList objects = project.readAnnotation("a.png").layers.objects;
        QCOMPARE(objects.size(), 5U);
        QCOMPARE(objects.findById(2)->geometry.parts.size(), 2U);
        QVERIFY(objects.findById(2)->attributes == (Attributes{{"speed", 1.5}}));
        QVERIFY(objects.findById(3)->region.empty());
        QCOMPARE(objects.findById(4)->geometry.kind, GeometryKind::polyline);
        QCOMPARE(loadItemLabels(openSource(project.directory()), "a.png").classes.at(9, 9), ignoreId);
        QVERIFY(fs::exists(project.imageFile("b.png")));
        QCOMPARE(project.readRecord("b.png").status, ImageStatus::untouched);
    }

    void untouchedCvatComesBackEqual() {
        importCvat();
        for (const char* xpath : {"//labels", "//image[1]", "//image[2]"})
            QCOMPARE(exportXml("out", xpath), readXmlElement(makePath("set/annotations.xml"), xpath));
        QVERIFY(!exportXml("out", "/*").contains("SECRET"));
        exportDataset(openSource(makePath("project")), getFormat("cvat-xml"), makePath("kept"), {}, 0,
                      MetadataPolicy::keep);
        QVERIFY(exportXml("kept", "/*").contains("SECRET"));
        QVERIFY(!exportXml("kept", "/*").contains("PATH"));
    }

    void editedCvatShapeKeepsItsOtherFields() {
        const Project project = importCvat();
        editRecord(project, "a.png", 3, [](ObjectRecord& object) {
            object.setRegion(boxToRegion({8, 8, 10, 9}), Author::model);
            object.attributes["parked"] = true;
        });
        addRecord(project, "b.png", {.classId = 1, .region = boxToRegion({0, 0, 1, 1})});
        QCOMPARE(exportXml("out", "//image[1]/mask"),
                 R"(<mask label="car" occluded="1" rle="0, 2" left="8" top="8" width="2" height="1">)"
                 R"(<attribute name="parked">true</attribute></mask>)");
        QVERIFY(exportXml("out", "//image[@id=6]/mask").contains(R"("parked">false<)"));
    }

    void untouchedYoloComesBackEqual() {
        for (const char* name : {"set/val/images/a.png", "set/train/images/b.png"})
            writeTestImage(makePath(name), {10, 10});
        const std::string rows = "2 0.2 0.2 0.40 0.2 0.4 0.4\n0 0 0 1 0 1 1 0 1\n2 0.5 0.5 0.123456789012345678 0.1\n";
        writeAtomically(makePath("set/val/labels/a.txt"), rows);
        writeAtomically(makePath("set/train/labels/b.txt"), "0 0.5 0.5 0.2 0.2\n");
        writeAtomically(makePath("set/data.yaml"),
                        "path: /home/PATH\nnc: 3\nnames: [z, y, x]\nroboflow:\n  license: MIT\n");
        ProjectSettings settings;
        settings.addClass("x");
        Project(makePath("project")).writeSettings(settings);
        const Project project = importIntoProject(makePath("set"), makePath("project"));
        QCOMPARE(project.readRecord("train/b.png").status, ImageStatus::inProgress);
        QCOMPARE(joinLines(convertDataset(project.directory(), makePath("out"), "yolo").losses), "");
        QCOMPARE(readText(makePath("out/labels/val/a.txt")), rows);
        QCOMPARE(readText(makePath("out/data.yaml")),
                 "train: images/train\nval: images/val\nnames:\n  0: \"z\"\n  1: \"y\"\n  2: \"x\"\nnc: 3\n"
                 "roboflow:\n  license: MIT\n");
    }

    void labelmeKeepsOrderAndDropsEmbeddedImage() {
        const std::string embedded = toBase64(readBytes(writeTestImage(makePath("set/a.png"), {9, 9})));
        writeQuotedText(makePath("set/a.json"), R"({'imagePath': 'a.png', 'flags': {'blurry': true}, 'shapes': [
            {'label': 'a', 'group_id': 1, 'points': [[2, 2], [4, 2], [4, 4]], 'flags': {'cut': true}},
            {'label': '_background_', 'shape_type': 'rectangle', 'points': [[0, 8], [8, 8]], 'description': 'x'},
            {'label': 'a', 'group_id': 1, 'shape_type': 'circle', 'points': [[6, 6], [7, 6]]},
            {'label': 'b', 'shape_type': 'rectangle', 'points': [[0, 0], [5, 5]]}], 'imageData': ')" +
                                                    embedded + "'}");
        const Project project = importIntoProject(makePath("set"), makePath("set"));
        QCOMPARE(listImages(project.directory()).size(), 1U);
        QCOMPARE(flattenLayers(project.readAnnotation("a.png").layers).classes.at(4, 3), 2);
        QVERIFY(!project.readAnnotation("a.png").layers.source.text.contains(embedded));
        convertDataset(project.directory(), makePath("out"), "labelme");
        nlohmann::json expected = readJsonFile(makePath("set/a.json"));
        expected["imageData"] = nullptr;
        QCOMPARE(readJsonFile(makePath("out/a.json")).dump(), expected.dump());
    }

    void planDoesNotOpenImagesInsideProject() {
        writeAtomically(makePath("set/images/a.png"), "not an image");
        writeAtomically(makePath("set/labels/a.txt"), "0 0.5 0.5 0.2 0.2\n");
        writeAtomically(makePath("set/data.yaml"), "names: [a]\n");
        const ImportPlan plan = planImport(Project(makePath("set")), makePath("set"), {});
        QCOMPARE(plan.countRows(ImportPlan::Target::unlabeled), 1);
    }

    void ignoreLabelIsNoClassName() {
        DN_CONTAINS(captureError([] { ProjectSettings().addClass("__ignore__"); }), "is reserved");
        DatasetIndex source = makeDatasetIndex(makePath("in"), {{"a.png", makeEdgeCaseLabels()}});
        source.classes[1].name = "__ignore__";
        DN_CONTAINS(captureError([&] { exportDataset(source, getFormat("masks"), makePath("out"), {}); }),
                    "is reserved");
    }

    void oneEditOfPublicLabelmeChangesOneShape() {
        for (const auto& [example, stem] : {std::pair("instances", "2011_000006"), {"shapes", "primitives"}}) {
            const fs::path source = getPublicDataPath("formats/labelme") / example;
            DN_NEEDS(source);
            const Project project = importIntoProject(source, makePath(example));
            editRecord(project, stem + std::string(".jpg"), 2,
                       [](ObjectRecord& object) { object.attributes["new"] = true; });
            convertDataset(project.directory(), makePath(stem), "labelme");
            nlohmann::json expected = readJsonFile((source / stem).concat(".json"));
            expected["shapes"][1]["flags"]["new"] = true;
            QCOMPARE(readJsonFile((makePath(stem) / stem).concat(".json")).dump(), expected.dump());
        }
    }

    void oneEditOfPublicCvatChangesOneShape() {
        const fs::path source = getPublicDataPath("formats/cvat_xml");
        DN_NEEDS(source);
        const Project project = importIntoProject(source, makePath("project"));
        editRecord(project, "train/img0.jpg", 1,
                   [](ObjectRecord& object) { object.attributes["a2"] = std::string("v1"); });
        for (const char* xpath : {"//meta", "//image[1]/polyline", "//image[1]/skeleton", "//image[2]/*[1]",
                                  "//image[2]/*[2]", "//image[2]/*[3]"})
            QCOMPARE(exportXml("out", xpath), readXmlElement(source / "train.xml", xpath));
        QCOMPARE(QString::fromStdString(exportXml("out", "//box")),
                 QString::fromStdString(readXmlElement(source / "train.xml", "//box")).replace("v3", "v1"));
    }

    void oneEditOfPublicYoloChangesOneRow() {
        const fs::path source = getPublicDataPath("formats/yolo");
        DN_NEEDS(source);
        editRecord(importIntoProject(source, makePath("project")), "train/1.jpg", 2,
                   [](ObjectRecord& object) { object.classId = 1; });
        convertDataset(makePath("project"), makePath("out"), "yolo");
        std::vector<std::string> expected = readLines(source / "labels/train/1.txt");
        expected[1][0] = '0';
        QCOMPARE(joinLines(readLines(makePath("out/labels/train/1.txt"))), joinLines(expected));
    }
};

DN_TEST(ShapeRecordsTest);
#include "shape_records_test.moc"
