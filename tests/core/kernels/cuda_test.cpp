#include "core/diagnostics/self_check.h"
#include "core/image/resample.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/locations.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

/// Compares the custom CUDA kernels with the CPU implementation: their bodies on the host, and on a GPU if one is
/// available.
class CudaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void kernelsAndStagesMatchCpu_data() {
        QTest::addColumn<QString>("device");
        for (const char* name : {"cpu", "cuda:0"}) QTest::newRow(name) << name;
    }

    void kernelsAndStagesMatchCpu() {
        QFETCH(const QString, device);
        if (std::ranges::count(listDevices(), device.toStdString()) == 0) QSKIP("needs a GPU");
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        const Image original = readImage(getSamplesDirectory() / "chelsea.png");
        const auto image = std::make_shared<const Image>(resampleImage(original, original.bounds(), {120, 80}));
        std::vector<cuda::CheckResult> results;
        const auto collectResult = [&results](const cuda::CheckResult& result) { results.push_back(result); };
        cuda::checkKernels(device.toStdString(), *image, collectResult);
        cuda::checkPipeline({.device = device.toStdString(), .precision = Precision::fp32}, image, 4, collectResult,
                            {});

        QCOMPARE(results.size(), 16U);
        for (const cuda::CheckResult& result : results)
            QVERIFY2(result.passed(), qPrintable(QString("%1: %2").arg(result.name.c_str()).arg(result.error)));
        QVERIFY2(results.back().error > 0, "the same code ran on both sides");
    }
};

DN_TEST(CudaTest);
#include "cuda_test.moc"
