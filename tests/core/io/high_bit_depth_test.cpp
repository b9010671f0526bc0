#include "core/datasets/open_dataset.h"
#include "core/io/intensity.h"
#include "core/io/pages.h"
#include "core/project/storage/project.h"
#include "tests/core/datasets/fixtures.h"
#include "tests/support/oracle.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class HighBitDepthTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = "write_deep_images.py";
    TemporaryDirectory tiffDirectory_;

    /// Formats each image of a file as the page numbers of its channels, such as "12 34".
    QString formatPageNumbers(const std::string& name, TiffPageMode pages) const {
        QStringList images;
        for (const std::string& image : listImagesInFile(tiffDirectory_.path(), name, pages)) {
            QString numbers;
            for (const auto& plane : readPlanes(tiffDirectory_ / image, pages).channels) {
                const bool isRamp = plane.size() == Size{50, 40} && plane.at(49, 39) - plane.at(0, 0) == 1999 &&
                                    plane.at(33, 17) - plane.at(0, 0) == 883;
                numbers += isRamp ? QString::number(plane.at(0, 0) / 100) : "?";
            }
            images << numbers;
        }
        return images.join(' ');
    }

    /// Writes a frame with a sensor offset and noise, and a square that is brighter by `signal`.
    static fs::path writeFrame(const fs::path& file, int signal) {
        std::mt19937 rng(signal);
        std::normal_distribution<double> noise(400, 20);
        ObjectMap frame({120, 120});
        for (int y = 0; y < 120; ++y) {
            for (int x = 0; x < 120; ++x)
                frame.at(x, y) = static_cast<ObjectId>(noise(rng) + (x < 30 && y < 30 ? signal : 0));
        }
        frame.at(60, 60) = 65'535;  // A hot pixel.
        writeObjectMap(file, frame);
        return file;
    }

    static int getMaxBackgroundLevel(const Image& image) {
        const Image corner = image.cropped({70, 70, 120, 120});
        return std::ranges::max(corner.pixels(), {}, &Rgb::g).g;
    }

private slots:
    void initTestCase() {
        if (exists(getOraclePythonPath())) DN_RUN_ORACLE(script, "write", toQString(tiffDirectory_.path()));
    }

    void readsAllTiffPageLayouts() {
        DN_NEEDS_ORACLE();
        for (const char* name : {"plain.tif", "big_endian.tif", "tiled.tif", "strips.tif", "thumbnail.tif"})
            QCOMPARE(name + formatPageNumbers(name, TiffPageMode::automatic), name + QString("1"));
        QCOMPARE(readPixelIntensity(tiffDirectory_ / "signed.tif", {0, 0}), -900);
        QCOMPARE(formatPageNumbers("planar.tif", TiffPageMode::automatic), "123");
        QCOMPARE(formatPageNumbers("rgb.tif", TiffPageMode::automatic), "123");
        QCOMPARE(formatPageNumbers("samples.tif", TiffPageMode::automatic), "12");
        for (const char* name : {"stack.tif", "pillow.tif", "slices.tif"}) {
            QCOMPARE(formatPageNumbers(name, TiffPageMode::automatic), "1 2 3");
            QCOMPARE(formatPageNumbers(name, TiffPageMode::channels), "123");
        }
        QCOMPARE(formatPageNumbers("channels.tif", TiffPageMode::automatic), "12");
        QCOMPARE(formatPageNumbers("channels.tif", TiffPageMode::images), "1 2");
        QCOMPARE(formatPageNumbers("hyper.tif", TiffPageMode::automatic), "12 34 56");
        QCOMPARE(formatPageNumbers("hyper.tif", TiffPageMode::images), "1 2 3 4 5 6");
        QCOMPARE(formatPageNumbers("z_first.ome.tif", TiffPageMode::automatic), "14 25 36");
        for (const char* name : {"bytes_big_endian_page3.tif", "bytes_bigtiff_page3.tif"})
            QCOMPARE(readImage(tiffDirectory_ / name).at(3, 3).g, 30);
        QCOMPARE(readImage(tiffDirectory_ / "colour_pages_page2.tif").at(3, 3), (Rgb{200, 200, 200}));
        QCOMPARE(readImage(tiffDirectory_ / "channels.tif", {.intensity = {{0, 255}, {190, 445}}}).at(0, 0),
                 (Rgb{100, 10, 0}));
    }

    void reportsUnreadablePages() {
        DN_NEEDS_ORACLE();
        DN_CONTAINS(captureError([&] { readImage(tiffDirectory_ / "long.tif", {TiffPageMode::channels}); }),
                    "9 channels, which exceeds the limit of 7");
        DN_CONTAINS(captureError([&] { readImage(tiffDirectory_ / "colour_pages.tif", {TiffPageMode::channels}); }),
                    "cannot be channels");
        DN_CONTAINS(captureError([&] { readImage(tiffDirectory_ / "stack_page4.tif"); }),
                    "stack_page4.tif: cannot be read");
        DN_CONTAINS(captureError([&] { formatPageNumbers("unindexed.tif", TiffPageMode::automatic); }),
                    "from page 2 on");
        const std::string originalBytes = readBytes(tiffDirectory_ / "pillow.tif");
        writeAtomically(tiffDirectory_ / "cut.tif",
                        std::string_view(originalBytes).substr(0, originalBytes.size() / 2));
        DN_CONTAINS(captureError([&] { formatPageNumbers("cut.tif", TiffPageMode::automatic); }), "truncated");
    }

    void projectRoundTripPreservesStackValuesAndMasks() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory tempDirectory;
        QCOMPARE(convertDataset(tiffDirectory_ / "set", tempDirectory / "project", "project").imageCount, 3U);
        QCOMPARE(convertDataset(tempDirectory / "project", tempDirectory / "masks", "masks").imageCount, 3U);
        DN_RUN_ORACLE(script, "check", toQString(tempDirectory / "masks"));
        DN_CONTAINS(captureError([&] { openDataset(tiffDirectory_ / "set", "", {}, {TiffPageMode::images}); }),
                    "it has 3 pages, but images/a.tif holds 6");
    }

    void pairsMaskStackWithExternalImages() {
        DN_NEEDS_ORACLE();
        const DatasetIndex datasetIndex =
            openDatasetIndex(tiffDirectory_ / "set/masks", {.imageDirectory = tiffDirectory_ / "set/images"}, {});
        QCOMPARE(std::ranges::count_if(datasetIndex.items,
                                       [](const DatasetItem& item) { return item.loadLabels != nullptr; }),
                 3);
    }

    void fileNamedLikePageDoesNotShadowPage() {
        DN_NEEDS_ORACLE();
        copy_file(tiffDirectory_ / "stack.tif", tiffDirectory_ / "clash.tif");
        copy_file(tiffDirectory_ / "plain.tif", tiffDirectory_ / "clash_page2.tif");
        QCOMPARE(formatPageNumbers("clash.tif", TiffPageMode::automatic), "1 2 3");
        QCOMPARE(formatPageNumbers("clash_page2.tif", TiffPageMode::automatic), "1");
    }

    void rereadsLongStackAfterModification() {
        const TemporaryDirectory tempDirectory;
        for (const int pageCount : {20, 30}) {
            ImagePlanes planes{.isHighBitDepth = false};
            for (int page = 1; page <= pageCount; ++page) planes.channels.emplace_back(Size{pageCount, 2}, page);
            writeAtomically(tempDirectory / "a.tif", encodeTiffChannels(planes));
            const std::vector<std::string> names =
                listImagesInFile(tempDirectory.path(), "a.tif", TiffPageMode::images);
            QCOMPARE(std::ssize(names), pageCount);
            QCOMPARE(readImage(tempDirectory / names.back()).at(pageCount - 1, 1).g, pageCount);
        }
    }

    void exportsRotatedImageAtOriginalBitDepth() {
        DN_NEEDS_ORACLE();
        const DatasetIndex source{
            .classes = makeClassTable({"background"}),
            .items = {{"a.tif", tiffDirectory_ / "turned.tif", {}, [](Size size) { return Labels{LabelMap(size)}; }}}};
        exportDataset(source, getFormat("masks"), tiffDirectory_ / "upright", {});
        QVERIFY(!hasExifTransform(tiffDirectory_ / "upright/images/a.tif"));
        QCOMPARE(formatPageNumbers("upright/images/a.tif", TiffPageMode::automatic), "1");
    }

    void emptyFrameStaysDark() {
        const TemporaryDirectory tempDirectory;
        const fs::path emptyFrame = writeFrame(tempDirectory / "empty.png", 0);
        const fs::path signalFrame = writeFrame(tempDirectory / "full.png", 800);
        const DecodeOptions sharedOptions{.intensity =
                                              measureIntensity({emptyFrame, signalFrame}, TiffPageMode::automatic, {})};
        QVERIFY(readImage(signalFrame, sharedOptions).at(5, 5).g > 200);
        QVERIFY(getMaxBackgroundLevel(readImage(emptyFrame, sharedOptions)) < 50);
        QVERIFY(getMaxBackgroundLevel(readImage(
                    emptyFrame, {.intensity = measureIntensity({emptyFrame}, TiffPageMode::automatic, {})})) < 20);
    }

    void decodedImageIsIndependentOfBitDepth() {
        const TemporaryDirectory tempDirectory;
        for (const int factor : {1, 16, 257}) {
            ObjectMap ramp({200, 4});
            for (int index = 0; index < 800; ++index) ramp.data()[index] = (30 + index % 200) * factor;
            writeObjectMap(tempDirectory / "a.png", ramp);
            const Image decoded =
                readImage(tempDirectory / "a.png",
                          {.intensity = measureIntensity({tempDirectory / "a.png"}, TiffPageMode::automatic, {})});
            for (int x = 0; x < 200; ++x) QCOMPARE(decoded.at(x, 0).r, 30 + x);
        }
    }

    void measuresIntensityRangeUnlessSpecified() {
        const TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        project.writeSettings({});
        for (const int signal : {0, 800}) {
            const fs::path file = writeFrame(tempDirectory / (std::to_string(signal) + ".png"), signal);
            project.writeAnnotation(file.filename().string(), {ImageStatus::approved, {RunLengthMap({120, 120}, 0)}},
                                    {});
        }
        const Dataset measured = openDataset(tempDirectory.path(), "", {});
        QCOMPARE(measured.decodeOptions.intensity.size(), 1U);
        QVERIFY(getMaxBackgroundLevel(measured.samples.at(0).readImage()) < 50);
        project.writeSettings({.decodeOptions = {.intensity = {{0, 499}}}});
        QVERIFY(getMaxBackgroundLevel(openDataset(tempDirectory.path(), "", {}).samples.at(0).readImage()) > 200);
        QCOMPARE(openDataset(tempDirectory.path(), "", {}, measured.decodeOptions).decodeOptions,
                 measured.decodeOptions);
    }

    void formatsAndParsesIntensityRanges() {
        const DecodeOptions decodeOptions{TiffPageMode::channels, {{0, 4095}, {100, 900}}};
        QCOMPARE(RawDecodeOptions::fromDecodeOptions(decodeOptions).intensity, "0-4095,100-900");
        QCOMPARE(RawDecodeOptions::fromDecodeOptions(decodeOptions).parse(), decodeOptions);
        for (const char* text : {"5", "9-3", "0-70000", "-1-5", "a-b", "1-2-3", "1-2,,3-4"}) {
            DN_CONTAINS(captureError([&] { RawDecodeOptions{.intensity = text}.parse(); }), "is not BLACK-WHITE");
        }
    }
};

DN_TEST(HighBitDepthTest);
#include "high_bit_depth_test.moc"
