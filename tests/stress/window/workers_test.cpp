#include <sstream>

#include "app/cli/shared/batch_processor.h"
#include "core/datasets/export.h"
#include "core/datasets/import.h"
#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/common/job_runner.h"

using namespace dn;
using namespace dn::test;

/// Mainly for ThreadSanitizer: the non-atomic variables here are race-free only if JobRunner synchronizes
/// correctly.
class WorkersTest : public QObject {
    Q_OBJECT

private slots:
    void jobRunnerRunsJobsAndCallbacksInOrder() {
        std::vector<int> executedJobs;
        std::vector<int> completedJobs;
        ui::JobRunner jobRunner;
        for (int jobIndex = 0; jobIndex < 500; ++jobIndex) {
            jobRunner.enqueueJob(
                [&, jobIndex](const Task&) {
                    executedJobs.push_back(jobIndex);
                    return [&completedJobs, payload = std::make_shared<int>(jobIndex)] {
                        completedJobs.push_back(*payload);
                    };
                },
                {});
            if (jobIndex % 50 == 0) jobRunner.waitForJobs();
        }
        jobRunner.waitForJobs();
        QCOMPARE(executedJobs.size(), 500U);
        QVERIFY(std::ranges::is_sorted(executedJobs));
        QTRY_COMPARE(completedJobs, executedJobs);
    }

    void jobRunnerDeliversOnlyLatestJobAndIsDestructibleWhileBusy() {
        for (int iteration = 0; iteration < 20; ++iteration) {
            std::vector<int> delivered;
            ui::JobRunner jobRunner;
            for (int jobIndex = 0; jobIndex < 20; ++jobIndex) {
                jobRunner.replaceJobs([&delivered, jobIndex](const ui::JobContext& job) {
                    for (int step = 0; step < 20; ++step) job.task.reportProgress("Counting", step, 20);
                    job.postResult([&delivered, jobIndex] { delivered.push_back(jobIndex); });
                });
            }
            if (iteration % 2 == 0) continue;
            MainWindowFixture::waitUntil([&jobRunner] { return !jobRunner.isBusy(); }, "the latest job");
            QCOMPARE(delivered, std::vector{19});
        }
    }

    void cliBatchReadsAheadAndWritesBehind() {
        constexpr std::size_t imageCount = 40;
        const TemporaryDirectory tempDirectory;
        const auto getInputPath = [&](std::size_t index) { return tempDirectory / (std::to_string(index) + ".png"); };
        const auto getOutputPath = [&](std::size_t index) {
            return tempDirectory / "masks" / getInputPath(index).filename();
        };
        for (std::size_t index = 1; index < imageCount; ++index) writeImage(getInputPath(index), makeFakeScene());
        create_directories(getOutputPath(7));

        std::ostringstream consoleOutput;
        cli::Console console(consoleOutput, consoleOutput, 80);
        const cli::CommandContext context{console, console.createTask({})};
        cli::BatchProcessor batch(context);
        std::size_t readCount = 0;
        std::size_t writeCount = 0;
        const auto readInput = [&](std::size_t index) {
            ++readCount;
            return readImage(getInputPath(index));
        };
        batch.forEach(
            "Segmenting", imageCount, getInputPath, readInput, [&](std::size_t index, const Image& image, const Task&) {
                batch.writeAsync(getOutputPath(index),
                                 [&writeCount, file = getOutputPath(index), labels = computeFakeLabels(image)] {
                                     writeLabelMap(file, labels, {});
                                     ++writeCount;
                                 });
            });
        QCOMPARE(batch.finish(), cli::exitFailure);
        QCOMPARE(readCount, imageCount);
        QCOMPARE(writeCount, imageCount - 2);
    }

    void exportsAndImportsEveryFormatDuringAutosave() {
        static constexpr int copyCount = 12;
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox(fakeRedBox);
        const Project project(fixture.imageDirectory());
        const Annotation approved{ImageStatus::approved, makeLabelLayers(fixture.waitForSavedLabels("1.png"))};
        for (int copyIndex = 0; copyIndex < copyCount; ++copyIndex) {
            const std::string name = "copy-" + std::to_string(copyIndex) + ".png";
            writeImage(project.imageFile(name), makeFakeScene());
            project.writeAnnotation(name, approved, fixture.workspace().session().settings().classes);
        }

        const TemporaryDirectory outputDirectory;
        ui::JobRunner jobRunner(2);
        std::size_t finishedCount = 0;
        for (const DatasetFormat& format : getDatasetFormats()) {
            const auto exportAndImport = [&, name = std::string(format.name)](const Task& task) {
                const DatasetIndex datasetIndex = openDatasetIndex(project.directory(), {}, task);
                const ExportReport report = exportDataset(datasetIndex, format, outputDirectory / name, task, 4);
                int importedCount = copyCount + 1;
                if (format.read != nullptr) {
                    const Project importedProject(outputDirectory / (name + "-imported"));
                    create_directory(importedProject.directory());
                    importedCount = applyImport(importedProject,
                                                planImport(importedProject, outputDirectory / name, task), false, task)
                                        .importedCount;
                }
                return [&finishedCount, report, importedCount] {
                    ++finishedCount;
                    QCOMPARE(report.imageCount, copyCount + 1U);
                    QCOMPARE(importedCount, copyCount + 1);
                };
            };
            jobRunner.enqueueJob(exportAndImport, [&finishedCount](const QString& reason) {
                ++finishedCount;
                QFAIL(qPrintable(reason));
            });
        }
        fixture.pressKey(Qt::Key_B);
        for (int stroke = 0; finishedCount < getDatasetFormats().size(); ++stroke) {
            fixture.click({stroke * 7 % 160, 100}, stroke % 3 == 0 ? Qt::RightButton : Qt::LeftButton);
            QTest::qWait(10);
        }
    }
};

DN_TEST(WorkersTest);
#include "workers_test.moc"
