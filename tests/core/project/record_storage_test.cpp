#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/project/storage/overwrite_guard.h"
#include "tests/core/project/random_labels.h"
#include "tests/support/capture_error.h"
#include "tests/support/flat_labels.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class RecordStorageTest : public QObject {
    Q_OBJECT

    using WriteMode = OverwriteGuard::WriteMode;

    const ClassTable classes_ = makeRandomLabelsSettings().classes;
    std::unique_ptr<TemporaryDirectory> directory_;

    Project getProject() const { return Project(directory_->path()); }
    std::filesystem::path getLabelFile(const char* name) const {
        return getProject().labelFiles("a.png").directory() / name;
    }

    /// Returns flat labels in which each object has one class, and some foreground has no object.
    static Labels makeRandomFlatLabels(std::mt19937& rng) {
        Labels labels = makeUnpaintedLabels(randomLabelsSize);
        for (unsigned count = rng() % 20; count > 0; --count) {
            const auto index = static_cast<ObjectId>(rng() % 8 * 9362);
            const ClassId regionClass = std::array<ClassId, 3>{0, 2, ignoreId}[rng() % 3];
            paintLabels(labels, makeRandomStroke(rng),
                        {index == 0 ? regionClass : static_cast<ClassId>(1 + index % 3), index});
        }
        return labels;
    }

    void writeOldVersion(const Labels& labels, int version) const {
        std::filesystem::remove_all(getLabelFile(""));
        writeLabelMaps(getLabelFile(""), labels, classes_);
        writeAtomically(getLabelFile("status.json"),
                        std::format(R"({{"version": {}, "status": "approved"}})", version));
    }

    /// Stores three overlapping squares with the ids 1 to 3, each with an attribute.
    Annotation writeSquares() const {
        Annotation annotation{ImageStatus::approved, makeUnpaintedLayers(randomLabelsSize)};
        for (int offset = 0; offset < 30; offset += 10) {
            annotation.layers.objects.insert(std::make_shared<ObjectRecord>(
                ObjectAllocator(annotation.layers.objects)
                    .allocate({.classId = 1,
                               .region = boxToRegion(Box{0, 0, 15, 15}.translated(offset, offset)),
                               .attributes = {{"offset", 1.0 * offset}}})));
        }
        getProject().writeSettings(makeRandomLabelsSettings());
        getProject().writeAnnotation("a.png", annotation, classes_);
        return annotation;
    }

    void replaceInFile(const char* name, const std::string& from, const std::string& to) const {
        std::string text = readBytes(getLabelFile(name));
        writeAtomically(getLabelFile(name), text.replace(text.find(from), from.size(), to));
    }

    std::pair<Revision, StoredBase> readRevision() const {
        StoredBase base{getProject().labelFiles("a.png").computeDigest()};
        const Annotation annotation = getProject().readAnnotation("a.png", &base.report);
        return {{std::make_shared<LabelLayers>(annotation.layers), {}, annotation.status}, base};
    }

    /// Runs the steps in a child process, kills it after `delay`, and returns the number of steps that it finished.
    static std::size_t runUntilKilled(std::chrono::microseconds delay, std::size_t stepCount,
                                      const std::function<void(std::size_t)>& runStep) {
        std::array<int, 2> descriptors{};
        if (pipe(descriptors.data()) != 0) throw Error("pipe failed");
        const pid_t child = fork();
        if (child < 0) throw Error("fork failed");
        if (child == 0) {
            try {
                for (std::size_t step = 0; step < stepCount; ++step) {
                    runStep(step);
                    if (write(descriptors[1], ".", 1) != 1) _exit(1);
                }
            } catch (const Error&) {
                _exit(1);
            }
            _exit(0);
        }
        close(descriptors[1]);
        std::this_thread::sleep_for(delay);
        kill(child, SIGKILL);
        int status = 0;
        waitpid(child, &status, 0);
        std::string output(stepCount, ' ');
        const auto finishedCount = read(descriptors[0], output.data(), output.size());
        close(descriptors[0]);
        if (WIFEXITED(status) && WEXITSTATUS(status) != 0) throw Error("a step failed");
        return finishedCount;
    }

private slots:
    void init() { directory_ = std::make_unique<TemporaryDirectory>(); }

    void randomRecordsRoundTrip() {
        std::mt19937 rng(1);
        for (int trial = 0; trial < 60; ++trial) {
            Annotation annotation{ImageStatus::inProgress, makeRandomLayers(rng), {{1, 2, 3, 4}}};
            annotation.layers.source = {"labelme", "{\n}"};
            getProject().writeAnnotation("a.png", annotation, classes_);
            const Annotation actual = getProject().readAnnotation("a.png");
            QCOMPARE(actual, annotation);
            QCOMPARE(actual.layers.objects.nextId(), annotation.layers.objects.nextId());
            QCOMPARE(readStoredLabelMaps(getProject(), "a.png"), flattenLayers(annotation.layers));
        }
    }

    void attributeDeclarationsRoundTrip() {
        ProjectSettings settings = makeRandomLabelsSettings();
        settings.allowsOverlap = true;
        settings.attributes[1] = {{"pose", AttributeType::choice, {"left", "右"}, "left"},
                                  {"seen", AttributeType::flag, {}, true}};
        settings.attributes[2] = {{"age", AttributeType::number, {}, 2.5}, {"note", AttributeType::text}};
        settings.retireClass(2, 1);
        getProject().writeSettings(settings);
        QCOMPARE(getProject().readSettings(), settings);
    }

    void pycocotoolsDecodesStoredMasks() {
        DN_NEEDS_ORACLE();
        writeSquares();
        const auto result = runOracle("read_records.py", {getLabelFile("objects.jsonl").c_str()});
        QCOMPARE(result.standardOutput.trimmed() + result.standardError, "1:225:0-15 2:225:10-25 3:225:20-35");
    }

    void changesAloneStoreEditsAndUndo() {
        std::mt19937 rng(2);
        getProject().writeSettings(makeRandomLabelsSettings());
        getProject().writeAnnotation("a.png", {ImageStatus::approved, makeRandomLayers(rng)}, classes_);
        auto [revision, base] = readRevision();
        OverwriteGuard guard(getProject());
        const Task task{.onNotice = [](const Message& notice) { QFAIL(notice.text().c_str()); }};
        for (int step = 1; step <= 120; ++step) {
            if (rng() % 3 == 0 && !revision.changes.empty()) {
                revision.changes.pop_back();
            } else {
                revision.changes.push_back(
                    std::make_shared<LabelChange>(makeRandomChange(LabelEditor(revision.buildLayers()), rng)));
            }
            revision.status = step % 2 == 0 ? ImageStatus::approved : ImageStatus::inProgress;
            const std::string oldRecords = readBytes(getLabelFile("objects.jsonl"));
            const bool isSnapshot = step % 20 == 0;
            const WriteMode mode = isSnapshot ? WriteMode::snapshot : WriteMode::changesIfPossible;
            QCOMPARE(guard.writeRevision("a.png", revision, base, classes_, mode, task), !isSnapshot);
            QCOMPARE(getProject().readAnnotation("a.png"), revision.buildAnnotation());
            QCOMPARE(exists(getLabelFile("changes.jsonl")), !isSnapshot);
            if (!isSnapshot) QCOMPARE(readBytes(getLabelFile("objects.jsonl")), oldRecords);
        }
        QCOMPARE(readStoredLabelMaps(getProject(), "a.png"), flattenLayers(revision.buildLayers()));
    }

    void migrationLeavesLabelMapsUnchanged() {
        std::mt19937 rng(3);
        for (int trial = 0; trial < 60; ++trial) {
            const Labels labels = makeRandomFlatLabels(rng);
            writeOldVersion(labels, 1 + trial % 2);
            const Annotation migrated = getProject().readAnnotation("a.png");
            for (const ObjectPtr& object : migrated.layers.objects.list()) QCOMPARE(object->id, object->index);
            getProject().writeAnnotation("a.png", migrated, classes_);
            QCOMPARE(readStoredLabelMaps(getProject(), "a.png"), labels);
            QCOMPARE(getProject().readAnnotation("a.png"), migrated);
        }
    }

    void migrationSplitsIndexWithSeveralClasses() {
        Labels labels = makeUnpaintedLabels(randomLabelsSize);
        paintLabels(labels, boxToRegion({0, 0, 9, 9}), {1, 1});
        paintLabels(labels, boxToRegion({9, 0, 12, 9}), {2, 1});
        paintLabels(labels, boxToRegion({20, 0, 30, 9}), {2, 2});
        writeOldVersion(labels, 2);
        const LabelLayers layers = getProject().readAnnotation("a.png").layers;
        QCOMPARE(flattenLayers(layers).classes, labels.classes);
        QCOMPARE(layers.objects.size(), 3U);
        QCOMPARE(layers.objects.findById(2)->region, boxToRegion({20, 0, 30, 9}));
    }

    void killDuringMigrationLosesNothing() {
        std::mt19937 rng(4);
        for (int trial = 0; trial < 30; ++trial) {
            const Labels labels = makeRandomFlatLabels(rng);
            writeOldVersion(labels, 2);
            const Annotation expected = getProject().readAnnotation("a.png");
            runUntilKilled(std::chrono::microseconds(rng() % 8000), 1000,
                           [&](std::size_t) { getProject().writeAnnotation("a.png", expected, classes_); });
            QCOMPARE(getProject().readAnnotation("a.png"), expected);
            QCOMPARE(readStoredLabelMaps(getProject(), "a.png"), labels);
        }
    }

    void killWhileSavingEditsLeavesLastOrNextRevision() {
        std::mt19937 rng(5);
        getProject().writeSettings(makeRandomLabelsSettings());
        for (int trial = 0; trial < 30; ++trial) {
            getProject().writeAnnotation("a.png", {ImageStatus::approved, makeRandomLayers(rng)}, classes_);
            const auto [first, base] = readRevision();
            std::vector revisions{first};
            for (LabelEditor editor(*first.base); revisions.size() < 40;) {
                revisions.push_back(revisions.back());
                editor.apply(*revisions.back().changes.emplace_back(
                    std::make_shared<LabelChange>(makeRandomChange(editor, rng))));
            }
            const std::size_t savedCount = runUntilKilled(
                std::chrono::microseconds(rng() % 40'000), revisions.size() - 1,
                [&, guard = std::make_shared<OverwriteGuard>(getProject())](std::size_t step) {
                    guard->writeRevision("a.png", revisions[step + 1], base, classes_,
                                         step % 3 == 2 ? WriteMode::snapshot : WriteMode::changesIfPossible, {});
                });
            const Annotation actual = getProject().readAnnotation("a.png");
            if (actual != revisions[savedCount].buildAnnotation())
                QCOMPARE(actual, revisions.at(savedCount + 1).buildAnnotation());
        }
    }

    void damagedRecordIsReportedAndPreserved_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("expectedMessage");
        QTest::newRow("syntax") << R"("id":2,)" << R"("id":2,,)" << "record on line 3";
        QTest::newRow("outside") << R"("x":10)" << R"("x":70)" << "object 2 on line 3";
        QTest::newRow("type") << R"("offset":10.0)" << R"("offset":[])" << "object 2 on line 3";
        QTest::newRow("index in use") << R"("index":2)" << R"("index":1)" << "index 1";
    }

    void damagedRecordIsReportedAndPreserved() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, expectedMessage);
        const Annotation original = writeSquares();
        replaceInFile("objects.jsonl", from.toStdString(), to.toStdString());
        const std::string damagedBytes = readBytes(getLabelFile("objects.jsonl"));
        const QString error = captureError([&] { getProject().readAnnotation("a.png"); });
        QVERIFY2(error.contains("objects.jsonl") && error.contains(expectedMessage), qPrintable(error));

        const auto [revision, base] = readRevision();
        QCOMPARE(base.report.damagedRecords.size(), 1U);
        QCOMPARE(*revision.base->objects.findById(3), *original.layers.objects.findById(3));
        QCOMPARE(*revision.base->objects.findById(1), *original.layers.objects.findById(1));
        QCOMPARE(flattenLayers(*revision.base), flattenLayers(original.layers));

        OverwriteGuard(getProject()).writeRevision("a.png", revision, base, classes_, WriteMode::changesIfPossible, {});
        QCOMPARE(readBytes(getProject().dataDirectory() / "replaced/1/labels/a.png/objects.jsonl"), damagedBytes);
        QCOMPARE(getProject().readAnnotation("a.png").layers, *revision.base);
    }

    void truncatedRecordFileKeepsEveryPixel() {
        const Annotation original = writeSquares();
        const std::string text = readBytes(getLabelFile("objects.jsonl"));
        for (std::size_t length = 0; length + 1 < text.size(); ++length) {
            writeAtomically(getLabelFile("objects.jsonl"), text.substr(0, length));
            const auto [revision, base] = readRevision();
            QCOMPARE(flattenLayers(*revision.base), flattenLayers(original.layers));
            QVERIFY(!base.report.damagedRecords.empty());
        }
    }

    void rejectsNewerRecordFile() {
        writeSquares();
        replaceInFile("objects.jsonl", R"("version":3)", R"("version":4)");
        const QString error = captureError([&] { readRevision(); });
        QVERIFY2(error.contains("objects.jsonl") && error.contains("update the program"), qPrintable(error));
    }

    void editsOfLabelMapsByOtherProgramsAreRead() {
        const Annotation original = writeSquares();
        Labels labels = readStoredLabelMaps(getProject(), "a.png");
        paintLabels(labels, boxToRegion({20, 20, 35, 35}), {2, 3});
        paintLabels(labels, boxToRegion({0, 0, 2, 15}), {0});
        paintLabels(labels, boxToRegion({50, 0, 60, 5}), {3, 9});
        writeLabelMaps(getLabelFile(""), labels, classes_);
        const LabelLayers layers = getProject().readAnnotation("a.png").layers;
        QCOMPARE(flattenLayers(layers), labels);
        QCOMPARE(*layers.objects.findById(2), *original.layers.objects.findById(2));
        QCOMPARE(layers.objects.findById(3)->attributes, (Attributes{{"offset", 20.0}}));
        QCOMPARE(layers.objects.findByIndex(9)->id, 4U);
    }
};

DN_TEST(RecordStorageTest);
#include "record_storage_test.moc"
