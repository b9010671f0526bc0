#include <QtEndian>

#include "core/io/tensor_file.h"
#include "core/nn/load_model.h"
#include "core/nn/tensors.h"
#include "core/platform/files.h"
#include "tests/support/capture_error.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

/// Compares the reader and writer with the reference safetensors package.
class SafetensorsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

    static std::string makeFileBytes(std::string_view header, std::string_view data) {
        std::string length(sizeof(quint64), '\0');
        qToLittleEndian<quint64>(header.size(), length.data());
        return length.append(header).append(data);
    }

    /// Returns a file with two 2-byte tensors, at offsets 0 and `secondOffset` of a data section of `dataBytes` bytes.
    static std::string makeTwoTensorFile(int secondOffset, int dataBytes, const char* metadata = "{}") {
        const QString header = R"({"__metadata__": %1, "a": {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]},
                                   "b": {"dtype": "U8", "shape": [2], "data_offsets": [%2, %3]}})";
        return makeFileBytes(header.arg(metadata).arg(secondOffset).arg(secondOffset + 2).toStdString(),
                             std::string(dataBytes, 'x'));
    }

private Q_SLOTS:
    void acceptsAndRejectsSameFilesAsReference() {
        const std::map<std::string, std::string> cases{
            {"good-plain", makeTwoTensorFile(2, 4)},
            {"good-null-metadata", makeTwoTensorFile(2, 4, "null")},
            {"good-no-tensors", makeFileBytes("{}  ", "")},
            {"bad-overlap", makeTwoTensorFile(1, 3)},
            {"bad-hole", makeTwoTensorFile(3, 5)},
            {"bad-trailing-bytes", makeTwoTensorFile(2, 5)},
            {"bad-number-in-metadata", makeTwoTensorFile(2, 4, R"({"step": 1})")}};
        for (const auto& [name, bytes] : cases) {
            const auto file = temporaryDirectory_ / name;
            writeAtomically(file, bytes);
            QVERIFY2(captureError([&] { readTensorFile(file); }).isEmpty() == name.starts_with("good"), name.c_str());
        }

        using namespace std::string_view_literals;
        const TensorFile expected{{{"scalar", {"F32", {}, "\0\0\x80\x3F"sv}},
                                   {"empty", {"F64", {0, 3}, {}}},
                                   {"bytes", {"U8", {3}, "\1\2\3"sv}},
                                   {"shorts", {"I16", {2, 1}, "\1\0\0\1"sv}}},
                                  {{"name", "细胞"}}};
        writeTensorFile(temporaryDirectory_ / "ours.safetensors", expected);
        DN_NEEDS_ORACLE();
        DN_RUN_ORACLE("check_safetensors.py", temporaryDirectory_.path().string().c_str());
        const TensorFile actual = readTensorFile(temporaryDirectory_ / "theirs.safetensors");
        QVERIFY(actual.metadata == expected.metadata);
        QCOMPARE(actual.tensors.size(), expected.tensors.size());
        for (const auto& [name, tensor] : expected.tensors) {
            const StoredTensor& actualTensor = actual.tensors.at(name);
            QVERIFY2(actualTensor.type == tensor.type && actualTensor.shape == tensor.shape &&
                         actualTensor.bytes == tensor.bytes,
                     name.c_str());
        }
    }

    void unpaddedHeaderGivesSameScores() {
        const std::string fileBytes = readBytes(resolveModelPath("fcn8s-sample"));
        const auto headerBytes = qFromLittleEndian<quint64>(fileBytes.data());
        writeAtomically(temporaryDirectory_ / "odd.safetensors",
                        makeFileBytes(fileBytes.substr(sizeof(quint64), headerBytes) + ' ',
                                      fileBytes.substr(sizeof(quint64) + headerBytes)));
        const auto image = std::make_shared<const Image>(Size{10, 10}, Rgb{190, 40, 60});
        const auto computeScores = [&image](const std::string& model) {
            return toTensor(
                loadModel({model, "cpu"}, {})->encode(image, image->bounds(), {})->imageScorer->scoreImage());
        };
        DN_COMPARE_TENSORS(computeScores((temporaryDirectory_ / "odd.safetensors").string()),
                           computeScores("fcn8s-sample"));
    }
};

DN_TEST(SafetensorsTest);
#include "safetensors_test.moc"
