#include <zip.h>

#include <QImage>
#include <QtEndian>

#include "core/io/archive.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class FilesTest : public QObject {
    Q_OBJECT

    /// Writes a JPEG with an EXIF `orientation`. It is black except for the top left corner of the stored pixels.
    static void writeJpegWithOrientation(const fs::path& file, int orientation) {
        Image stored({32, 16});
        stored.paste(Image({8, 8}, {255, 255, 255}), {});
        writeImage(file, stored);
        QByteArray exif =
            QByteArray::fromHex("ffe10022 457869660000 4d4d002a00000008 0001 01120003000000010000000000000000");
        exif[29] = static_cast<char>(orientation);
        writeAtomically(file, readBytes(file).insert(2, exif.toStdString()));
    }

    static void writeZip(const fs::path& file, const std::vector<std::pair<std::string, std::string>>& entries) {
        zip_t* zip = zip_open(file.string().c_str(), ZIP_CREATE, nullptr);
        for (const auto& [name, bytes] : entries)
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
        QCOMPARE(zip_close(zip), 0);
    }

    /// Overwrites the uncompressed size of a one-entry zip, in both the local and the central directory header.
    static void patchUncompressedSize(const fs::path& file, std::uint32_t size) {
        std::string bytes = readBytes(file);
        for (const std::size_t offset : {std::size_t{22}, bytes.rfind("PK\1\2") + 24})
            qToLittleEndian(size, &bytes[offset]);
        writeAtomically(file, bytes);
    }

private slots:
    void appliesExifOrientationOnReadAndExport() {
        // The displayed position of the stored top left corner, for each EXIF orientation.
        const std::vector<Point> corners{{0, 0}, {31, 0}, {31, 15}, {0, 15}, {0, 0}, {15, 0}, {15, 31}, {0, 31}};
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const TemporaryDirectory tempDirectory;
            const Size size = orientation < 5 ? Size{32, 16} : Size{16, 32};
            const Point corner = corners[orientation - 1];
            const DatasetIndex source = makeDatasetIndex(tempDirectory / "in", {{"a.jpg", {LabelMap(size), {}}}});
            writeJpegWithOrientation(tempDirectory / "in/a.jpg", orientation);
            QCOMPARE(readImageSize(tempDirectory / "in/a.jpg"), size);
            QCOMPARE(readThumbnail(tempDirectory / "in/a.jpg", 8).size(), (Size{size.width / 4, size.height / 4}));
            QVERIFY(readImage(tempDirectory / "in/a.jpg").at(corner.x, corner.y).g > 200);

            exportDataset(source, getFormat("voc"), tempDirectory / "out", {});
            const QImage rawImage(toQString(tempDirectory / "out/JPEGImages/a.jpg"));
            QCOMPARE(rawImage.size(), QSize(size.width, size.height));
            QVERIFY(qGreen(rawImage.pixel(corner.x, corner.y)) > 200);
        }
    }

    void scalesImagesByEffectiveBitDepth() {
        const TemporaryDirectory tempDirectory;
        for (const int bits : {8, 10, 12, 16}) {
            ObjectMap image16Bit({2, 1}, (1U << bits) - 1);
            image16Bit.at(0, 0) = 1U << (bits - 1);
            writeObjectMap(tempDirectory / "a.png", image16Bit);
            const Image decoded = readImage(tempDirectory / "a.png");
            QCOMPARE(decoded.at(0, 0), (Rgb{128, 128, 128}));
            QCOMPARE(decoded.at(1, 0), (Rgb{255, 255, 255}));
            QCOMPARE(readPixelIntensity(tempDirectory / "a.png", {1, 0}), image16Bit.at(1, 0));
        }
    }

    void detectsImageFormatFromContent() {
        const TemporaryDirectory tempDirectory;
        const fs::path directory = tempDirectory / std::string(200, 'x') / std::string(200, 'y') / "图 片";
        const Image image = readImage(writeTestImage(tempDirectory / "a.png", {2130, 7}));
        for (const std::string extension : {".png", ".tif", ".bmp"}) {
            writeImage(tempDirectory / ("b" + extension), image);
            writeAtomically(directory / "a\\b.JPG", readBytes(tempDirectory / ("b" + extension)));
            QCOMPARE(readImage(directory / "a\\b.JPG"), image);
        }
        QCOMPARE(listImages(directory), std::vector<fs::path>{"a\\b.JPG"});
    }

    void rejectsTruncatedImages() {
        const TemporaryDirectory tempDirectory;
        for (const char* name : {"a.jpg", "a.png", "a.webp", "a.tif", "a.bmp"}) {
            const fs::path file = writeTestImage(tempDirectory / name, {300, 200});
            fs::resize_file(file, fs::file_size(file) * 3 / 4);
            DN_CONTAINS(name + captureError([&] { readImage(file); }), toQString(file));
        }
        writeAtomically(tempDirectory / "text.png", "hello, this is no picture");
        DN_CONTAINS(captureError([&] { readImage(tempDirectory / "text.png"); }), "is not a JPEG");
    }

    void rejectsOversizedImageFromHeader() {
        const TemporaryDirectory tempDirectory;
        std::string bytes = readBytes(writeTestImage(tempDirectory / "a.jpg", {8, 8}));
        const std::size_t frameHeaderOffset = bytes.find("\xFF\xC0");
        for (const std::size_t offset : {frameHeaderOffset + 5, frameHeaderOffset + 7})
            qToBigEndian<quint16>(20'000, &bytes[offset]);
        writeAtomically(tempDirectory / "a.jpg", bytes);
        DN_CONTAINS(captureError([&] { readImage(tempDirectory / "a.jpg"); }),
                    "20000 x 20000 pixels, which exceeds the limit of 256 megapixels");
    }

    void roundTripsOddSizedMasks() {
        const TemporaryDirectory tempDirectory;
        std::mt19937 rng(1);
        const Labels labels = makeRandomLabels(rng, {213, 197});
        writeLabelMap(tempDirectory / "a.png", labels.classes, makeEdgeCaseClasses());
        writeObjectMap(tempDirectory / "b.png", makeEdgeCaseLabels().objects);
        QCOMPARE(readLabelMap(tempDirectory / "a.png"), labels.classes);
        QCOMPARE(readObjectMap(tempDirectory / "b.png"), makeEdgeCaseLabels().objects);
        DN_CONTAINS(captureError([&] { readLabelMap(tempDirectory / "b.png"); }), "maximum class id, 255");
    }

    void reportsLibpngErrors() {
        DN_CONTAINS(captureError([] { encodeGrayscale(Mask()); }), "a mask cannot be encoded: Invalid IHDR");
    }

    void readsIntensitiesOfAllColorImageRows() {
        const TemporaryDirectory tempDirectory;
        const Image image = readImage(writeTestImage(tempDirectory / "a.png", {3, 150}));
        for (const int y : {0, 63, 64, 149})
            QCOMPARE(readPixelIntensity(tempDirectory / "a.png", {2, y}),
                     static_cast<float>(image.at(2, y).r + 90 + 30) / 3);
    }

    void listingFollowsSymlinksAndSkipsCycles() {
        const TemporaryDirectory tempDirectory;
        for (const char* name : {"set/a.png", "set/.hidden/b.png", "set/._a.png", "other/c.png"})
            writeTestImage(tempDirectory / name, {1, 1});
        fs::create_directory_symlink(tempDirectory / "other", tempDirectory / "set/link");
        fs::create_directory_symlink(tempDirectory / "set", tempDirectory / "set/loop");
        QCOMPARE(joinLines(listFiles(tempDirectory / "set")), "a.png\nlink/c.png");
    }

    void rejectsInvalidUtf8Text() {
        const TemporaryDirectory tempDirectory;
        for (const char* bytes : {"caf\xE9\n",
                                  "\xEF\xBB\xBF"
                                  "caf\xE9\n"}) {
            writeAtomically(tempDirectory / "a.txt", bytes);
            DN_CONTAINS(captureError([&] { readText(tempDirectory / "a.txt"); }), "save it as UTF-8");
        }
    }

    void preventsPathTraversalInArchives() {
        const TemporaryDirectory tempDirectory;
        fs::create_directories(tempDirectory / "a/b");
        writeZip(tempDirectory / "x.zip",
                 {{"../up", "1"}, {"..\\..\\up", "1"}, {(tempDirectory / "rooted").string(), "1"}, {"in\\side", "1"}});
        QCOMPARE(unpackZip(tempDirectory / "x.zip", tempDirectory / "a/b", {}).size(), 3U);
        QCOMPARE(joinLines(listFiles(tempDirectory.path())), "a/b/in/side\nx.zip");
    }

    void archiveAnnotationsCannotReadExternalFiles() {
        const TemporaryDirectory tempDirectory;
        const std::string externalPath = writeTestImage(tempDirectory / "private.png", {2, 2}).generic_string();
        writeZip(tempDirectory / "x.zip", {{"a.json", "{\"shapes\": [], \"imagePath\": \"" + externalPath + "\"}"}});
        DN_CONTAINS(captureError([&] { convertDataset(tempDirectory / "x.zip", tempDirectory / "out", "masks"); }),
                    "none of their images, such as private.png");
        QVERIFY(!fs::exists(tempDirectory / "out"));
    }

    void limitsArchiveExpansion() {
        const TemporaryDirectory tempDirectory;
        fs::create_directory(tempDirectory / "out");
        writeZip(tempDirectory / "x.zip", {{"zeros", std::string(1'000'000, '\0')}});
        patchUncompressedSize(tempDirectory / "x.zip", 4'000'000'000);
        DN_CONTAINS(captureError([&] { unpackZip(tempDirectory / "x.zip", tempDirectory / "out", {}); }),
                    "limit of 200 times");
        patchUncompressedSize(tempDirectory / "x.zip", 10);
        DN_CONTAINS(joinLines(unpackZip(tempDirectory / "x.zip", tempDirectory / "out", {})), "zeros is unreadable");
        QVERIFY(fs::is_empty(tempDirectory / "out"));
    }
};

DN_TEST(FilesTest);
#include "files_test.moc"
