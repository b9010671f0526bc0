#include <QtEndian>
#include <array>
#include <fstream>

#include "core/datasets/formats/common/rle.h"
#include "core/io/caffe_file.h"
#include "core/io/tensor_file.h"
#include "core/project/storage/project.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Mutates valid files at random. Each result must either parse or throw Error. DECONVNET_FUZZ_ROUNDS multiplies the
/// trial count, for longer runs under sanitizers.
class FuzzTest : public QObject {
    Q_OBJECT

    std::mt19937 rng_{11};
    int trialMultiplier_ = std::max(1, qEnvironmentVariableIntValue("DECONVNET_FUZZ_ROUNDS"));

    std::string mutateBytes(std::string bytes) {
        static const std::vector<std::string> tokens{"-1",
                                                     "0",
                                                     "1",
                                                     "254",
                                                     "255",
                                                     "256",
                                                     "65536",
                                                     "999999999",
                                                     "-999999999",
                                                     "2147483648",
                                                     "18446744073709551615",
                                                     "9999999",
                                                     "-9999999",
                                                     "1e308",
                                                     "0.5",
                                                     "null",
                                                     "true",
                                                     "[]",
                                                     "{}",
                                                     "[[]]",
                                                     "\"\"",
                                                     "\"..\"",
                                                     "nan"};
        const auto randomBelow = [&](std::size_t limit) { return rng_() % std::max<std::size_t>(limit, 1); };
        for (std::size_t mutationCount = 1 + randomBelow(3); mutationCount > 0 && !bytes.empty(); --mutationCount) {
            const std::size_t position = randomBelow(bytes.size());
            const std::size_t mutationKind = randomBelow(8);
            // Most mutations preserve the syntax, so that they exercise the code after the parser.
            const std::size_t tokenStart = bytes.find_first_of(mutationKind == 3 ? "\"" : "0123456789", position);
            if (mutationKind == 0) {
                bytes[position] = static_cast<char>(rng_());
            } else if (mutationKind == 1) {
                bytes.erase(position, 1 + randomBelow(12));
            } else if (mutationKind == 2 || tokenStart == std::string::npos) {
                bytes.insert(position, bytes.substr(randomBelow(bytes.size()), randomBelow(24)));
            } else {
                const std::size_t tokenEnd = mutationKind == 3 ? bytes.find('"', tokenStart + 1) + 1
                                                               : bytes.find_first_not_of("0123456789.", tokenStart);
                bytes.replace(tokenStart, tokenEnd - tokenStart, tokens[randomBelow(tokens.size())]);
            }
        }
        return bytes;
    }

    /// Adds shape types that other tools write but our writers do not.
    static void addThirdPartyShapes(const fs::path& file) {
        static const std::vector<std::pair<std::string, std::string>> shapesByMarker{
            {R"("annotations": [)",
             R"({"id": 90, "image_id": 1, "category_id": 1, "segmentation": [[1, 2, 30.5, 4, 9, 20]]},)"
             R"({"id": 91, "image_id": 1, "category_id": 2, "segmentation": {"size": [29, 41], "counts": [9, 80, 1100]}},)"},
            {R"("shapes":[)", R"({"label": "a", "shape_type": "circle", "points": [[5, 6], [9, 9]]},)"
                              R"({"label": "a", "shape_type": "linestrip", "points": [[5, 6], [20, 9], [3, 3]]},)"
                              R"({"label": "a", "shape_type": "rectangle", "points": [[5, 6], [9, 9]]},)"},
            {R"(height="29">)",
             R"(<ellipse label="a" cx="9" cy="9" rx="4" ry="7" rotation="30"/>)"
             R"(<box label="a" xtl="1" ytl="2" xbr="9" ybr="8"/><polygon label="a" points="1,2;9,3;5,8"/>)"}};
        std::string text = readBytes(file);
        for (const auto& [marker, shapes] : shapesByMarker) {
            if (const std::size_t position = text.find(marker); position != std::string::npos)
                text.insert(position + marker.size(), shapes);
        }
        writeAtomically(file, text);
    }

    static void loadAndCheckAllLabels(const fs::path& source) {
        const DatasetIndex datasetIndex = openSource(source, {.includePredictions = true});
        for (const DatasetItem& item : datasetIndex.items) {
            if (!item.loadLabels) continue;
            const Size size = readImageSize(item.imageFile);
            const Labels labels = item.loadLabels(size);
            QCOMPARE(labels.classes.size(), size);
            QVERIFY(labels.objects.empty() || labels.objects.size() == size);
            std::array<bool, 256> isDeclared{};
            for (const ClassInfo& info : datasetIndex.classes) isDeclared[info.id] = true;
            QVERIFY(std::ranges::all_of(labels.classes.pixels(),
                                        [&](ClassId id) { return id == ignoreId || isDeclared[id]; }));
        }
    }

private slots:
    void handlesMutatedRleStrings() {
        const std::string valid = encodeRleString({100, 50, 1000, 20, 8830, 0, 4'000'000'000, 1});
        for (int trial = 0; trial < 3000 * trialMultiplier_; ++trial) {
            RunLengths runs;
            if (captureError([&] { runs = decodeRleString(mutateBytes(valid)); }).isEmpty())
                QCOMPARE(decodeRleString(encodeRleString(runs)), runs);
        }
    }

    void handlesMutatedTensorFiles() {
        const TemporaryDirectory tempDirectory;
        writeTensorFile(tempDirectory / "a",
                        {{{"w", {"F32", {2, 1}, "12345678"}}, {"b", {"U8", {3}, "abc"}}}, {{"k", "v"}}});
        const std::string valid = readBytes(tempDirectory / "a");
        const std::size_t headerEnd = valid.rfind('}') + 1;
        for (int trial = 0; trial < 1500 * trialMultiplier_; ++trial) {
            const std::string header = mutateBytes(valid.substr(8, headerEnd - 8));
            std::string bytes = valid.substr(0, 8) + header + valid.substr(valid.size() - 11);
            qToLittleEndian<quint64>(header.size(), bytes.data());
            if (trial % 8 == 0) bytes = mutateBytes(valid);
            TensorFile parsed;
            captureError([&] { parsed = parseTensorFile(bytes); });
            for (const auto& [name, tensor] : parsed.tensors) {
                QVERIFY(tensor.bytes.data() >= bytes.data() &&
                        tensor.bytes.data() + tensor.bytes.size() <= bytes.data() + bytes.size());
            }
        }
    }

    void handlesMutatedCaffeModels() {
        // A network name, then one layer in each protobuf layout, each with one blob of two floats.
        const std::string valid = QByteArray::fromHex(
                                      "0a016e 1211 220161 320c 0802 2a080000803f0000803f"
                                      "a20615 0a0162 3a10 3a040a020102 2a080000803f0000803f")
                                      .toStdString();
        QCOMPARE(parseCaffeNet(valid).layers.size(), 2U);
        for (int trial = 0; trial < 3000 * trialMultiplier_; ++trial) {
            std::string bytes = trial % 2 == 0 ? mutateBytes(valid) : valid;
            if (!bytes.empty()) bytes[rng_() % bytes.size()] = static_cast<char>(rng_());
            const std::vector<char> exactSizeBuffer(bytes.begin(),
                                                    bytes.end());  // Lets a sanitizer detect any overread.
            CaffeNet net;
            captureError([&] { net = parseCaffeNet({exactSizeBuffer.data(), exactSizeBuffer.size()}); });
            for (const auto& [name, blobs] : net.layers) {
                for (const CaffeBlob& blob : blobs)
                    QVERIFY(blob.floats.data() + blob.floats.size() <= exactSizeBuffer.data() + exactSizeBuffer.size());
            }
        }
    }

    void rejectsOutOfRangeIntegers() {
        const std::string header = R"({"w": {"dtype": "U8", "shape": [0], "data_offsets": [1e308, 1e308]}})";
        std::string bytes = std::string(8, '\0') + header;
        qToLittleEndian<quint64>(header.size(), bytes.data());
        DN_CONTAINS(captureError([&] { parseTensorFile(bytes); }), "not an integer");

        const TemporaryDirectory tempDirectory;
        for (const std::string version : {"1e308", "4294967297"}) {
            writeAtomically(tempDirectory / ".deconvnet/project.json",
                            R"({"classes": [], "version": )" + version + '}');
            DN_CONTAINS(captureError([&] { Project(tempDirectory.path()).readSettings(); }),
                        "exceeds the maximum magnitude of 1000000000");
        }
    }

    void handlesMutatedAnnotationFiles_data() {
        QTest::addColumn<QString>("format");
        for (const char* name : {"project", "voc", "coco", "labelme", "cvat-xml", "yolo"}) QTest::newRow(name) << name;
    }
    void handlesMutatedAnnotationFiles() {
        QFETCH(QString, format);
        const TemporaryDirectory tempDirectory;
        const fs::path outputDirectory = tempDirectory / "out";
        exportDataset(makeDatasetIndex(tempDirectory / "in", {{"a.png", makeEdgeCaseLabels()}}), getFormat(format),
                      outputDirectory, {});
        if (format == "project") {
            const Project project(outputDirectory);
            ProjectSettings settings = project.readSettings();
            settings.retireClass(2, 1);
            settings.classMapping["no"] = 7;
            project.writeSettings(settings);
            fs::copy_file(outputDirectory / "a.png", outputDirectory / "b.png");
            project.writePrediction("b.png", {{"model"}, makeEdgeCaseClasses(), makeEdgeCaseLabels()});
        }
        std::vector<fs::path> files;
        for (const auto& entry : fs::recursive_directory_iterator(outputDirectory)) {
            if (entry.is_regular_file() && !hasImageExtension(entry.path())) files.push_back(entry.path());
        }
        std::ranges::sort(files);
        std::ranges::for_each(files, addThirdPartyShapes);
        loadAndCheckAllLabels(outputDirectory);
        for (int trial = 0; trial < 100 * trialMultiplier_ && !QTest::currentTestFailed(); ++trial) {
            const fs::path& file = files[trial % files.size()];
            const std::string valid = readBytes(file);
            std::ofstream(file, std::ios::binary) << mutateBytes(valid);
            captureError([&] { loadAndCheckAllLabels(outputDirectory); });
            if (QTest::currentTestFailed()) qWarning("%s:\n%s", file.string().c_str(), readBytes(file).c_str());
            std::ofstream(file, std::ios::binary) << valid;
        }
    }
};

DN_TEST(FuzzTest);
#include "fuzz_test.moc"
