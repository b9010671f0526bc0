#include <QLoggingCategory>

#include "core/io/metadata/strip_metadata.h"
#include "core/platform/base64.h"
#include "tests/core/datasets/fixtures.h"
#include "tests/support/oracle.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Every personal value in the test images contains "SECRET".
class MetadataTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = "check_metadata.py";

    TemporaryDirectory directory_;

    static DatasetIndex indexImageDirectory(const fs::path& directory) {
        DatasetIndex datasetIndex{.classes = makeEdgeCaseClasses()};
        for (const std::string& name : listFiles(directory))
            datasetIndex.items.push_back(
                {name, directory / name, {}, [](Size size) { return Labels{LabelMap(size, 1), {}}; }});
        return datasetIndex;
    }

    static QString findFilesContaining(const fs::path& directory, const std::string& text) {
        QStringList files;
        for (const auto& entry : fs::recursive_directory_iterator(directory)) {
            const fs::path name = entry.path().lexically_relative(directory);
            if (name.string().contains(text) || (entry.is_regular_file() && readBytes(entry).contains(text)))
                files << toQString(name);
        }
        return files.join(' ');
    }

    static std::string createJpegWithComment(const fs::path& file) {
        return readBytes(writeTestImage(file, {16, 8})).insert(2, std::string("\xFF\xFE\x00\x08SECRET", 10));
    }

private slots:
    void initTestCase() {
        if (fs::exists(getOraclePythonPath())) DN_RUN_ORACLE(script, "write", toQString(directory_ / "in"));
    }

    void strippingPreservesDecodedPixels() {
        DN_NEEDS_ORACLE();
        const DatasetIndex source = indexImageDirectory(directory_ / "in");
        for (const char* format : {"labelme", "masks"}) {
            QCOMPARE(joinLines(exportDataset(source, getFormat(format), directory_ / format, {}).problems), "");
            QCOMPARE(findFilesContaining(directory_ / format, "SECRET"), "");
        }
        exportDataset(source, getFormat("masks"), directory_ / "unstripped", {}, 0, MetadataPolicy::keep);
        for (const DatasetItem& item : source.items) {
            const fs::path exported = directory_ / "labelme" / item.name;
            QVERIFY2(readBytes(item.imageFile).contains("SECRET"), item.name.c_str());
            QVERIFY2(readImage(exported) == readImage(item.imageFile), item.name.c_str());
            QVERIFY2(stripMetadata(readBytes(exported), exported) == readBytes(exported), item.name.c_str());
            if (!hasExifTransform(item.imageFile))
                QVERIFY2(readBytes(directory_ / "unstripped/images" / item.name) == readBytes(item.imageFile),
                         item.name.c_str());
        }
        DN_RUN_ORACLE(script, "check", toQString(directory_.path()));
    }

    void stripsEmbeddedImageMetadataByDefault() {
        const TemporaryDirectory directory;
        writeAtomically(
            directory / "in/a.json",
            "{\"shapes\": [{\"label\": \"cell\", \"points\": [[0, 0], [5, 0], [5, 5]]}], \"imageData\": \"" +
                toBase64(createJpegWithComment(directory / "a.jpg")) + "\"}");
        for (const DatasetFormat& format : getDatasetFormats()) {
            if (format.name == "measurements") continue;
            const fs::path output = directory / format.name;
            QCOMPARE(exportDataset(openSource(directory / "in"), format, output / "default", {}).imageCount, 1U);
            QCOMPARE(findFilesContaining(output, "SECRET"), "");
            exportDataset(openSource(directory / "in"), format, output / "unstripped", {}, 0, MetadataPolicy::keep);
            DN_CONTAINS(findFilesContaining(output, "SECRET"), "a.jpg");
        }
    }

    void imageWithoutMetadataIsUnchanged() {
        const TemporaryDirectory directory;
        for (const char* name : {"a.jpg", "a.png", "a.tif", "a.webp", "a.bmp"}) {
            const std::string bytes = readBytes(writeTestImage(directory / name, {33, 21}));
            QVERIFY2(stripMetadata(bytes, name) == bytes, name);
        }
    }

    void reportsAndSkipsCorruptImage() {
        const TemporaryDirectory directory;
        const DatasetIndex source =
            makeDatasetIndex(directory / "in", {{"a.png", makeEdgeCaseLabels()}, {"b.png", makeEdgeCaseLabels()}});
        fs::resize_file(directory / "in/a.png", fs::file_size(directory / "in/a.png") - 20);
        const ExportReport report = exportDataset(source, getFormat("masks"), directory / "out", {});
        DN_CONTAINS(joinLines(report.problems), "a.png: is corrupt or truncated");
        QCOMPARE(joinLines(listFiles(directory / "out")), "classes.txt\nimages/b.png\nmasks/b.png\nobjects/b.png");
    }

    void corruptInputSucceedsOrThrowsWithFileName() {
        DN_NEEDS_ORACLE();
        QLoggingCategory::setFilterRules("qt.gui.imageio*=false");
        std::mt19937 rng(1);
        for (const std::string& name : listFiles(directory_ / "in")) {
            const std::string original = readBytes(directory_ / "in" / name);
            for (int round = 0; round < 300; ++round) {
                std::string bytes = original;
                for (int count = 0; count < 8; ++count) bytes[rng() % bytes.size()] = static_cast<char>(rng());
                if (round % 4 == 0) bytes.resize(rng() % bytes.size());
                std::string output;
                const QString error = captureError([&] { output = stripMetadata(bytes, name); });
                QVERIFY(error.isEmpty() ? output.size() <= 2 * bytes.size() + 64 : error.startsWith(toQString(name)));
            }
        }
    }

    void exportsContainNoAbsolutePaths() {
        const TemporaryDirectory directory;
        DatasetIndex source = makeDatasetIndex(directory / "SECRET", {{"a.png", makeEdgeCaseLabels()}});
        const DatasetItem item = source.items.front();
        for (const char* name :
             {"/home/SECRET/b.png", "C:\\Users\\SECRET\\c.png", "\\\\server\\SECRET\\d.png", "../SECRET/e.png"})
            source.items.push_back({name, item.imageFile, {}, item.loadLabels});
        for (const DatasetFormat& format : getDatasetFormats()) {
            const fs::path output = directory / "SECRET" / format.name;
            QCOMPARE(exportDataset(source, format, output, {}).imageCount, 5U);
            QCOMPARE(findFilesContaining(output, "SECRET"), "");
        }
    }
};

DN_TEST(MetadataTest);
#include "metadata_test.moc"
