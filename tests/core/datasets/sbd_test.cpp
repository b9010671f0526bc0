#include "core/datasets/open_dataset.h"
#include "tests/core/datasets/fixtures.h"
#include "tests/support/oracle.h"

using namespace dn;
using namespace dn::test;

/// The VOC fixture has images a (train) and b (val), and lists c in val without its files. SBD has images a to e.
class SbdTest : public QObject {
    Q_OBJECT

    static constexpr Size imageSize{23, 14};
    TemporaryDirectory tempDirectory_;
    std::map<std::string, Labels> expectedLabels_;

    std::filesystem::path rootDirectory() const { return tempDirectory_ / "both"; }
    std::filesystem::path sbdDirectory() const { return rootDirectory() / "benchmark_RELEASE/dataset"; }
    std::filesystem::path vocDirectory() const { return rootDirectory() / "VOCdevkit/VOC2012"; }

    static QString listSampleIds(const std::filesystem::path& source, const std::string& split) {
        QString names;
        for (const Sample& sample : openDataset(source, split, {}).samples) names += sample.name.front();
        return names;
    }

private slots:
    void initTestCase() {
        DN_NEEDS_ORACLE();
        for (int index = 0; const std::string id : {"a", "b", "c", "d", "e"}) {
            Labels labels{LabelMap(imageSize), ObjectMap(imageSize)};
            for (const int object : {1, 2}) {
                const Point corner{object * 6 + index, object * 3};
                labels.classes.paste(LabelMap({5, 3}, 10 * object - index), corner);
                labels.objects.paste(ObjectMap({5, 3}, object), corner);
            }
            writeLabelMap(tempDirectory_ / "given/masks" / (id + ".png"), labels.classes, {});
            writeNewFile(tempDirectory_ / "given/objects" / (id + ".png"), encodeObjectMap(labels.objects));
            expectedLabels_[id] = labels;
            ++index;
        }
        DN_RUN_ORACLE("write_sbd.py", toQString(tempDirectory_ / "given"), toQString(sbdDirectory()));
        writeAtomically(sbdDirectory() / "train.txt", "a\nb\nc\n");
        writeAtomically(sbdDirectory() / "val.txt", "d\ne\n");
        for (const std::string id : {"a", "b"}) {
            writeTestImage(vocDirectory() / "JPEGImages" / (id + ".jpg"), imageSize);
            writeLabelMap(vocDirectory() / "SegmentationClass" / (id + ".png"), LabelMap(imageSize, 7),
                          getVocClasses());
        }
        writeAtomically(vocDirectory() / "ImageSets/Segmentation/train.txt", "a\n");
        writeAtomically(vocDirectory() / "ImageSets/Segmentation/val.txt", "b\r\nc\r\n");
        writeAtomically(vocDirectory() / "ImageSets/Segmentation/trainval.txt", "a\nb\nc\n");
    }

    void standaloneSbdPreservesSplitsAndLabels() {
        QCOMPARE(listSampleIds(sbdDirectory(), "train"), "abc");
        QCOMPARE(listSampleIds(sbdDirectory(), "val"), "de");
        const DatasetIndex datasetIndex = openSource(sbdDirectory());
        QCOMPARE(datasetIndex.classes, getVocClasses());
        for (const auto& [id, labels] : expectedLabels_) QCOMPARE(loadItemLabels(datasetIndex, id + ".jpg"), labels);
    }

    void mergedSbdExcludesVocValidationIds() {
        QCOMPARE(listSampleIds(rootDirectory(), "train"), "ade");
        QCOMPARE(listSampleIds(rootDirectory(), "val"), "b");
        QCOMPARE(listSampleIds(rootDirectory(), "trainval"), "abde");
        const DatasetIndex datasetIndex = openSource(rootDirectory());
        QCOMPARE(loadItemLabels(datasetIndex, "a.jpg").classes, LabelMap(imageSize, 7));
        QCOMPARE(loadItemLabels(datasetIndex, "d.jpg"), expectedLabels_.at("d"));
    }

    void reportsCorruptFiles() {
        const auto file = sbdDirectory() / "cls/e.mat";
        const std::string originalBytes = readBytes(file);
        const DatasetIndex datasetIndex = openSource(sbdDirectory());
        const auto captureLoadError = [&](std::string_view bytes) {
            writeAtomically(file, bytes);
            return captureError([&] { loadItemLabels(datasetIndex, "e.jpg"); });
        };
        for (const std::string& bytes :
             {std::string(), std::string("<html>"), readBytes(sbdDirectory() / "inst/e.mat")})
            DN_CONTAINS(captureLoadError(bytes), "cls/e.mat: is corrupt");
        for (std::size_t length = 100; length < originalBytes.size(); length += 13) {
            const bool isReadable = captureLoadError(originalBytes.substr(0, length)).isEmpty();
            if (isReadable) QCOMPARE(loadItemLabels(datasetIndex, "e.jpg"), expectedLabels_.at("e"));
        }
        writeTestImage(sbdDirectory() / "img/e.jpg", {9, 9});
        DN_CONTAINS(captureLoadError(originalBytes), "23 x 14");

        std::filesystem::remove(vocDirectory() / "ImageSets/Segmentation/val.txt");
        DN_CONTAINS(captureError([&] { openSource(rootDirectory()); }),
                    "requires VOC's ImageSets/Segmentation/val.txt");
    }
};

DN_TEST(SbdTest);
#include "sbd_test.moc"
