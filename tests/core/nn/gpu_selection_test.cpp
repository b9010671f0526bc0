#include "core/nn/gpu_selection.h"

#include <set>

#include "tests/support/capture_error.h"
#include "tests/support/suite.h"

using namespace dn;

class GpuSelectionTest : public QObject {
    Q_OBJECT

    std::vector<int> probedIndices_;

    GpuInventory makeInventory(int count, const std::set<int>& failingIndices) {
        probedIndices_.clear();
        return {true, count, [this, failingIndices](int index) -> std::expected<void, std::string> {
                    probedIndices_.push_back(index);
                    if (failingIndices.contains(index)) return std::unexpected("no kernel image is available");
                    return {};
                }};
    }

private Q_SLOTS:
    void autoFallsBackToCpuAndReportsReason() {
        const GpuSelection oldGpu = selectGpu("auto", 0, makeInventory(1, {0}));
        QCOMPARE(oldGpu.index, -1);
        QCOMPARE(oldGpu.notice.text(), "using the CPU: cuda:0 cannot run a kernel (no kernel image is available)");
        const GpuSelection oldDriver = selectGpu("auto", 0, {true, std::unexpected("the driver is too old")});
        QCOMPARE(oldDriver.index, -1);
        QCOMPARE(oldDriver.notice.text(), "using the CPU: the driver is too old");
    }

    void autoIsSilentWithoutDriver() {
        const GpuSelection selection = selectGpu("auto", 0, {false, std::unexpected("no driver")});
        QCOMPARE(selection.index, -1);
        QCOMPARE(selection.notice.text(), "");
    }

    void skipsGpuThatFailsItsProbe() {
        QCOMPARE(selectGpu("auto", 0, makeInventory(2, {0})).index, 1);
        QCOMPARE(selectGpu("cuda", 1, makeInventory(2, {1})).index, 0);
    }

    // Each probe creates a CUDA context, which takes GPU memory.
    void probesOnlySelectedGpu() {
        QCOMPARE(selectGpu("auto", 6, makeInventory(4, {})).index, 2);
        QCOMPARE(probedIndices_, std::vector{2});
        QCOMPARE(selectGpu("cuda:3", 0, makeInventory(4, {})).index, 3);
        QCOMPARE(probedIndices_, std::vector{3});
        QCOMPARE(selectGpu("cpu", 0, makeInventory(4, {})).index, -1);
        QVERIFY(probedIndices_.empty());
    }

    void rejectsRequestedGpuThatIsUnusable() {
        const auto captureSelectionError = [this](const char* device) {
            return test::captureError([&] { selectGpu(device, 0, makeInventory(2, {0})); });
        };
        QVERIFY(captureSelectionError("cuda:0").contains("no kernel image"));
        QVERIFY(captureSelectionError("cuda:2").contains("there are 2 GPUs"));
        QVERIFY(captureSelectionError("cuda0").contains("unknown device"));
    }
};

DN_TEST(GpuSelectionTest);
#include "gpu_selection_test.moc"
