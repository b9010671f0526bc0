#include "core/training/resources.h"

#include <sys/statvfs.h>

#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class ResourcesTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t gigabyte = 1'000'000'000;

    static QString captureResourceError(const AvailableResources& resources, std::int64_t encodedBytes = 0) {
        return captureError(
            [&] { requireResources({"deconvnet-vgg16", gigabyte, encodedBytes}, resources, "runs/large"); });
    }

private Q_SLOTS:
    void reportsRequiredAndAvailableResources() {
        QCOMPARE(captureResourceError({8 * gigabyte, 8 * gigabyte}), "");
        QCOMPARE(captureResourceError({4 * gigabyte, 8 * gigabyte}),
                 "training deconvnet-vgg16 requires about 6.5 GB of memory, but this computer has 4.0 GB");
        QCOMPARE(captureResourceError({8 * gigabyte, 8 * gigabyte}, 2 * gigabyte),
                 "runs/large: the run requires about 9.00 GB of disk space, but 8.00 GB are free");
    }

    void queriesMemoryAndDiskInBytes() {
        const TemporaryDirectory temporaryDirectory;
        const AvailableResources resources = AvailableResources::query(temporaryDirectory.path());
        QVERIFY(resources.memoryBytes > gigabyte && resources.memoryBytes < 100'000 * gigabyte);
        struct statvfs fileSystemStatus{};  // QStorageInfo does not work for directories inside a chroot.
        QCOMPARE(statvfs(temporaryDirectory.path().c_str(), &fileSystemStatus), 0);
        QVERIFY(std::abs(resources.diskBytes -
                         static_cast<std::int64_t>(fileSystemStatus.f_bavail * fileSystemStatus.f_frsize)) < gigabyte);
    }
};

DN_TEST(ResourcesTest);
#include "resources_test.moc"
