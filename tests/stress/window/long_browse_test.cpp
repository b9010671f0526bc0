#include <unistd.h>

#include <QDir>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "tests/stress/parameters.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using namespace dn::test;

class LongBrowseTest : public QObject {
    Q_OBJECT

    struct ResourceUsage {
        double residentMegabytes = 0;
        qsizetype threadCount = 0;
        qsizetype descriptorCount = 0;
    };

    static ResourceUsage measureUsage(int visitedImageCount) {
        const auto countEntries = [](const char* directory) {
            return QDir(directory).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size();
        };
        const double residentPages =
            QByteArray::fromStdString(readBytes("/proc/self/statm")).split(' ').at(1).toDouble();
        const ResourceUsage usage{residentPages * getpagesize() / 1e6, countEntries("/proc/self/task"),
                                  countEntries("/proc/self/fd")};
        qInfo("after %d images: %.1f MB resident, %lld threads, %lld file descriptors", visitedImageCount,
              usage.residentMegabytes, usage.threadCount, usage.descriptorCount);
        return usage;
    }

private slots:
    /// Every image is displayed and predicted, and every second one has labels. The images are wide so that one leaked
    /// image (0.2 MB) outweighs a thumbnail (5 kB), of which up to 600 are cached by design.
    void resourceUsageStaysBounded() {
        const int imageCount = getStressParameter("IMAGES", 100);
        MainWindowFixture fixture;
        const Project project(fixture.imageDirectory());
        const Image wideImage = makeFakeScene().cropped({0, 0, 960, 72}, fakeBackground);
        const ProjectSettings settings{fixture.model().info().classes};
        writeImage(fixture.imageDirectory() / "1.png", wideImage);
        project.writeSettings(settings);
        project.writeAnnotation("1.png", {ImageStatus::approved, makeLabelLayers({computeFakeLabels(wideImage)})},
                                settings.classes);
        const auto getImageName = [](int number) { return std::to_string(number) + ".png"; };
        for (int number = 2; number <= imageCount; ++number) {
            copy(fixture.imageDirectory() / "1.png", fixture.imageDirectory() / getImageName(number),
                 std::filesystem::copy_options::overwrite_existing);
            const auto labelsDirectory = project.dataDirectory() / "labels";
            if (number % 2 == 1) copy(labelsDirectory / "1.png", labelsDirectory / getImageName(number));
        }

        fixture.model().mutableInfo().benefitsFromCrf = false;
        fixture.start();
        ResourceUsage initialUsage;
        for (int number = 1; number <= imageCount; ++number) {
            fixture.waitForImage(getImageName(number));
            fixture.waitForPrediction();
            if (number == imageCount / 10) initialUsage = measureUsage(number);
            fixture.pressKey(Qt::Key_D);
        }
        const ResourceUsage finalUsage = measureUsage(imageCount);
        QVERIFY(fixture.model().calls().encodeCount >= imageCount);
        QVERIFY(finalUsage.residentMegabytes < initialUsage.residentMegabytes + 12);
        QVERIFY(finalUsage.threadCount <= initialUsage.threadCount + 2);
        QVERIFY(finalUsage.descriptorCount <= initialUsage.descriptorCount + 2);
    }
};

DN_TEST(LongBrowseTest);
#include "long_browse_test.moc"
