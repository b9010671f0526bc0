#include "core/image/objects.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;

/// The GUI's object count, the measurements CSV and all export formats must agree on the objects.
class ObjectCountTest : public QObject {
    Q_OBJECT

    /// Class 1 has two 16-pixel objects and, without object ids, components of 4, 3 and 1 pixels. Class 2 has one pixel
    /// without an object id.
    static Labels makeLabelsWithFragments() {
        Labels labels{LabelMap({30, 12}), ObjectMap({30, 12})};
        for (const Box& box : {Box{0, 0, 4, 4}, {20, 0, 24, 4}, {10, 9, 12, 11}, {26, 0, 27, 3}, {4, 1, 5, 2}})
            labels.classes.paste(LabelMap(box.size(), 1), {box.x0, box.y0});
        labels.objects.paste(ObjectMap({4, 4}, 5), {0, 0});
        labels.objects.paste(ObjectMap({4, 4}, maxObjects), {20, 0});
        labels.classes.at(28, 2) = 2;
        return labels;
    }

    static std::size_t getObjectCount(const Labels& labels) { return countObjects(labels, 0).objects.size(); }

    static Labels removeSpecks(const Labels& labels) {
        Labels counted = countObjects(labels, 0).labels;
        std::ranges::transform(counted.classes.pixels(), counted.objects.pixels(), counted.classes.data(),
                               [](ClassId id, ObjectId object) { return object == 0 ? ClassId{0} : id; });
        return counted;
    }

private slots:
    void countsUnassignedComponentsExceptSmallFragments() {
        const CountedObjects counted = countObjects(makeLabelsWithFragments(), 0);
        std::vector<std::int64_t> areas;
        std::ranges::transform(counted.objects, std::back_inserter(areas), &ObjectInfo::area);
        QCOMPARE(areas, (std::vector<std::int64_t>{16, 16, 4, 1}));
        QVERIFY(counted.hasSmallFragments);

        Labels numbered = makeLabelsWithFragments();
        std::ranges::replace(numbered.objects.pixels(), ObjectId{maxObjects}, ObjectId{6});
        labelUnassignedComponents(numbered, 0);
        QVERIFY(hasSameObjectPartition(numbered.objects, counted.labels.objects));
    }

    void exportsPreserveObjectsAndPixels_data() {
        QTest::addColumn<bool>("storesOnlyObjects");
        for (const char* name : {"project", "voc", "masks"}) QTest::newRow(name) << false;
        for (const char* name : {"cvat", "coco", "labelme", "cvat-xml", "yolo"}) QTest::newRow(name) << true;
    }
    void exportsPreserveObjectsAndPixels() {
        QFETCH(bool, storesOnlyObjects);
        const TemporaryDirectory tempDirectory;
        const ExportReport report =
            exportDataset(makeDatasetIndex(tempDirectory / "in", {{"a.png", makeLabelsWithFragments()}}),
                          getFormat(QTest::currentDataTag()), tempDirectory / "out", {});
        const DatasetIndex reimported = openSource(tempDirectory / "out");
        const Labels labels = loadItemLabels(reimported, reimported.items.at(0).name);
        Labels expected = makeLabelsWithFragments();
        if (storesOnlyObjects) expected = removeSpecks(expected);
        QCOMPARE(formatLabelMap(labels.classes), formatLabelMap(expected.classes));
        QCOMPARE(getObjectCount(labels), 4U);
        QCOMPARE(joinLines(report.losses).contains("Specks too small to count as objects, which are left out: 2"),
                 storesOnlyObjects);
        for (const Point objectPixel : {Point{0, 0}, Point{20, 0}})
            QCOMPARE(std::ranges::count(labels.objects.pixels(), labels.objects.at(objectPixel.x, objectPixel.y)), 16);
    }

    void objectCountsMatchAcrossFormats() {
        std::mt19937 rng(9);
        for (int trial = 0; trial < 10; ++trial) {
            Labels labels = makeRandomLabels(rng, {40, 30});
            std::ranges::replace_if(labels.objects.pixels(), [](ObjectId id) { return id > 6; }, ObjectId{0});
            const TemporaryDirectory tempDirectory;
            const DatasetIndex source = makeDatasetIndex(tempDirectory / "in", {{"a.png", labels}});
            exportDataset(source, getFormat("measurements"), tempDirectory / "a.csv", {});
            const std::size_t lineCount = std::ranges::count(readText(tempDirectory / "a.csv"), '\n');
            QCOMPARE(lineCount - 1, getObjectCount(labels));
            exportDataset(source, getFormat("coco"), tempDirectory / "coco", {});
            const Labels reimported = loadItemLabels(openSource(tempDirectory / "coco"), "a.png");
            QCOMPARE(reimported.classes, removeSpecks(labels).classes);
            QCOMPARE(listObjects(reimported).size(), getObjectCount(labels));
            for (const ObjectInfo& object : countObjects(labels, 0).objects) {
                QVERIFY(std::ranges::any_of(listObjects(reimported), [&](const ObjectInfo& actual) {
                    return actual.box == object.box && actual.area == object.area;
                }));
            }
        }
    }
};

DN_TEST(ObjectCountTest);
#include "object_count_test.moc"
