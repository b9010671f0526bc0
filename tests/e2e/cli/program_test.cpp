#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Runs the built executable with the default model on a real photograph.
class ProgramTest : public QObject {
    Q_OBJECT

    TemporaryDirectory tempDirectory_;
    QProcess process_;
    QString standardError_;
    Image image_;

    void startProgram(const QStringList& arguments) {
        process_.setWorkingDirectory(toQString(tempDirectory_.path()));
        process_.start(toQString(getProgramPath("deconvnet")), arguments);
    }

    int waitForExit() {
        const bool exitedNormally = process_.waitForFinished(120'000) && process_.exitStatus() == QProcess::NormalExit;
        standardError_ = process_.readAllStandardError();
        return exitedNormally ? process_.exitCode() : -1;
    }

    int runProgram(const QStringList& arguments) {
        startProgram(arguments);
        return waitForExit();
    }

private slots:
    void initTestCase() {
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        image_ = readImage(getSamplesDirectory() / "chelsea.png");
        writeImage(tempDirectory_ / "data/images/cat.png", image_);
    }

    void segmentFindsCatAndMatchesEvaluate() {
        writeAtomically(tempDirectory_ / "notes.jpg", "not an image");
        QCOMPARE(runProgram({"segment", "notes.jpg", "data/images", "-o", "data/masks", "--boxes", "10"}), 1);
        QVERIFY2(standardError_.startsWith("deconvnet: notes.jpg: ") && standardError_.count('\n') == 1,
                 qPrintable(standardError_));
        const LabelMap mask = readLabelMap(tempDirectory_ / "data/masks/cat.png");
        QCOMPARE(mask.size(), image_.size());
        const ClassId cat = getVocClasses()[findClassIndexByName(getVocClasses(), "cat").value_or(0)].id;
        QVERIFY(std::ranges::count(mask.pixels(), cat) > mask.size().area() / 2);

        std::string names;
        for (const ClassInfo& info : getVocClasses()) names += info.name + '\n';
        writeAtomically(tempDirectory_ / "data/classes.txt", names);
        QCOMPARE(runProgram({"evaluate", "data", "--json", "--boxes", "10"}), 0);
        QCOMPARE(QJsonDocument::fromJson(process_.readAllStandardOutput())["mean_iou"].toDouble(), 1.0);
    }

    void reportsInvalidModelOrDevice_data() {
        const std::string weights = readBytes(readModelInfo(defaultModelName).file);
        writeAtomically(tempDirectory_ / "cut.safetensors", weights.substr(0, weights.size() / 2));
        std::string mismatchedWeights = weights;
        mismatchedWeights[mismatchedWeights.find(".weight\"") + 1] = 'h';
        writeAtomically(tempDirectory_ / "mismatched.safetensors", mismatchedWeights);
        QTest::addColumn<QString>("flag");
        QTest::newRow("cut.safetensors") << "--model";
        QTest::newRow("mismatched.safetensors") << "--model";
        QTest::newRow("absent.safetensors") << "--model";
        QTest::newRow("cuda:99") << "--device";
    }

    void reportsInvalidModelOrDevice() {
        QFETCH(const QString, flag);
        QCOMPARE(runProgram({"segment", "data/images", "-o", "refused", flag, QTest::currentDataTag()}), 1);
        QVERIFY2(standardError_.contains(QTest::currentDataTag()) && standardError_.count('\n') <= 3,
                 qPrintable(standardError_));
        QVERIFY(!fs::exists(tempDirectory_ / "refused"));
    }

    void sigtermLeavesOnlyCompleteMasks() {
        constexpr std::size_t imageCount = 200;
        fs::create_directory(tempDirectory_ / "many");
        for (std::size_t i = 0; i < imageCount; ++i) {
            fs::create_hard_link(tempDirectory_ / "data/images/cat.png",
                                 tempDirectory_ / "many" / (std::to_string(i) + ".png"));
        }
        startProgram({"segment", "many", "-o", "stopped", "--boxes", "1"});
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(tempDirectory_ / "stopped/0.png"), 60'000);
        process_.terminate();
        QCOMPARE(waitForExit(), 1);
        QCOMPARE(standardError_, "deconvnet: stopped\n");
        QVERIFY(listImages(tempDirectory_ / "stopped").size() < imageCount);
        for (const auto& file : fs::directory_iterator(tempDirectory_ / "stopped")) {
            QCOMPARE(readLabelMap(file.path()).size(), image_.size());
        }
    }
};

DN_TEST(ProgramTest);
#include "program_test.moc"
