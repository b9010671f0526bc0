#include <sys/resource.h>

#include <QProcess>
#include <QScopeGuard>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/datasets/import.h"
#include "core/platform/base64.h"
#include "core/platform/write_error.h"
#include "tests/core/datasets/fixtures.h"
#include "tests/support/faults/storage_fault.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class ExportFailureTest : public QObject {
    Q_OBJECT

    static constexpr const char* childDirectoryVariable = "DECONVNET_TEST_CHILD_DIRECTORY";

    static DatasetIndex createSource(const fs::path& directory) {
        return makeDatasetIndex(directory, {{"a.png", makeEdgeCaseLabels()}, {"b.png", makeEdgeCaseLabels()}});
    }

    /// Returns the sorted entry names of `directory`, including hidden ones.
    static QString listEntries(const fs::path& directory) {
        QStringList names;
        for (const auto& entry : fs::directory_iterator(directory)) names << toQString(entry.path().filename());
        names.sort();
        return names.join(' ');
    }

    /// Makes writes beyond `byteCount` fail, including those made through stdio, until the returned guard is destroyed.
    static auto limitFileSize(rlim_t byteCount) {
        rlimit original{};
        getrlimit(RLIMIT_FSIZE, &original);
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
        const rlimit limit{byteCount, original.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
        return qScopeGuard([original] { setrlimit(RLIMIT_FSIZE, &original); });
    }

    /// Runs the current test in a child process, which kills itself during an export to `directory`/output/out.
    static void runKilledExport(const fs::path& directory) {
        QProcess child;
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert(childDirectoryVariable, toQString(directory));
        child.setProcessEnvironment(environment);
        QString selector = QTest::currentTestFunction();
        if (QTest::currentDataTag() != nullptr) selector += QString(':') + QTest::currentDataTag();
        child.start(QCoreApplication::applicationFilePath(), {"ExportFailureTest", selector});
        QVERIFY(child.waitForFinished(-1));
        QCOMPARE(child.exitStatus(), QProcess::CrashExit);
    }

    /// In the child process of runKilledExport, never returns.
    static void exportUntilKilledIfChild(const std::string& name, SystemCall fatalCall, int successCount) {
        const fs::path directory = toPath(qEnvironmentVariable(childDirectoryVariable));
        if (directory.empty()) return;
        const DatasetIndex source = createSource(directory / "in");
        const StorageFault fault(directory / "output", [&](SystemCall call, const fs::path& path) {
            if (call == fatalCall && path.filename() != "journal" && successCount-- == 0) return std::raise(SIGKILL);
            return 0;
        });
        exportDataset(source, getFormat("masks"), directory / "output" / name, {}, 1);
        std::_Exit(0);
    }

private slots:
    void storageErrorLeavesNothing_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("name");
        for (const DatasetFormat& format : getDatasetFormats())
            QTest::newRow(std::string(format.name).c_str()) << QString::fromUtf8(format.name) << "new/out";
        QTest::newRow("zip") << "cvat" << "out.zip";
        QTest::newRow("csv") << "measurements" << "out.csv";
        QTest::newRow("existing directory") << "masks" << "";
    }

    /// Injects a failure at each successive system call, until the export succeeds.
    void storageErrorLeavesNothing() {
        QFETCH(QString, format);
        QFETCH(QString, name);
        const TemporaryDirectory directory;
        const DatasetIndex source = createSource(directory / "in");
        std::vector calls{SystemCall::write};
        if (format == "masks" || name.contains('.'))
            calls.insert(calls.end(),
                         {SystemCall::close, SystemCall::syncFile, SystemCall::syncDirectory, SystemCall::rename});
        for (const SystemCall call : calls) {
            const TemporaryDirectory output;
            const fs::path destination = output / toPath(name);
            for (int successCount = 0;; ++successCount) {
                const StorageFault fault(output.path(), call, ENOSPC, successCount);
                const QString error =
                    captureError([&] { exportDataset(source, getFormat(format), destination, {}, 2); });
                if (error.isEmpty()) {
                    QVERIFY(successCount > 0);
                    break;
                }
                QCOMPARE(error, toQString(destination) + ": cannot be written: " + std::strerror(ENOSPC));
                QCOMPARE(listEntries(output.path()), "");
            }
            QCOMPARE(joinLines(source.diagnostics->problems()), "");
            if (format != "measurements") {
                const DatasetIndex exported = openSource(destination);
                QCOMPARE(exported.items.size(), 2U);
                for (const DatasetItem& item : exported.items)
                    QCOMPARE(loadItemLabels(exported, item.name).classes.at(0, 0), 1);
            }
        }
    }

    void partialWriteReportsCause() {
        const TemporaryDirectory directory;
        const DatasetIndex source = createSource(directory / "in");
        exportDataset(source, getFormat("masks"), directory / "whole.zip", {});
        // The first limit fails on an image file, the second only on the archive.
        for (const rlim_t byteCount : {rlim_t{50}, rlim_t{fs::file_size(directory / "whole.zip") - 100}}) {
            const QString error = captureError([&] {
                const auto limit = limitFileSize(byteCount);
                exportDataset(source, getFormat("masks"), directory / "out.zip", {});
            });
            QCOMPARE(error, toQString(directory / "out.zip") + ": cannot be written: " + std::strerror(EFBIG));
            QCOMPARE(listEntries(directory.path()), "in whole.zip");
        }
    }

    void fullTemporaryDirectoryThrowsStorageError() {
        const TemporaryDirectory directory;
        exportDataset(createSource(directory / "in"), getFormat("masks"), directory / "set.zip", {});
        writeAtomically(directory / "labelme/a.json",
                        "{\"shapes\": [], \"imageData\": \"" + toBase64(readBytes(directory / "in/a.png")) + "\"}");
        for (const char* name : {"set.zip", "labelme"}) {
            const auto openWithSizeLimit = [&] {
                const auto limit = limitFileSize(50);
                openSource(directory / name);
            };
            QVERIFY_THROWS_EXCEPTION(StorageError, openWithSizeLimit());
        }
    }

    void importStopsWithoutPartialImages() {
        const TemporaryDirectory directory;
        exportDataset(createSource(directory / "in"), getFormat("masks"), directory / "set", {});
        const Project project(directory / "project");
        fs::create_directory(project.directory());
        // The project's settings take two writes, and every later one fails in turn until an image is complete.
        for (int successCount = 2; !fs::exists(project.imageFile("a.png")); ++successCount) {
            const ImportPlan plan = planImport(project, directory / "set", {});
            const StorageFault fault(project.directory(), SystemCall::write, ENOSPC, successCount);
            const ImportReport report = applyImport(project, plan, false, {});
            DN_CONTAINS(QString::fromStdString(report.storageError), std::strerror(ENOSPC));
            QVERIFY(report.importedCount <= 1 && successCount < 20);
            QCOMPARE(std::ssize(listImages(project.directory())), report.importedCount);
            QCOMPARE(std::ssize(project.readRecords({})), report.importedCount);
        }
        QCOMPARE(applyImport(project, planImport(project, directory / "set", {}), false, {}).importedCount, 1);
        QCOMPARE(joinLines(listFiles(project.directory())), "a.png\nb.png");
        QCOMPARE(readBytes(project.imageFile("b.png")), readBytes(directory / "in/b.png"));
    }

    void retryRemovesKilledExport_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("destinationExists");
        QTest::addColumn<SystemCall>("fatalCall");
        QTest::addColumn<int>("successCount");
        QTest::newRow("new") << "out" << false << SystemCall::write << 2;
        QTest::newRow("zip") << "out.zip" << false << SystemCall::syncFile << 0;
        QTest::newRow("existing") << "out" << true << SystemCall::write << 2;
        QTest::newRow("half-published") << "out" << true << SystemCall::rename << 2;
    }

    void retryRemovesKilledExport() {
        QFETCH(QString, name);
        QFETCH(bool, destinationExists);
        QFETCH(SystemCall, fatalCall);
        QFETCH(int, successCount);
        exportUntilKilledIfChild(name.toStdString(), fatalCall, successCount);
        const TemporaryDirectory directory;
        const fs::path destination = directory / "output" / toPath(name);
        fs::create_directories(destinationExists ? destination : destination.parent_path());
        runKilledExport(directory.path());
        DN_CONTAINS(listEntries(destinationExists ? destination : destination.parent_path()), ".deconvnet-");
        QCOMPARE(fs::exists(destination), destinationExists);

        QCOMPARE(exportDataset(createSource(directory / "in"), getFormat("masks"), destination, {}).imageCount, 2U);
        QCOMPARE(listEntries(directory / "output"), name);
        if (name == "out") QCOMPARE(listEntries(destination), "classes.txt images masks objects");
    }

    void retryPreservesEditedFilesOfKilledExport() {
        exportUntilKilledIfChild("out", SystemCall::rename, 3);
        const TemporaryDirectory directory;
        const fs::path destination = directory / "output/out";
        fs::create_directories(destination);
        runKilledExport(directory.path());
        const std::vector<std::string> files = listFiles(destination);
        QVERIFY(!files.empty());
        fs::last_write_time(destination / files.back(), fs::file_time_type::clock::now() + std::chrono::seconds(1));
        DN_CONTAINS(captureError([&] { prepareExportDestination(destination); }), "exists already");
        QCOMPARE(listFiles(destination), files);
    }

    void cleanupPreservesRunningExport() {
        const TemporaryDirectory directory;
        const DatasetIndex source = createSource(directory / "in");
        writeAtomically(directory / "output/.deconvnet-backup/data/labels.txt", "a user's file");
        const Task task{.onProgress = [&](const Message&, std::int64_t doneCount, std::int64_t) {
            if (doneCount == 1) exportDataset(source, getFormat("voc"), directory / "output/second", {});
        }};
        exportDataset(source, getFormat("masks"), directory / "output/first", task, 1);
        QCOMPARE(listEntries(directory / "output"), ".deconvnet-backup first second");
        QCOMPARE(listEntries(directory / "output/first/masks"), "a.png b.png");
        QCOMPARE(readBytes(directory / "output/.deconvnet-backup/data/labels.txt"), "a user's file");
    }

    void destinationCreatedDuringExportIsNotReplaced() {
        for (const auto& [name, otherFile] : {std::pair{"out.csv", "out.csv"}, std::pair{"", "measurements.csv"}}) {
            const TemporaryDirectory directory;
            const TemporaryDirectory output;
            const Task task{.onProgress = [&](const Message&, std::int64_t, std::int64_t) {
                writeAtomically(output / otherFile, "other");
            }};
            DN_CONTAINS(captureError([&] {
                            exportDataset(createSource(directory.path()), getFormat("measurements"), output / name,
                                          task, 1);
                        }),
                        "cannot be written");
            QCOMPARE(listEntries(output.path()), otherFile);
            QCOMPARE(readBytes(output / otherFile), "other");
        }
    }
};

DN_TEST(ExportFailureTest);
#include "export_failure_test.moc"
