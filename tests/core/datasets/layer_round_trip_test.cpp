#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/item_layers.h"
#include "core/platform/text.h"
#include "core/project/editing/region.h"
#include "tests/core/datasets/record_fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Seeded property tests that send overlapping records of every kind through the formats of objects.
class LayerRoundTripTest : public QObject {
    Q_OBJECT

    static constexpr Size imageSize{40, 32};

    static ObjectRecord makeRandomRecord(std::mt19937& rng) {
        const auto makePoint = [&rng] {
            return PointF{static_cast<double>(rng() % 160) / 4, static_cast<double>(rng() % 128) / 4};
        };
        ObjectRecord object{.classId = makeEdgeCaseClasses()[1 + rng() % 3].id};
        const std::vector<PointF> points{makePoint(), makePoint(), makePoint()};
        const Box box = Box::fromSize({6, 5}).translated(static_cast<int>(rng() % 34), static_cast<int>(rng() % 27));
        switch (rng() % 4) {
            case 0:
                object.region = subtractRegion(boxToRegion(box), boxToRegion({box.x0, box.y0, box.x0 + 2, box.y0 + 2}));
                break;
            case 1:
                object.setGeometry({GeometryKind::polygon, {points}}, fillCornerPolygon({&points, 1}, imageSize), {});
                break;
            case 2:
                object.setGeometry({GeometryKind::polyline, {{points[0], points[1]}}, 3},
                                   rasterizePath({points.data(), 2}, 3, imageSize), {});
                break;
            default:
                object.geometry = makeBoxGeometry(PointF(box.x0, box.y0), PointF(box.x1, box.y1));
        }
        if (object.region.empty() && object.geometry.kind == GeometryKind::polygon) return makeRandomRecord(rng);
        if (rng() % 2 == 0)
            object.attributes = {{"flag", rng() % 2 == 0}, {"number", 0.1 * rng()}, {"text", "<\"é\">"}};
        return object;
    }

    /// The bottom object of each image is a mask, so that its other pixels are background.
    static DatasetIndex makeRandomDataset(const fs::path& directory, unsigned seed) {
        std::mt19937 rng(seed);
        DatasetIndex dataset{.classes = makeEdgeCaseClasses()};
        for (int image = 0; image < 8; ++image) {
            LabelLayers layers{RunLengthMap(imageSize, 0)};
            ObjectAllocator allocator(layers.objects);
            for (int index = 0; index < 9; ++index) {
                const ObjectRecord object = index == 0
                                                ? ObjectRecord{.classId = 1, .region = boxToRegion({9, 9, 14, 14})}
                                                : makeRandomRecord(rng);
                layers.objects.insert(std::make_shared<const ObjectRecord>(allocator.allocate(object)));
            }
            const std::string name = std::to_string(image) + ".bmp";
            setLayerLoader(dataset.items.emplace_back(name, writeTestImage(directory / name, imageSize)), 0,
                           [layers](Size) { return layers; });
        }
        return dataset;
    }

    static void addObjectFormatRows() {
        QTest::addColumn<QString>("format");
        for (const char* name : {"coco", "cvat-xml", "labelme", "yolo"}) QTest::newRow(name) << name;
    }

    static void compareRecords(const ObjectRecord& actual, const ObjectRecord& expected, const QString& format) {
        QCOMPARE(actual.classId, format == "yolo" && expected.classId == 7 ? 3 : expected.classId);
        if (format == "yolo") {
            if (expected.geometry.kind != GeometryKind::polygon) QVERIFY(actual.region == expected.region);
            if (expected.geometry.kind == GeometryKind::box)
                QVERIFY(std::abs(actual.geometry.parts[0][1].x - expected.geometry.parts[0][1].x) < 1e-4);
            QVERIFY(subtractRegion(expected.region, actual.region).empty());
            return;
        }
        QVERIFY(actual.region == expected.region);
        QVERIFY(actual.attributes == expected.attributes);
        const GeometryKind unsupportedKind = format == "coco" ? GeometryKind::polyline : GeometryKind::polygon;
        if (expected.geometry.kind != GeometryKind::mask &&
            (format == "cvat-xml" || expected.geometry.kind != unsupportedKind))
            QVERIFY(actual.geometry == expected.geometry);
    }

private slots:
    void keepsRecordsOrReportsLoss_data() { addObjectFormatRows(); }
    void keepsRecordsOrReportsLoss() {
        QFETCH(QString, format);
        for (unsigned seed = 1; seed <= 4; ++seed) {
            const TemporaryDirectory tempDirectory;
            const DatasetIndex source = makeRandomDataset(tempDirectory / "in", seed);
            const QString losses = joinLines(previewExport(source, getFormat(format), {}).losses);
            QCOMPARE(joinLines(exportDataset(source, getFormat(format), tempDirectory / "out", {}).losses), losses);
            const bool hasZOrder = format == "cvat-xml" || format == "labelme";
            QCOMPARE(losses.contains("z-order"), !hasZOrder);
            QCOMPARE(losses.contains("attributes"), format == "yolo");
            const DatasetIndex reimported = openSource(tempDirectory / "out");
            QCOMPARE(reimported.items.size(), source.items.size());
            for (std::size_t image = 0; image < source.items.size(); ++image) {
                const LabelLayers expected = source.items[image].loadLayers(imageSize);
                const LabelLayers actual = reimported.items[image].loadLayers(imageSize);
                QCOMPARE(actual.objects.size(), expected.objects.size());
                for (const ObjectPtr& object : expected.objects.list())
                    compareRecords(*actual.objects.findById(object->id), *object, format);
                if (hasZOrder) QCOMPARE(flattenLayers(actual), flattenLayers(expected));
            }
        }
    }

    void filesAreEqualAfterProject_data() { addObjectFormatRows(); }
    void filesAreEqualAfterProject() {
        QFETCH(QString, format);
        for (unsigned seed = 5; seed <= 7; ++seed) {
            const TemporaryDirectory tempDirectory;
            exportDataset(makeRandomDataset(tempDirectory / "in", seed), getFormat(format), tempDirectory / "first",
                          {});
            importIntoProject(tempDirectory / "first", tempDirectory / "project");
            QCOMPARE(joinLines(convertDataset(tempDirectory / "project", tempDirectory / "second", format).losses), "");
            QCOMPARE(joinLines(listFiles(tempDirectory / "second")), joinLines(listFiles(tempDirectory / "first")));
            for (const std::string& file : listFiles(tempDirectory / "first")) {
                QCOMPARE(readBytes(tempDirectory / "second" / file), readBytes(tempDirectory / "first" / file));
            }
        }
    }

    void measurementsUseWholeMasksAndPermanentIds() {
        const TemporaryDirectory tempDirectory;
        LabelLayers layers{RunLengthMap({6, 4}, 0)};
        layers.regions.fill(Span{3, 5, 6}, 1);
        for (const ObjectRecord& object :
             {ObjectRecord{.id = 70'000, .index = 1, .classId = 2, .region = boxToRegion({0, 0, 2, 2})},
              {.id = 8, .index = 2, .classId = 2, .zOrder = 1, .region = boxToRegion({0, 0, 3, 2})},
              {.id = 9, .index = 3, .classId = 2, .geometry = makeBoxGeometry({4, 0}, {6, 1})}})
            layers.objects.insert(std::make_shared<const ObjectRecord>(object));
        DatasetIndex source{.classes = makeClassTable({"background", "a", "b"})};
        writeImage(tempDirectory / "a.png", Image({6, 4}, {9, 9, 9}));
        setLayerLoader(source.items.emplace_back("a.png", tempDirectory / "a.png"), 0, [&](Size) { return layers; });
        exportDataset(source, getFormat("measurements"), tempDirectory / "a.csv", {});
        const std::vector<std::string> lines = readLines(tempDirectory / "a.csv");
        QCOMPARE(joinLines(std::vector(lines.begin() + 1, lines.end())).remove('"'),
                 "a.png,8,b,2,6,0,0,3,2,1.000,0.500,9.000\na.png,9,b,2,0,4,0,6,1,,,\n"
                 "a.png,70000,b,2,4,0,0,2,2,0.500,0.500,9.000\na.png,70001,a,1,1,5,3,6,4,5.000,3.000,9.000");
        QCOMPARE(joinLines(previewExport(source, getFormat("masks"), {}).losses),
                 "Boxes without a mask, whose background becomes ignored pixels: 1 (1 image: a.png)\n"
                 "Objects that lose the pixels that other objects overlap: 1 (1 image: a.png)");
    }

    void yoloKeepsVerticesOnRoundingBoundaries() {
        const TemporaryDirectory tempDirectory;
        writeTestImage(tempDirectory / "in/a.png", {333, 331});
        writeQuotedText(tempDirectory / "in/a.json", R"({'images': [{'id': 1, 'file_name': 'a.png'}],
            'categories': [{'id': 1, 'name': 'a'}], 'annotations': [{'id': 1, 'image_id': 1, 'category_id': 1,
            'segmentation': [[10.1, 20.3, 200.5, 11.7, 310.9, 150.1, 170.3, 300.5, 30.7, 250.9]]}]})");
        QCOMPARE(joinLines(convertDataset(tempDirectory / "in", tempDirectory / "out", "yolo").losses), "");
        QCOMPARE(loadItemLabels(openSource(tempDirectory / "out"), "train/a.png"),
                 loadItemLabels(openSource(tempDirectory / "in"), "a.png"));
    }

    void backgroundShapeIsSubtractedInOtherFormats() {
        const TemporaryDirectory tempDirectory;
        writeTestImage(tempDirectory / "in/a.png", {3, 3});
        writeQuotedText(tempDirectory / "in/a.json", R"({'imagePath': 'a.png', 'shapes': [
            {'label': 'a', 'shape_type': 'rectangle', 'points': [[0, 0], [2, 2]]},
            {'label': '_background_', 'shape_type': 'rectangle', 'points': [[1, 1], [1, 1]]}]})");
        DN_CONTAINS(joinLines(convertDataset(tempDirectory / "in", tempDirectory / "out", "coco").losses),
                    "Background shapes");
        QCOMPARE(formatLabelMap(loadItemLabels(openSource(tempDirectory / "out"), "a.png").classes), "111/101/111/");
    }
};

DN_TEST(LayerRoundTripTest);
#include "layer_round_trip_test.moc"
