#include <unistd.h>

#include <QScopeGuard>
#include <cerrno>
#include <cstring>

#include "core/platform/files.h"
#include "core/platform/write_error.h"
#include "core/project/storage/overwrite_guard.h"
#include "tests/support/capture_error.h"
#include "tests/support/faults/storage_fault.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class DurabilityTest : public QObject {
    Q_OBJECT

    static std::ptrdiff_t countEntries(const fs::path& directory) {
        return std::distance(fs::directory_iterator(directory), {});
    }

    static Annotation createAnnotation(ClassId id) {
        return {ImageStatus::approved, makeLabelLayers({LabelMap({4, 3}, id), ObjectMap({4, 3}, id)})};
    }

    static Revision createRevisionBetween(const Annotation& from, const Annotation& to) {
        const auto change = std::make_shared<LabelChange>();
        change->removeObject(from.layers.objects.list().at(0));
        change->addObject(*to.layers.objects.list().at(0));
        return {std::make_shared<LabelLayers>(from.layers), {change}, to.status};
    }

    static ProjectSettings createSettings() { return {.classes = {{0, "background"}, {1, "cell"}, {2, "nucleus"}}}; }

private slots:
    void failedWriteKeepsOldFile() {
        for (const SystemCall call : {SystemCall::write, SystemCall::syncFile, SystemCall::close, SystemCall::rename}) {
            const TemporaryDirectory directory;
            const fs::path file = directory / "a.json";
            writeAtomically(file, "old");
            const StorageFault fault(directory.path(), call, EDQUOT);
            QCOMPARE(captureError([&] { writeAtomically(file, "new"); }).toStdString(),
                     file.string() + ": cannot be written: " + std::strerror(EDQUOT));
            QCOMPARE(readBytes(file), "old");
            QCOMPARE(countEntries(directory.path()), 1);
        }
    }

    void failedNewFileIsRemoved() {
        for (const SystemCall call : {SystemCall::write, SystemCall::close}) {
            const TemporaryDirectory directory;
            const StorageFault fault(directory.path(), call, ENOSPC);
            QVERIFY_THROWS_EXCEPTION(StorageError, writeNewFile(directory / "a.png", "data"));
            QVERIFY(fs::is_empty(directory.path()));
        }
    }

    void newFileDoesNotReplaceExistingFile() {
        const TemporaryDirectory directory;
        writeNewFile(directory / "a", "old");
        QVERIFY(captureError([&] { writeNewFile(directory / "a", "new"); }).contains("exists"));
        QCOMPARE(readBytes(directory / "a"), "old");
    }

    void syncsNewDirectoriesAndRenames() {
        const TemporaryDirectory directory;
        const fs::path root = fs::canonical(directory.path());
        std::vector<std::string> calls;
        const StorageFault recorder(root, [&](SystemCall call, const fs::path& path) {
            if (call == SystemCall::rename) calls.emplace_back("rename");
            if (call == SystemCall::syncFile && !std::ranges::contains(calls, "data")) calls.emplace_back("data");
            if (call == SystemCall::syncDirectory) calls.push_back(path.lexically_relative(root).string());
            return 0;
        });
        writeAtomically(root / "a/b/file", "old");
        std::erase(calls, "rename");  // Qt may link a new file into its directory instead.
        QCOMPARE(calls, (std::vector<std::string>{".", "a", "data", "a/b"}));
        calls.resize(1);
        writeAtomically(root / "a/b/file", "new");
        QCOMPARE(calls, (std::vector<std::string>{".", "data", "rename", "a/b"}));
        calls.resize(1);
        moveDurably(root / "a/b/file", root / "a/moved");
        QCOMPARE(calls, (std::vector<std::string>{".", "data", "rename", "a"}));
        QCOMPARE(readBytes(root / "a/moved"), "new");
    }

    void throwsOnFailedDirectorySync() {
        const TemporaryDirectory directory;
        const StorageFault fault(directory.path(), SystemCall::syncDirectory, EIO);
        QVERIFY_THROWS_EXCEPTION(StorageError, writeAtomically(directory / "a", "new"));
    }

    void failedMoveKeepsBothFiles() {
        const TemporaryDirectory directory;
        writeAtomically(directory / "model", "old");
        writeNewFile(directory / "download", "new");
        const StorageFault fault(directory.path(), SystemCall::syncFile, EDQUOT);
        QVERIFY_THROWS_EXCEPTION(StorageError, moveDurably(directory / "download", directory / "model"));
        QCOMPARE(readBytes(directory / "model"), "old");
        QCOMPARE(readBytes(directory / "download"), "new");
    }

    void worksWithoutDirectorySync() {
        const TemporaryDirectory directory;
        const StorageFault fault(directory.path(), SystemCall::syncDirectory, EINVAL);
        const Project project(directory.path());
        project.writeSettings(createSettings());
        project.writeAnnotation("a.png", createAnnotation(1), createSettings().classes);
        QCOMPARE(project.readAnnotation("a.png"), createAnnotation(1));
    }

    void followsSymlinksAndPreservesPermissions() {
        const TemporaryDirectory directory;
        const fs::path target = directory / "target/file";
        writeAtomically(target, "old");
        fs::permissions(target, fs::perms(0640));
        fs::create_symlink("target/file", directory / "link");
        fs::path syncedDirectory;
        const StorageFault recorder(directory.path(), [&](SystemCall call, const fs::path& path) {
            if (call == SystemCall::syncDirectory) syncedDirectory = path;
            return 0;
        });
        writeAtomically(directory / "link", "new");
        QVERIFY(fs::is_symlink(directory / "link"));
        QCOMPARE(readBytes(target), "new");
        QCOMPARE(fs::status(target).permissions(), fs::perms(0640));
        QCOMPARE(syncedDirectory, fs::canonical(directory / "target"));
    }

    void rejectsReadOnlyFile() {
        const TemporaryDirectory directory;
        writeAtomically(directory / "a", "old");
        fs::permissions(directory.path(), fs::perms::all);
        fs::permissions(directory / "a", fs::perms(0444));
        // Root may write any file, and access(2) checks the real user id.
        const uid_t user = getuid();
        const auto restoreUser = qScopeGuard([&] { QCOMPARE(setresuid(user, user, user), 0); });
        if (user == 0) QCOMPARE(setresuid(65534, 65534, 0), 0);
        QVERIFY(captureError([&] { writeAtomically(directory / "a", "new"); }).contains("not writable"));
        QCOMPARE(readBytes(directory / "a"), "old");
    }

    void failedSaveIsReportedAndCanBeRetried_data() {
        QTest::addColumn<bool>("writesChanges");
        QTest::newRow("snapshot") << false;
        QTest::newRow("changes") << true;
    }

    /// Injects a failure at each system call of a save in turn, then retries the save.
    void failedSaveIsReportedAndCanBeRetried() {
        QFETCH(bool, writesChanges);
        const auto mode =
            writesChanges ? OverwriteGuard::WriteMode::changesIfPossible : OverwriteGuard::WriteMode::snapshot;
        const ProjectSettings settings = createSettings();
        for (const SystemCall call : {SystemCall::syncFile, SystemCall::syncDirectory, SystemCall::close}) {
            for (int successCount = 0;; ++successCount) {
                const TemporaryDirectory directory;
                const Project project(directory.path());
                project.writeSettings({.classes = {{0, "background"}, {1, "cell"}}});
                project.writeAnnotation("a.png", createAnnotation(1), settings.classes);
                const StoredBase storedBase{project.labelFiles("a.png").computeDigest(), {.isSnapshotCurrent = true}};
                const Revision revision = createRevisionBetween(createAnnotation(1), createAnnotation(2));
                OverwriteGuard guard(project);
                int noticeCount = 0;
                const Task task{.onNotice = [&](const Message& /*notice*/) { ++noticeCount; }};
                const auto save = [&] {
                    guard.writeSettings(settings, task);
                    guard.writeRevision("a.png", revision, storedBase, settings.classes, mode, task);
                };
                QString error;
                {
                    const StorageFault fault(directory.path(), call, EDQUOT, successCount);
                    error = captureError(save);
                }
                if (error.isEmpty()) {
                    QVERIFY(successCount >= (writesChanges ? 3 : 5));  // project.json and the label files.
                    break;
                }
                QVERIFY2(error.contains(std::strerror(EDQUOT)), qPrintable(error));
                const Annotation stored = project.readAnnotation("a.png");
                QVERIFY(stored == createAnnotation(1) ||
                        (call == SystemCall::syncDirectory && stored == createAnnotation(2)));
                save();
                QCOMPARE(project.readAnnotation("a.png"), createAnnotation(2));
                QCOMPARE(noticeCount, 0);
            }
        }
    }

    void throwsOnFailedRemovalSync() {
        const TemporaryDirectory directory;
        const Project project(directory.path());
        project.writeAnnotation("a.png", createAnnotation(1), createSettings().classes);
        const StorageFault fault(directory.path(), SystemCall::syncDirectory, EIO);
        QVERIFY_THROWS_EXCEPTION(StorageError, project.writeAnnotation("a.png", {}, {}));
    }
};

DN_TEST(DurabilityTest);
#include "durability_test.moc"
