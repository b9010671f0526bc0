#include <QDataStream>
#include <QThread>
#include <cerrno>
#include <numeric>
#include <random>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/project/storage/maintenance.h"
#include "core/project/storage/overwrite_guard.h"
#include "core/project/storage/project_json.h"
#include "core/project/storage/project_search.h"
#include "tests/support/capture_error.h"
#include "tests/support/faults/storage_fault.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class ImageIdentityTest : public QObject {
    Q_OBJECT

    static constexpr Size imageSize{6, 4};

    static Annotation makeAnnotation(ClassId id) {
        return {ImageStatus::approved, makeLabelLayers({LabelMap(imageSize, id), ObjectMap(imageSize, 1)})};
    }

    /// BMP files of one size have equal lengths, so only their digests distinguish them.
    static void writeContent(const fs::path& file, int content, Size size = imageSize) {
        writeImage(file, Image(size, Rgb{static_cast<std::uint8_t>(content), 0, 0}));
    }

    /// Image i has content i + 1, and is labeled with class i + 1.
    static void createProject(const fs::path& directory, const std::vector<std::string>& names) {
        const Project project(directory);
        project.writeSettings({});
        for (ClassId id = 1; const std::string& name : names) {
            writeContent(directory / name, id);
            project.writeAnnotation(name, makeAnnotation(id++), {});
        }
    }

    /// Returns 0 for an unlabeled image.
    static int readClassId(const Project& project, const std::string& name) {
        const Annotation annotation = project.readAnnotation(name);
        return isLabeled(annotation.status) ? flattenLayers(annotation.layers).classes.at(0, 0) : 0;
    }

    static int readClassId(const fs::path& directory, const std::string& name) {
        return readClassId(Project(directory), name);
    }

    static void swapFiles(const fs::path& first, const fs::path& second) {
        const fs::path temporary = first.string() + ".swap";
        fs::rename(first, temporary);
        fs::rename(second, first);
        fs::rename(temporary, second);
    }

    static std::map<fs::path, std::string> readTree(const fs::path& directory) {
        std::map<fs::path, std::string> files;
        for (const auto& entry : fs::recursive_directory_iterator(directory))
            files[entry.path()] = entry.is_directory() ? "" : readBytes(entry.path());
        return files;
    }

    /// Returns a TIFF whose pages are one gray pixel each.
    static std::string encodeStack(int pageCount) {
        const std::map<quint16, quint32> tags{{256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, 1}, {279, 1}};
        QByteArray bytes;
        QDataStream stream(&bytes, QIODevice::WriteOnly);
        stream << quint16{0x4d4d} << quint16{42};
        for (int page = 0; page < pageCount; ++page) {
            stream << static_cast<quint32>(bytes.size() + 4) << static_cast<quint16>(tags.size());
            for (const auto& [tag, value] : tags) stream << tag << quint16{4} << quint32{1} << value;
        }
        stream << quint32{0};
        return bytes.toStdString();
    }

    static void maintain(const fs::path& directory) { OverwriteGuard(Project(directory)).runMaintenance({}); }

    static void removeFingerprint(const fs::path& directory, const std::string& name) {
        const fs::path labels = directory / ".deconvnet/labels" / name;
        writeAtomically(labels / "status.json", R"({"version": 2, "status": "approved"})");
        fs::remove(labels / "objects.jsonl");
    }

private slots:
    void followsRandomPermutationsAndMoves() {
        const std::vector<std::string> names{"a.bmp", "b.bmp", "c.bmp", "x/a.bmp", "x/y/d.bmp", "z/e.bmp", "f.bmp"};
        constexpr int labeledCount = 5;
        std::mt19937 rng(17);
        for (int round = 0; round < 8; ++round) {
            const TemporaryDirectory directory;
            createProject(directory.path(), {names.begin(), names.begin() + labeledCount});
            std::vector<int> contents(names.size());
            std::ranges::iota(contents, 1);
            std::ranges::shuffle(contents, rng);
            for (std::size_t index = 0; index < names.size(); ++index)
                writeContent(directory / names[index], contents[index]);

            const auto filesBefore = readTree(directory.path());
            const auto records = Project(directory.path()).readRecords({});
            for (std::size_t index = 0; index < names.size(); ++index) {
                const int expected = contents[index] <= labeledCount ? contents[index] : 0;
                QCOMPARE(readClassId(directory.path(), names[index]), expected);
                QCOMPARE(records.contains(names[index]), expected != 0);
            }
            QVERIFY(readTree(directory.path()) == filesBefore);

            maintain(directory.path());
            for (std::size_t index = 0; index < names.size(); ++index) {
                const fs::path file = directory / ".deconvnet/labels" / names[index] / "classes.png";
                QCOMPARE(fs::exists(file) ? readLabelMap(file).at(0, 0) : 0,
                         contents[index] <= labeledCount ? contents[index] : 0);
            }
        }
    }

    void interruptedRelocationLosesNothing() {
        bool isFinished = false;
        int successCount = 0;
        for (; !isFinished; ++successCount) {
            const TemporaryDirectory directory;
            createProject(directory.path(), {"a.bmp", "b.bmp", "c.bmp"});
            swapFiles(directory / "a.bmp", directory / "b.bmp");
            swapFiles(directory / "b.bmp", directory / "c.bmp");
            {
                const StorageFault fault(directory.path(), SystemCall::rename, EIO, successCount);
                isFinished = captureError([&] { maintain(directory.path()); }).isEmpty();
            }
            for (const auto& [name, id] : {std::pair("a.bmp", 2), {"b.bmp", 3}, {"c.bmp", 1}})
                QCOMPARE(readClassId(directory.path(), name), id);
            maintain(directory.path());
            QCOMPARE(readLabelMap(directory / ".deconvnet/labels/c.bmp/classes.png").at(0, 0), 1);
            QCOMPARE(std::distance(fs::directory_iterator(directory / ".deconvnet/labels"), {}), 3);
        }
        QVERIFY(successCount > 3);
    }

    void newImageUnderOldNameGetsItsOwnLabels() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp"});
        fs::rename(directory / "a.bmp", directory / "b.bmp");
        writeContent(directory / "a.bmp", 9);
        const Project project(directory.path());
        QCOMPARE(readClassId(project, "a.bmp"), 0);
        project.writeAnnotation("a.bmp", makeAnnotation(9), {});
        for (int pass = 0; pass < 2; ++pass) {
            QCOMPARE(readClassId(project, "a.bmp"), 9);
            QCOMPARE(readClassId(directory.path(), "a.bmp"), 9);
            QCOMPARE(readClassId(project, "b.bmp"), 1);
            maintain(directory.path());
        }
    }

    void keepsLabelsOfEditedImagesAndIgnoresCopies() {
        const TemporaryDirectory directory;
        createProject(directory / "p", {"a.bmp", "b.bmp", "x/c.bmp"});
        writeContent(directory / "p/a.bmp", 50);
        fs::copy_file(directory / "p/b.bmp", directory / "p/0.bmp");
        fs::rename(directory / "p/x", directory / "p/y");
        fs::copy_file(directory / "p/y/c.bmp", directory / "p/1.bmp");
        fs::copy(directory / "p", directory / "copy", fs::copy_options::recursive);
        for (const auto& [name, id] : {std::pair("a.bmp", 1), {"b.bmp", 2}, {"0.bmp", 0}, {"y/c.bmp", 3}, {"1.bmp", 0}})
            QCOMPARE(readClassId(directory / "copy", name), id);
        QVERIFY(Project(directory / "copy").matchLabels({}).orphans.empty());
    }

    void olderCopyDoesNotTakeLabelsOfEditedImage() {
        const TemporaryDirectory directory;
        writeContent(directory / "copy.bmp", 1);
        writeContent(directory / "backup/b.bmp", 2);
        writeContent(directory / "x/c.bmp", 3);
        QThread::msleep(30);
        createProject(directory.path(), {"a.bmp", "b.bmp"});
        Project(directory.path()).writeAnnotation("x/c.bmp", makeAnnotation(3), {});
        fs::rename(directory / "x", directory / "y");
        for (int content = 50; const char* name : {"a.bmp", "b.bmp", "x/c.bmp"})
            writeContent(directory / name, content++);
        for (const auto& [name, id] : {std::pair("a.bmp", 1),
                                       {"copy.bmp", 0},
                                       {"b.bmp", 2},
                                       {"backup/b.bmp", 0},
                                       {"x/c.bmp", 0},
                                       {"y/c.bmp", 3}})
            QCOMPARE(readClassId(directory.path(), name), id);
    }

    void detectsChangeThatRestoresModificationTime() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp", "b.bmp"});
        QThread::msleep(50);  // Lets the digests be cached.
        const Project project(directory.path());
        QCOMPARE(readClassId(project, "a.bmp"), 1);
        const auto time = fs::last_write_time(directory / "a.bmp");
        fs::copy_file(directory / "a.bmp", directory / "c.bmp");
        fs::copy_file(directory / "b.bmp", directory / "a.bmp", fs::copy_options::overwrite_existing);
        fs::last_write_time(directory / "a.bmp", time);
        fs::remove(directory / "b.bmp");
        QCOMPARE(readClassId(project, "a.bmp"), 2);
        QCOMPARE(readClassId(project, "c.bmp"), 1);
    }

    void hidesPredictionOfOtherContent() {
        const TemporaryDirectory directory;
        writeContent(directory / "a.bmp", 1);
        const Project project(directory.path());
        project.writePrediction("a.bmp", {{"model"}, {}, {LabelMap(imageSize)}});
        QVERIFY(project.readPrediction("a.bmp"));
        writeContent(directory / "a.bmp", 2);
        QVERIFY(!project.readPrediction("a.bmp"));
        QCOMPARE(project.readRecords({})["a.bmp"].status, ImageStatus::untouched);
    }

    void preservesSequencePosition() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp"});
        const Project project(directory.path());
        const FileSet files = project.labelFiles("a.bmp");
        writeAtomically(files.directory() / "status.json",
                        R"({"version": 3, "status": "approved", "image": {"z": 4, "t": 0}})");
        project.writeAnnotation("a.bmp", makeAnnotation(2), {});
        QVERIFY(readStoredIdentity(files) == (ImageIdentity{project.computeFingerprint("a.bmp"), 4, 0}));
    }

    void followsPagesOfRenamedStack() {
        const TemporaryDirectory directory;
        writeNewFile(directory / "a.tif", encodeStack(3));
        const Project project(directory.path());
        project.writeAnnotation("a.tif", makeAnnotation(1), {});
        project.writeAnnotation("a_page3.tif", makeAnnotation(3), {});
        fs::rename(directory / "a.tif", directory / "b.tif");
        for (const auto& [name, id] : {std::pair("b.tif", 1), {"b_page2.tif", 0}, {"b_page3.tif", 3}})
            QCOMPARE(readClassId(directory.path(), name), id);
    }

    void migratesReleasedProjectsWithoutChangingLabelMaps() {
        for (const char* version : {"project-1", "project-2"}) {
            const TemporaryDirectory directory;
            fs::copy(getSourceDirectory() / "tests/e2e/stored/files" / version, directory.path(),
                     fs::copy_options::recursive);
            const Project project(directory.path());
            std::map<std::string, Annotation> annotations;
            for (const auto& [name, record] : project.readRecords({})) {
                if (isLabeled(record.status)) annotations[name] = project.readAnnotation(name);
            }
            QVERIFY(!annotations.empty());
            const auto filesBefore = readTree(directory.path());
            OverwriteGuard guard(project);
            guard.ensureSettings(project.readSettings(), {});
            guard.runMaintenance({});
            QCOMPARE(readFormatVersion(project.settingsFile()), 3);
            for (const auto& [file, bytes] : filesBefore)
                QVERIFY(file.extension() != ".png" || fs::is_directory(file) || readBytes(file) == bytes);
            for (const auto& [name, annotation] : annotations) {
                QVERIFY(project.readAnnotation(name) == annotation);
                QVERIFY(project.computeFingerprint(name));
                QVERIFY(readStoredIdentity(project.labelFiles(name)) ==
                        ImageIdentity{project.computeFingerprint(name)});
            }
        }
    }

    void maintenanceIsNotAnExternalChange() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp"});
        removeFingerprint(directory.path(), "a.bmp");
        const Project project(directory.path());
        const StoredBase base{project.labelFiles("a.bmp").computeDigest()};
        OverwriteGuard guard(project);
        guard.runMaintenance({});
        const Revision revision{std::make_shared<LabelLayers>(makeAnnotation(5).layers), {}, ImageStatus::approved};
        guard.writeRevision("a.bmp", revision, base, {}, OverwriteGuard::WriteMode::snapshot, {});
        QCOMPARE(readClassId(project, "a.bmp"), 5);
        QVERIFY(!fs::exists(directory / ".deconvnet/replaced"));
    }

    void mergesLeftoverChanges() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp"});
        const FileSet files = Project(directory.path()).labelFiles("a.bmp");
        const auto base = std::make_shared<LabelLayers>(makeAnnotation(1).layers);
        const auto change = std::make_shared<LabelChange>();
        change->removeObject(base->objects.list().at(0));
        change->addObject(*makeAnnotation(2).layers.objects.list().at(0));
        writeLabelChanges(files, {base}, {base, {change}, ImageStatus::approved, {}, base->objects.nextId()});
        QCOMPARE(readLabelMaps(files).classes.at(0, 0), 1);
        maintain(directory.path());
        QVERIFY(!hasLabelChanges(files));
        QCOMPARE(readLabelMaps(files).classes.at(0, 0), 2);
    }

    void relinksAndDropsOrphans() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.bmp", "b.bmp", "c.bmp"});
        removeFingerprint(directory.path(), "a.bmp");
        fs::rename(directory / "a.bmp", directory / "new.bmp");
        fs::rename(directory / "c.bmp", directory / "b.bmp");
        writeContent(directory / "large.bmp", 7, {9, 9});
        const Project project(directory.path());
        QCOMPARE(project.matchLabels({}).orphans, (std::set<std::string>{"a.bmp", "b.bmp"}));
        QVERIFY(captureError([&] { relinkOrphan(project, "a.bmp", "large.bmp"); }).contains("9 x 9"));
        QVERIFY(captureError([&] { relinkOrphan(project, "a.bmp", "b.bmp"); }).contains("already has labels"));
        QCOMPARE(readLabelMap(dropOrphan(project, "b.bmp") / "classes.png").at(0, 0), 2);
        relinkOrphan(project, "a.bmp", "new.bmp");
        QCOMPARE(readLabelMap(directory / ".deconvnet/labels/new.bmp/classes.png").at(0, 0), 1);
        QCOMPARE(readClassId(project, "b.bmp"), 3);
        QVERIFY(project.matchLabels({}).orphans.empty());
    }

    void findsEnclosingAndNestedProjects() {
        const TemporaryDirectory directory;
        createProject(directory / "x/one", {"cats/a.bmp"});
        QVERIFY(findEnclosingProject(directory / "x/one/cats") == directory / "x/one");
        QVERIFY(!findEnclosingProject(directory / "x/one/.deconvnet/runs"));
        QVERIFY(findSoleNestedProject(directory.path()) == directory / "x/one");
        createProject(directory / "two", {"a.bmp"});
        QVERIFY(!findSoleNestedProject(directory.path()));
        QCOMPARE(findNestedProjects(directory.path(), listFiles(directory.path())),
                 (std::vector<std::string>{"two", "x/one"}));
    }
};

DN_TEST(ImageIdentityTest);
#include "image_identity_test.moc"
