#include "core/datasets/open_dataset.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests the directory layouts and pixel encodings of image-and-mask datasets.
class MasksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> tempDirectory_;

    fs::path makePath(const std::string& name) const { return *tempDirectory_ / name; }

    void writeGrayMask(const std::string& name, const std::vector<std::uint8_t>& levels) const {
        Mask mask({static_cast<int>(levels.size()), 1});
        std::ranges::copy(levels, mask.data());
        writeAtomically(makePath(name), encodeGrayscale(mask));
    }

    void addGraySample(const std::string& stem, const std::vector<std::uint8_t>& levels) const {
        writeTestImage(makePath("images/" + stem + ".jpg"), {static_cast<int>(levels.size()), 1});
        writeGrayMask("masks/" + stem + ".png", levels);
    }

    void addColorSample(const std::string& stem, const std::vector<Rgb>& colors) const {
        Image mask({static_cast<int>(colors.size()), 1});
        std::ranges::copy(colors, mask.data());
        writeTestImage(makePath("images/" + stem + ".jpg"), mask.size());
        writeImage(makePath("masks/" + stem + ".png"), mask);
    }

    QString formatItemLabels(const std::string& name) const {
        return formatLabelMap(loadItemLabels(openSource(makePath("")), name).classes);
    }

private slots:
    void init() { tempDirectory_ = std::make_unique<TemporaryDirectory>(); }

    void detectsDirectoryLayouts_data() {
        QTest::addColumn<QString>("image");
        QTest::addColumn<QString>("mask");
        QTest::addColumn<QString>("splits");
        QTest::newRow("plain") << "images/%1.jpg" << "masks/%1.png" << "";
        QTest::newRow("side by side") << "%1.bmp" << "%1.png" << "";
        QTest::newRow("suffix") << "%1.png" << "%1_mask.png" << "";
        QTest::newRow("suffix in a folder") << "Images/%1.JPG" << "Ground Truth/%1-GT.PNG" << "";
        QTest::newRow("prefix") << "image_%1.png" << "mask_%1.png" << "";
        QTest::newRow("whole name") << "img/%1.jpg" << "ann/%1.jpg.png" << "";
        QTest::newRow("images loose") << "%1.jpg" << "labels/%1.png" << "";
        QTest::newRow("a folder each") << "%1/images/x.png" << "%1/masks/x.png" << "";
        QTest::newRow("wrapped") << "segmentation/set/images/%1.jpg" << "segmentation/set/masks/%1.png" << "";
        QTest::newRow("split outside") << "%1/images/a.jpg" << "%1/masks/a.png" << "train\nval";
        QTest::newRow("split inside") << "img_dir/%1/a.jpg" << "ann_dir/%1/a.png" << "train\nval";
        QTest::newRow("split in the name") << "%1_images/a.jpg" << "%1_masks/a.png" << "train\nval";
        QTest::newRow("SegNet") << "%1/a.png" << "%1annot/a.png" << "train\nval";
        QTest::newRow("CamVid") << "%1/a.png" << "%1_labels/a_L.png" << "train\nval";
    }
    void detectsDirectoryLayouts() {
        QFETCH(QString, image);
        QFETCH(QString, mask);
        QFETCH(QString, splits);
        writeTestImage(makePath(image.arg("train").toStdString()), {2, 1});
        writeGrayMask(mask.arg("train").toStdString(), {0, 1});
        writeTestImage(makePath(image.arg("val").toStdString()), {3, 1});
        writeGrayMask(mask.arg("val").toStdString(), {0, 1, 2});
        const Dataset dataset = openDataset(makePath(""), "", {});
        QCOMPARE(dataset.samples.size(), 2U);
        QCOMPARE(formatLabelMap(dataset.samples[0].readLabels().classes) +
                     formatLabelMap(dataset.samples[1].readLabels().classes),
                 "01/012/");
        QVERIFY(dataset.samples[0].name != dataset.samples[1].name);
        if (!splits.isEmpty()) QCOMPARE(joinLines(listSplits(makePath(""))), splits);
    }

    void mapsGrayLevelsToClasses() {
        addGraySample("a", {0, 255});
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=foreground");
        QCOMPARE(formatItemLabels("a.jpg"), "01/");
        writeAtomically(makePath("classes.txt"), "background\ncrack\n");
        QCOMPARE(formatItemLabels("a.jpg"), "01/");

        writeAtomically(makePath("classes.txt"), "background\ncytoplasm\nnucleus\n");
        DN_CONTAINS(captureError([&] { openSource(makePath("")); }), "0, 255, whose mapping");
        addGraySample("b", {0, 128, 255});
        QCOMPARE(formatItemLabels("a.jpg") + formatItemLabels("b.jpg"), "02/012/");
        fs::remove(makePath("classes.txt"));
        QCOMPARE(formatItemLabels("a.jpg") + formatItemLabels("b.jpg"), "02/012/");
    }

    void treats255AsIgnoredInIdMasks() {
        addGraySample("a", {0, 255});
        addGraySample("b", {0, 1, 255});
        QCOMPARE(formatItemLabels("a.jpg"), "0#/");
        writeAtomically(makePath("classes.txt"), "background\ncrack\n");
        QCOMPARE(formatItemLabels("a.jpg") + formatItemLabels("b.jpg"), "0#/01#/");
        addGraySample("c", {0, 9});
        DN_CONTAINS(captureError([&] { formatItemLabels("c.jpg"); }), "c.png: contains the value 9");
    }

    void mapsColorsToClasses() {
        addColorSample("a", {{0, 0, 0}, {255, 0, 0}, {0, 0, 255}});
        addColorSample("b", {{255, 255, 255}, {0, 0, 0}});
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=background 1=level_255 2=color_0000ff 3=color_ff0000");
        QCOMPARE(formatItemLabels("a.jpg") + formatItemLabels("b.jpg"), "032/10/");

        writeAtomically(makePath("classes.txt"), "background\nred\nblue\nwhite\n");
        DN_CONTAINS(captureError([&] { openSource(makePath("")); }), "labelmap.txt");
        writeAtomically(makePath("labelmap.txt"),
                        "# label:color_rgb:parts:actions\nbackground:0,0,0::\nred:255,0,0::\nblue:0, 0, "
                        "255::\nwhite:255,255,255::\n");
        addGraySample("c", {3, 2, 1});
        QCOMPARE(formatItemLabels("a.jpg") + formatItemLabels("b.jpg") + formatItemLabels("c.jpg"), "012/30/321/");
    }

    void readsClassIdsStoredAsRgb() {
        addColorSample("a", {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}});
        QCOMPARE(formatItemLabels("a.jpg"), "012/");
    }

    void acceptsOnlyBinaryJpegMasks() {
        Image mask({40, 40});
        mask.paste(Image({17, 40}, {255, 255, 255}), {});
        writeTestImage(makePath("images/a.jpg"), mask.size());
        writeImage(makePath("masks/a.jpg"), mask);
        QCOMPARE(formatItemLabels("a.jpg").count('1'), 17 * 40);
        mask.paste(Image({10, 40}, {128, 128, 128}), {});
        writeImage(makePath("masks/a.jpg"), mask);
        DN_CONTAINS(captureError([&] { formatItemLabels("a.jpg"); }), "JPEG");
    }

    void readsListsInUtf8AndUtf16_data() {
        QTest::addColumn<bool>("utf16");
        QTest::newRow("UTF-8") << false;
        QTest::newRow("UTF-16") << true;
    }
    void readsListsInUtf8AndUtf16() {
        QFETCH(bool, utf16);
        const auto writeEncodedText = [&](const std::string& name, const QString& text) {
            const QString textWithBom = QChar(QChar::ByteOrderMark) + text;
            const std::string utf16Bytes(reinterpret_cast<const char*>(textWithBom.utf16()), textWithBom.size() * 2);
            writeAtomically(makePath(name), utf16 ? utf16Bytes : textWithBom.toStdString());
        };
        for (const std::string id : {"a b", "c"}) {
            writeTestImage(makePath("VOC/JPEGImages/" + id + ".JPG"), {3, 1});
            writeGrayMask("VOC/SegmentationClassAug/" + id + ".PNG", {0, 2, 255});
        }
        writeEncodedText("VOC/class_names.txt", "_background_ \r\n\r\ncat\t\r\n猫\r\n\r\n");
        writeEncodedText("VOC/ImageSets/Segmentation/train.TXT", "a b \r\n\r\n");
        writeEncodedText("VOC/ImageSets/Segmentation/val.txt", "/JPEGImages/c.jpg /SegmentationClassAug/c.png");
        QCOMPARE(formatClassNames(openSource(makePath(""))), "0=_background_ 1=cat 2=猫");
        QCOMPARE(openDataset(makePath(""), "train", {}).samples.at(0).name, "a b.JPG");
        QCOMPARE(formatLabelMap(openDataset(makePath(""), "val", {}).samples.at(0).readLabels().classes), "02#/");
    }

    void reportsInvalidPairsAndConvertsValidOnes() {
        writeAtomically(makePath("classes.txt"), "background\ncat\n");
        for (const char* stem : {"good", "lost", "cut", "small", "twice", "bare"}) addGraySample(stem, {0, 1});
        fs::remove(makePath("images/lost.jpg"));
        fs::remove(makePath("masks/bare.png"));
        fs::resize_file(makePath("masks/cut.png"), 45);
        writeGrayMask("masks/small.png", {1});
        writeTestImage(makePath("images/twice.png"), {2, 1});
        const TemporaryDirectory outputDirectory;
        const ExportReport report = convertDataset(makePath(""), outputDirectory.path(), "masks");
        QCOMPARE(joinLines(listFiles(outputDirectory.path())), "classes.txt\nimages/good.jpg\nmasks/good.png");
        QCOMPARE(report.problems.size(), 4U);
        for (const char* expectedMessage :
             {"lost.png: this mask's image is missing", "cut.png: is corrupt",
              "small.png: the annotation declares an image of 1 x 1", "twice.png: several images"}) {
            DN_CONTAINS(joinLines(report.problems), expectedMessage);
        }
        DN_CONTAINS(joinLines(report.notes), "bare.jpg");
    }

    void pairsMasksWithExternalImages() {
        writeTestImage(makePath("photos/x/a.jpg"), {2, 1});
        writeGrayMask("out/x/a.png", {0, 3});
        DN_CONTAINS(captureError([&] { openSource(makePath("out")); }), "no labels were recognised");
        QCOMPARE(
            formatLabelMap(
                loadItemLabels(openSource(makePath("out"), {.imageDirectory = makePath("photos")}), "x/a.jpg").classes),
            "03/");
    }

    void readsCvatExportWithExternalImages() {
        writeTestImage(makePath("photos/a.jpg"), {2, 1});
        writeGrayMask("task/SegmentationClass/a.png", {0, 1});
        writeAtomically(makePath("task/labelmap.txt"), "background:::\ncat:::\n");
        DN_CONTAINS(captureError([&] { openSource(makePath("task")); }), "--images");
        QCOMPARE(
            formatLabelMap(
                loadItemLabels(openSource(makePath("task"), {.imageDirectory = makePath("photos")}), "a.jpg").classes),
            "01/");
        writeAtomically(makePath("task/labelmap.txt"), "My labels\nbackground:0,0,0::\n");
        DN_CONTAINS(captureError([&] { openSource(makePath("task")); }), "\"My labels\" is not of the form");
    }

    void ignoresUnrelatedFiles() {
        addGraySample("a", {0, 1});
        writeAtomically(makePath("metadata.json"), R"([{"file_name": "a.jpg"}])");
        writeAtomically(makePath("hyper.yaml"), "names: [a, b]");
        const DatasetIndex datasetIndex = openSource(makePath(""));
        QCOMPARE(datasetIndex.formatTitle.text(), "Images and masks");
        QCOMPARE(joinLines(datasetIndex.diagnostics->problems()), QString());
    }

    void rejectsTooManyClasses() {
        addGraySample("a", {0, 1});
        std::string names;
        for (int id = 0; id <= maxClasses; ++id) names += std::to_string(id) + '\n';
        writeAtomically(makePath("classes.txt"), names);
        DN_CONTAINS(captureError([&] { openSource(makePath("")); }), "limit of 254");
    }
};

DN_TEST(MasksTest);
#include "masks_test.moc"
