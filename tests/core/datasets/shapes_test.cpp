#include "core/datasets/formats/common/rle.h"
#include "core/datasets/open_dataset.h"
#include "core/image/objects.h"
#include "core/platform/base64.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests the readers of shape-based formats on files in the style of other tools.
class ShapesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> tempDirectory_;
    QString problems_;
    QString notes_;

    fs::path makePath(const std::string& name) const { return *tempDirectory_ / name; }

    /// Replaces ' with " in `text`, which keeps the JSON literals readable.
    void writeTextFile(const std::string& name, QString text) const {
        writeAtomically(makePath(name), text.replace('\'', '"').toStdString());
    }

    Labels loadFirstLabels(const std::string& source = "") {
        const DatasetIndex datasetIndex = openSource(makePath(source));
        Labels labels = loadItemLabels(datasetIndex, datasetIndex.items.front().name);
        problems_ = joinLines(datasetIndex.diagnostics->problems());
        notes_ = joinLines(datasetIndex.diagnostics->notes());
        return labels;
    }

    void writeCocoDataset(Size size, const QString& annotations,
                          const QString& categories = "{'id': 1, 'name': 'a'}, {'id': 4, 'name': 'b'}") const {
        writeTestImage(makePath("a.png"), size);
        writeTextFile("set.json",
                      QString("{'annotations': [%1], 'categories': [%2], 'images': [{'id': 5, 'file_name': 'a.png', "
                              "'width': %3, 'height': %4}]}")
                          .arg(annotations, categories)
                          .arg(size.width)
                          .arg(size.height));
    }

    static QString makeCocoAnnotation(int id, int category, const QString& segmentation) {
        return QString("{'id': %1, 'image_id': 5, 'category_id': %2, 'iscrowd': 1, 'segmentation': %3}")
            .arg(id)
            .arg(category)
            .arg(segmentation);
    }

    void writeLabelmeDataset(Size size, const QString& shapes) const {
        writeTestImage(makePath("pictures/a.png"), size);
        writeTextFile("notes/a.json",
                      "{'shapes': [" + shapes + "], 'imagePath': '..\\\\pictures\\\\a.png', 'imageData': null}");
    }

private slots:
    void init() { tempDirectory_ = std::make_unique<TemporaryDirectory>(); }

    void rleStringsMatchCoco() {
        QCOMPARE(encodeRleString({3, 2, 1, 1, 4, 1}), "321O30");
        QCOMPARE(decodeRleString("T3b1Xo0ROfd7"), (RunLengths{100, 50, 1000, 20, 8830}));
        std::mt19937 rng(3);
        for (int trial = 0; trial < 2000; ++trial) {
            RunLengths runs(rng() % 9);
            for (std::uint32_t& run : runs) run = rng() >> (rng() % 32);
            QCOMPARE(decodeRleString(encodeRleString(runs)), runs);
        }
        for (const char* malformed : {"T", "3 2", "O", "oooooooooooooooo0", "\xff"})
            QVERIFY_THROWS_EXCEPTION(Error, decodeRleString(malformed));
    }

    void integerCoordinatesAreCornersInCocoAndPixelsInLabelme() {
        writeCocoDataset({12, 12}, makeCocoAnnotation(1, 1, "[[0, 0, 9, 0, 9, 9, 0, 9]]"));
        QCOMPARE(formatLabelMap(loadFirstLabels("set.json").classes).count('1'), 81);
        writeLabelmeDataset({12, 12}, "{'label': 'a', 'points': [[0, 0], [9, 0], [9, 9], [0, 9]]}");
        QCOMPARE(formatLabelMap(loadFirstLabels("notes/a.json").classes).count('1'), 100);
    }

    void reportsAndSkipsMalformedCocoAnnotations() {
        writeCocoDataset({4, 3}, QStringList{makeCocoAnnotation(1, 4, "{'size': [3, 4], 'counts': '321O30'}"),
                                             makeCocoAnnotation(2, 1, "{'size': [3, 4], 'counts': [0, 99]}"),
                                             makeCocoAnnotation(3, 1, "{'size': [3, 4], 'counts': 'T'}"),
                                             makeCocoAnnotation(4, 1, "{'size': [4, 3], 'counts': [0, 12]}"),
                                             makeCocoAnnotation(5, 9, "[[0, 0, 4, 0, 4, 3]]"),
                                             makeCocoAnnotation(6, 1, "[[0, 0, 1e300, 0, 4, 3]]"),
                                             makeCocoAnnotation(7, 1, "[[0, 0, 4]]"), makeCocoAnnotation(8, 1, "[]"),
                                             makeCocoAnnotation(9, 1, "{'size': [3, 4], 'counts': [0, 2, 10]}")}
                                     .join(','));
        const Labels labels = loadFirstLabels();
        QCOMPARE(formatLabelMap(labels.classes), "1440/1400/0004/");
        QCOMPARE(listObjects(labels).size(), 2U);
        QCOMPARE(problems_.count("of a.png was left out"), 6);
        DN_CONTAINS(problems_, "annotation 2 of a.png was left out: the RLE covers 99 pixels instead of 12");

        std::vector<Message> notices;
        openDataset(makePath(""), "", {{}, {}, [&](const Message& notice) { notices.push_back(notice); }})
            .samples[0]
            .readLabels();
        QCOMPARE(notices.size(), 6U);
    }

    void preservesCategoryIdsWithinRange() {
        writeCocoDataset({2, 1}, "");
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=a 4=b");
        writeCocoDataset({2, 1}, makeCocoAnnotation(1, 1000, "[[0, 0, 1, 0, 1, 1, 0, 1]]"),
                         "{'id': 1000, 'name': 'b'}, {'id': 0, 'name': 'a'}");
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=a 2=b");
        QCOMPARE(formatLabelMap(loadFirstLabels().classes), "20/");
        DN_CONTAINS(notes_, "renumbered");
    }

    void appliesLabelmeShapeOrderAndGroups() {
        Mask ring({3, 3}, 1);
        ring.at(1, 1) = 0;
        writeLabelmeDataset(
            {8, 4},
            "{'label': 'b', 'group_id': 0, 'shape_type': 'rectangle', 'points': [[2, 3], [-5, 0]]},"
            "{'label': 'b', 'group_id': 0, 'shape_type': 'rectangle', 'points': [[7, 0], [9, 0], [9, 1], [7, 1]]},"
            "{'label': 'a', 'group_id': 0, 'shape_type': 'mask', 'points': [[3, 0], [5, 2]], 'mask': '" +
                QString::fromStdString(toBase64(encodeGrayscale(ring))) +
                "'},"
                "{'label': '_background_', 'shape_type': 'rectangle', 'points': [[1, 1], [1, 1]]},"
                "{'label': '__ignore__', 'shape_type': 'oriented_rectangle', 'points': [[0, 3], [7, 3], [7, 5], [0, "
                "5]]},"
                "{'label': 'a', 'shape_type': 'blob', 'points': [[0, 0], [7, 3]]}");
        const Labels labels = loadFirstLabels();
        QCOMPARE(formatLabelMap(labels.classes), "22211102/20210102/22211100/########/");
        QCOMPARE(labels.objects.at(0, 0), labels.objects.at(7, 0));
        QVERIFY(labels.objects.at(0, 0) != labels.objects.at(3, 0));
        DN_CONTAINS(problems_, "shape 6 (\"a\") of notes/a.png was left out");
    }

    void prefersEmbeddedImageOverFile() {
        const std::string embedded = toBase64(readBytes(writeTestImage(makePath("a.png"), {3, 2})));
        writeTestImage(makePath("a.png"), {9, 9});
        writeTextFile("a.json",
                      "{'shapes': [], 'imagePath': 'a.png', 'imageData': '" + QString::fromStdString(embedded) + "'}");
        const Dataset dataset = openDataset(makePath(""), "", {});
        QCOMPARE(dataset.samples.at(0).readImage().size(), (Size{3, 2}));
    }

    void appliesCvatZOrder() {
        writeTestImage(makePath("images/a.png"), {6, 4});
        writeTextFile(
            "annotations.xml",
            "<annotations><meta><job><labels><label><name>z</name></label><label><name>a</name></label></labels></"
            "job></meta>"
            "<image name='a.png' width='6' height='4'>"
            "<mask label='a' rle='1, 3, 2' left='1' top='0' width='3' height='2' z_order='1'/>"
            "<polygon label='z' points='0,0;2,0;2,4;0,4'/>"
            "<polygon label='a' points='4,2;6,2;6,4;4,4'/><polyline label='a' points='0,0;5,3'/>"
            "<mask label='a' rle='1, 1' left='0' top='0' width='3' height='2'/></image></annotations>");
        QCOMPARE(formatLabelMap(loadFirstLabels().classes), "112200/120000/110022/110022/");
        DN_CONTAINS(problems_, "mask 5 of a.png was left out");
    }

    void readsXmlInDeclaredEncoding() {
        writeTestImage(makePath("a.png"), {2, 2});
        const std::string body =
            "<annotations><image name='a.png'><box label='caf\xE9' xtl='0' ytl='0' xbr='1' "
            "ybr='1'/></image></annotations>";
        writeAtomically(makePath("a.xml"), "<?xml version='1.0' encoding='ISO-8859-1'?>" + body);
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=café");
        writeAtomically(makePath("a.xml"), body);
        DN_CONTAINS(captureError([&] { openSource(makePath("")); }), "a.xml: is not UTF-8");
    }

    void readsYoloNamesAsListOrMap() {
        writeTestImage(makePath("valid/images/a.jpg"), {4, 2});
        writeTextFile("valid/labels/a.txt",
                      "\xEF\xBB\xBF"
                      "1 0 0 0.5 0 0.5 1 0 1 \r\n\r\n7 0 0 1 0 1 1\r\n0 0.875 0.25 0.25 0.5\r\n0 0 0 40 0 40 20");
        for (const char* names : {"names: [no, 'b c']", "names:\r\n  1: b c\r\n  0: no\r\n"}) {
            writeTextFile("data.yaml", QString("val: ../valid/images\r\n") + names);
            QCOMPARE(formatClassNames(openSource(makePath("data.yaml"))), "0=background 1=no 2=b c");
            QCOMPARE(formatLabelMap(loadFirstLabels().classes), "220#/2200/");
            QCOMPARE(problems_.count("was left out"), 2);
            QCOMPARE(joinLines(listSplits(makePath(""))), "val");
        }
    }

    void reportsEmptyCocoFileAmongValidOnes() {
        writeCocoDataset({2, 1}, "");
        writeTextFile("val.json", "");
        loadFirstLabels();
        DN_CONTAINS(problems_, "val.json: invalid JSON");
    }

    void mergesLabelsEqualAfterNormalization() {
        const QString pointShape = "{'label': '%1', 'shape_type': 'point', 'points': [[0, 0]]}";
        writeLabelmeDataset(
            {2, 2},
            QStringList{pointShape.arg("café"), pointShape.arg("cafe\\u0301 "), pointShape.arg("Café")}.join(','));
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=Café 2=café");
        loadFirstLabels();
        DN_CONTAINS(notes_, "nearly alike");
        writeLabelmeDataset({2, 2}, pointShape.arg("red car") + ',' + pointShape.arg("red\\u00a0car"));
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=red car");
    }

    void reportsMissingImage() {
        writeLabelmeDataset({2, 2}, "");
        writeTextFile("notes/b.json", "{'shapes': [], 'imagePath': 'b.png'}");
        writeTextFile("notes/c.json", "{'shapes': [");
        const TemporaryDirectory outputDirectory;
        const ExportReport report = convertDataset(makePath(""), outputDirectory.path(), "coco");
        QCOMPARE(report.imageCount, 1U);
        DN_CONTAINS(joinLines(report.problems), "b.png: cannot be read");
        DN_CONTAINS(joinLines(report.problems), "c.json: invalid JSON");
    }

    void reportsExceededLimits() {
        writeTextFile("json/a.json", "{'images': [], 'annotations': " + QString(100'000, '['));
        DN_CONTAINS(captureError([&] { openSource(makePath("json")); }), "limit of 64 levels");
        writeTextFile("xml/a.xml", "<annotations>" + QString("<a>").repeated(100'000) +
                                       QString("</a>").repeated(100'000) + "</annotations>");
        DN_CONTAINS(captureError([&] { openSource(makePath("xml")); }), "limit of 64 levels");
        writeTextFile("yaml/data.yaml", "names: " + QString(100'000, '['));
        DN_CONTAINS(captureError([&] { openSource(makePath("yaml")); }), "invalid YAML");

        const QString pixelAnnotation = makeCocoAnnotation(1, 1, "{'size': [1, 1], 'counts': '01'}");
        writeCocoDataset({1, 1}, (pixelAnnotation + ',').repeated(65'535) + pixelAnnotation);
        DN_CONTAINS(captureError([&] { loadFirstLabels("set.json"); }), "limit of 65,535");
    }
};

DN_TEST(ShapesTest);
#include "shapes_test.moc"
