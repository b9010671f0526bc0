#include "core/datasets/open_dataset.h"
#include "tests/core/datasets/fixtures.h"
#include "tests/support/oracle.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests interoperability with third-party readers and writers. Labels are passed to Python as a `masks` dataset.
class OraclesTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = "check_formats.py";

    static DatasetIndex makeMixedDataset(const fs::path& directory) {
        std::mt19937 rng(7);
        std::vector<std::pair<std::string, Labels>> images{{"awkward.jpg", makeEdgeCaseLabels()}};
        for (int image = 0; image < 8; ++image)
            images.emplace_back(std::to_string(image) + ".jpg", makeRandomLabels(rng, {50, 37}));
        return makeDatasetIndex(directory, images);
    }

private slots:
    void decodesImagesWrittenByPillow() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory tempDirectory;
        DN_RUN_ORACLE(script, "make-images", toQString(tempDirectory.path()));
        int checkedCount = 0;
        for (const fs::path& name : listImages(tempDirectory / "images")) {
            const Image image = readImage(tempDirectory / "images" / name);
            const Image expected = readImage(tempDirectory / "expected" / (name.string() + ".png"));
            const auto isNear = [](Rgb a, Rgb b) {
                return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= 3;
            };
            QVERIFY2(image.size() == expected.size() && std::ranges::equal(image.pixels(), expected.pixels(), isNear),
                     name.string().c_str());
            ++checkedCount;
        }
        QCOMPARE(checkedCount, 24);
        QCOMPARE(formatLabelMap(readLabelMap(tempDirectory / "masks/grey1.png")), "0101/");
        QCOMPARE(formatLabelMap(readLabelMap(tempDirectory / "masks/palette1.png")), "0101/");
        QCOMPARE(formatLabelMap(readLabelMap(tempDirectory / "masks/white_first1.png")), "0101/");
        QCOMPARE(formatLabelMap(readLabelMap(tempDirectory / "masks/palette2.png")), "0123/");
        QCOMPARE(formatLabelMap(readLabelMap(tempDirectory / "masks/palette4.png")), "0123/");
    }

    void cocoPolygonsMatchPycocotools() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory tempDirectory;
        DN_RUN_ORACLE(script, "make-coco", toQString(tempDirectory / "coco"));
        QCOMPARE(joinLines(convertDataset(tempDirectory / "coco", tempDirectory / "masks", "masks").problems),
                 QString());
        DN_RUN_ORACLE(script, "coco", toQString(tempDirectory / "coco"), toQString(tempDirectory / "masks"));
    }

    void publicCocoMatchesPycocotools() {
        DN_NEEDS_ORACLE();
        DN_NEEDS(getPublicDataPath("coco"));
        const TemporaryDirectory tempDirectory;
        QCOMPARE(convertDataset(getPublicDataPath("coco"), tempDirectory.path(), "masks").imageCount, 50U);
        DN_RUN_ORACLE(script, "coco", toQString(getPublicDataPath("coco")), toQString(tempDirectory.path()));
    }

    void publicCocoKeepsOverlappingMasksThroughCvat() {
        DN_NEEDS_ORACLE();
        DN_NEEDS(getPublicDataPath("coco"));
        const TemporaryDirectory tempDirectory;
        convertDataset(getPublicDataPath("coco"), tempDirectory / "cvat", "cvat-xml");
        convertDataset(tempDirectory / "cvat", tempDirectory / "coco", "coco");
        DN_RUN_ORACLE(script, "same-coco-masks", toQString(getPublicDataPath("coco")),
                      toQString(tempDirectory / "coco"));
    }

    void thirdPartyToolsReadExports() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory tempDirectory;
        const DatasetIndex source = makeMixedDataset(tempDirectory / "in");
        for (const char* format : {"masks", "coco", "voc", "cvat", "cvat-xml", "labelme", "yolo"}) {
            exportDataset(source, getFormat(format), tempDirectory / format, {});
        }
        DN_RUN_ORACLE(script, "exports", toQString(tempDirectory.path()));
    }

    void labelmeExamplesMatchExceptOnBoundaries() {
        DN_NEEDS_ORACLE();
        DN_NEEDS(getPublicDataPath("formats/labelme"));
        const TemporaryDirectory tempDirectory;
        for (const char* example : {"instances", "shapes"})
            convertDataset(getPublicDataPath("formats/labelme") / example, tempDirectory / example, "masks");
        DN_RUN_ORACLE(script, "labelme", toQString(getPublicDataPath("formats/labelme")),
                      toQString(tempDirectory.path()));
    }

    void readsPublicSamples_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<int>("images");
        QTest::addColumn<QString>("someClass");
        QTest::newRow("formats/coco_small") << "COCO" << 2 << "4=c";
        QTest::newRow("formats/cvat_xml") << "CVAT for images (XML)" << 2 << "2=label2";
        QTest::newRow("formats/labelme/embedded_image") << "labelme" << 1 << "4=shelf";
        QTest::newRow("formats/side_by_side") << "Images and masks" << 3 << "2=level_255";
        QTest::newRow("formats/voc_small") << "PASCAL VOC" << 1 << "20=tvmonitor";
        QTest::newRow("formats/yolo") << "YOLO segmentation" << 1 << "10=label_9";
        QTest::newRow("cracks") << "Images and masks" << 40 << "1=crack";
    }
    void readsPublicSamples() {
        QFETCH(int, images);
        QFETCH(QString, someClass);
        const fs::path source = getPublicDataPath(QTest::currentDataTag());
        DN_NEEDS(source);
        const DatasetIndex datasetIndex = openSource(source);
        QTEST(QString::fromStdString(datasetIndex.formatTitle.text()), "format");
        DN_CONTAINS(formatClassNames(datasetIndex), someClass);
        const TemporaryDirectory tempDirectory;
        const ExportReport report = exportDataset(datasetIndex, getFormat("masks"), tempDirectory.path(), {});
        QCOMPARE(joinLines(report.problems), QString());
        QCOMPARE(std::ssize(openDataset(tempDirectory.path(), "", {}).samples), images);
    }
};

DN_TEST(OraclesTest);
#include "oracles_test.moc"
