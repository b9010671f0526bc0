#include "ui/document/image_scan.h"

#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "tests/support/fake_model.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
using namespace dn::ui;

class ImageScanTest : public QObject {
    Q_OBJECT

private slots:
    void skipsRunsAndPredictedMasks() {
        const TemporaryDirectory directory;
        for (const char* name : {"a.jpg", "b.png", "run/previews/0.jpg", "run/previews/0-truth.png"})
            writeImage(directory / name, makeFakeScene());
        writeAtomically(directory / "run/run.json",
                        R"({"version": 1, "state": "finished", "arguments": [], "validation_images": []})");
        for (const char* name : {"a.png", "masks/b.png"})
            OutputPolicy("segment").writePng(directory / name, encodeLabelMap(computeFakeLabels(makeFakeScene()), {}));

        const ImageScan scan = ImageScan::scan({directory.path(), {directory.path()}}, {}, {}, {});
        QCOMPARE(scan.imageFiles, (std::vector<std::string>{"a.jpg", "b.png"}));
        QVERIFY(!scan.dataset && scan.datasetError.isEmpty());
        QCOMPARE(ImageScan::scan({directory.path(), {directory / "a.png"}}, {}, {}, {}).imageFiles,
                 std::vector<std::string>{"a.png"});
    }
};

DN_TEST(ImageScanTest);
#include "image_scan_test.moc"
