#include <QProcess>
#include <iostream>
#include <random>
#include <thread>

#include "core/platform/qt_path.h"
#include "tests/stress/parameters.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using namespace dn::test;

/// A child process saves revisions 1, 2, 3, ... through the workspace's saver, round-robin over three images, and
/// acknowledges each on stderr. A revision's content is a function of its number, so the state after a kill can be
/// compared exactly.
class SaveKillsTest : public QObject {
    Q_OBJECT

    static constexpr const char* directoryEnvVar = "DECONVNET_TEST_VICTIM";
    static constexpr const char* firstRevisionEnvVar = "DECONVNET_TEST_FIRST_REVISION";
    static constexpr int imageCount = 3;

    static std::string getImageName(int revision) { return std::to_string(1 + revision % imageCount) + ".png"; }

    static ProjectSettings makeSettings(int revision) {
        ProjectSettings settings;
        for (int id = 1; id <= std::min(1 + revision / 4, 250); ++id) settings.addClass(std::to_string(id));
        settings.classMapping[std::to_string(revision)] = 1;
        return settings;
    }

    /// Uses the newest class. Every seventh revision removes the labels, as undoing the first edit does.
    static Annotation makeAnnotation(int revision) {
        if (revision % 7 == 0) return {};
        Labels labels = makeUnpaintedLabels(makeFakeScene().size());
        const auto object = static_cast<ObjectId>(1 + revision % 60'000);
        labels.classes.paste(LabelMap({20, 20}, makeSettings(revision).classes.back().id),
                             {revision % 140, revision % 97});
        labels.objects.paste(ObjectMap({20, 20}, object), {revision % 140, revision % 97});
        return {revision % 2 == 0 ? ImageStatus::approved : ImageStatus::inProgress, makeLabelLayers(labels)};
    }

    static void saveUntilKilled() {
        ui::Workspace workspace;
        workspace.open(ui::OpenRequest::fromPaths({qEnvironmentVariable(directoryEnvVar)}));
        const int firstRevision = qEnvironmentVariableIntValue(firstRevisionEnvVar);
        for (int revision = firstRevision; revision < firstRevision + 10'000 && workspace.session().isWritable();
             ++revision) {
            const Annotation annotation = makeAnnotation(revision);
            workspace.session().autoSaver().save(makeSettings(revision));
            workspace.session().autoSaver().save(
                getImageName(revision),
                {{.base = std::make_shared<LabelLayers>(annotation.layers), .status = annotation.status}});
            if (!workspace.session().autoSaver().flush()) break;
            std::cerr << "saved " + std::to_string(revision) + '\n';
        }
        std::_Exit(1);
    }

    /// Kills the child `delay` after it has saved each image once, and returns its last acknowledged revision.
    static int killWhileSaving(const Project& project, int firstRevision, std::chrono::microseconds delay) {
        QProcess childProcess;
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert(directoryEnvVar, toQString(project.directory()));
        environment.insert(firstRevisionEnvVar, QString::number(firstRevision));
        childProcess.setProcessEnvironment(environment);
        childProcess.setReadChannel(QProcess::StandardError);
        childProcess.start(QCoreApplication::applicationFilePath(), {"SaveKillsTest"});
        QByteArray output;
        while (output.count("saved ") < imageCount) {
            if (!childProcess.waitForReadyRead(60'000)) throw Error("the child did not save: " + output.toStdString());
            output += childProcess.readAll();
        }
        std::this_thread::sleep_for(delay);
        childProcess.kill();
        childProcess.waitForFinished();
        if (childProcess.exitStatus() != QProcess::CrashExit) throw Error("the child ended by itself");
        return firstRevision + static_cast<int>((output + childProcess.readAll()).count("saved ")) - 1;
    }

private slots:
    void killLeavesLastAcknowledgedOrNextRevision() {
        if (qEnvironmentVariableIsSet(directoryEnvVar)) saveUntilKilled();
        MainWindowFixture fixture;
        const Project project(fixture.imageDirectory());
        std::mt19937 rng(getStressSeed());
        const int killCount = getStressParameter("KILLS", 8);
        int draftCount = 0;
        int partialCommitCount = 0;
        int settingsOnlyCount = 0;
        int nextRevision = 0;
        for (int killIndex = 0; killIndex < killCount; ++killIndex) {
            nextRevision = 1 + killWhileSaving(project, nextRevision + 1, std::chrono::microseconds(rng() % 20'000));
            QVERIFY(DirectoryLock(project.directory()).isHeld());
            for (const int revision : {nextRevision - 2, nextRevision - 1})
                QVERIFY(project.readAnnotation(getImageName(revision)) == makeAnnotation(revision));
            const Annotation actual = project.readAnnotation(getImageName(nextRevision));
            const bool labelsAreNew = actual == makeAnnotation(nextRevision);
            const bool classesAreNew = project.readSettings() == makeSettings(nextRevision);
            QVERIFY(labelsAreNew || actual == makeAnnotation(nextRevision - imageCount));
            QVERIFY(classesAreNew || (!labelsAreNew && project.readSettings() == makeSettings(nextRevision - 1)));
            QCOMPARE(project.readRecords({})[getImageName(nextRevision)].status, actual.status);

            const auto labelsDirectory = project.dataDirectory() / "labels" / getImageName(nextRevision);
            if (exists(labelsDirectory / ".draft")) {
                ++draftCount;
            } else if (exists(labelsDirectory / ".next")) {
                ++partialCommitCount;
            } else if (classesAreNew && !labelsAreNew) {
                ++settingsOnlyCount;
            }
        }
        qInfo("%d kills in %d revisions: %d left a draft, %d a commit half moved, %d new classes with the old labels",
              killCount, nextRevision, draftCount, partialCommitCount, settingsOnlyCount);
        if (killCount >= 100) QVERIFY(draftCount + partialCommitCount + settingsOnlyCount > killCount / 4);

        fixture.start();
        QVERIFY(fixture.workspace().session().isWritable());
        fixture.drawBox({10, 10, 40, 40});
        QCOMPARE(fixture.waitForSavedLabels("1.png"), fixture.document().labels());
    }
};

DN_TEST(SaveKillsTest);
#include "save_kills_test.moc"
