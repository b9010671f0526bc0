#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests the output of `cmake --install` after relocating it to another directory.
class InstallTest : public QObject {
    Q_OBJECT

    TemporaryDirectory tempDirectory_;
    QByteArray output_;

    fs::path prefix() const { return tempDirectory_ / "moved here"; }

    bool runProcess(const fs::path& command, const QStringList& arguments) {
        QProcess process;
        process.setWorkingDirectory(tempDirectory_.path().c_str());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(command.c_str(), arguments);
        const bool hasFinished = process.waitForFinished(300'000);
        output_ = process.readAll();
        return hasFinished && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
    }

    static std::string extractManualCodeBlock(const QString& language) {
        const QRegularExpression block("```" + language + "\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
        return block.match(readText(getSourceDirectory() / "docs/library.md").c_str()).captured(1).toStdString();
    }

    bool isMostlyCat(const std::string& maskFile) const {
        const LabelMap labels = readLabelMap(tempDirectory_ / maskFile);
        const ClassId cat = getVocClasses()[findClassIndexByName(getVocClasses(), "cat").value_or(0)].id;
        return std::ranges::count(labels.pixels(), cat) > labels.size().area() / 2;
    }

private slots:
    void initTestCase() {
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        const fs::path buildDirectory = getProgramPath("deconvnet").parent_path().parent_path();
        QVERIFY2(
            runProcess("cmake", {"--install", buildDirectory.c_str(), "--prefix", (tempDirectory_ / "first").c_str()}),
            output_);
        fs::rename(tempDirectory_ / "first", prefix());
        // Renames the model, so that it can be found only in the installation and not in the source tree.
        const fs::path models = prefix() / "share/deconvnet/models";
        fs::rename(models / "deconvnet-fast.safetensors", models / "installed.safetensors");
        writeImage(tempDirectory_ / "cat.jpg", readImage(prefix() / "share/deconvnet/samples/chelsea.png"));
    }

    void cliUsesInstalledLibrariesAndModels() {
        const fs::path executable = prefix() / "bin/deconvnet";
        QVERIFY2(runProcess(executable, {"segment", "cat.jpg", "-o", "out", "--model", "installed", "--boxes", "5"}),
                 output_);
        QVERIFY(isMostlyCat("out/cat.png"));
        QVERIFY2(runProcess("ldd", {executable.c_str()}), output_);
        QVERIFY2(output_.contains("moved here/bin/../lib/deconvnet/libtorch_cpu.so"), output_);
        QVERIFY2(output_.contains("moved here/bin/../lib/deconvnet/libstdc++.so.6"), output_);
        QVERIFY2(!output_.contains("libmpi") && !output_.contains("libtorch_cuda"), output_);
    }

    void guiStarts() {
        DN_NEEDS(getProgramPath("deconvnet-gui"));
        QVERIFY2(runProcess(prefix() / "bin/deconvnet-gui", {"--version"}), output_);
        QVERIFY(fs::exists(prefix() / "share/applications/deconvnet-gui.desktop"));
        QVERIFY(fs::exists(prefix() / "share/icons/hicolor/scalable/apps/deconvnet-gui.svg"));
    }

    void manualExampleBuildsAndSegments() {
        // Includes every installed header, to check that none depends on a header that is not installed.
        std::string source = extractManualCodeBlock("cpp");
        for (const auto& entry : fs::recursive_directory_iterator(prefix() / "include")) {
            if (entry.is_regular_file()) source += "#include \"" + entry.path().string() + "\"\n";
        }
        writeAtomically(tempDirectory_ / "example/example.cpp", source);
        writeAtomically(tempDirectory_ / "example/CMakeLists.txt", extractManualCodeBlock("cmake"));
        // The distribution's compiler, whose own libstdc++ is too old for the engine on Debian 12.
        const QString compiler = fs::exists("/usr/bin/c++") ? "/usr/bin/c++" : "c++";
        QVERIFY2(runProcess("cmake", {"example", "-Bbuild", "-DCMAKE_CXX_COMPILER=" + compiler,
                                      QString("-DCMAKE_PREFIX_PATH=") + prefix().c_str()}),
                 output_);
        QVERIFY2(runProcess("cmake", {"--build", "build"}), output_);
        QVERIFY2(runProcess(tempDirectory_ / "build/example", {"installed", "cat.jpg", "mask.png"}), output_);
        QVERIFY(isMostlyCat("mask.png"));
        QVERIFY2(runProcess("ldd", {"build/example"}), output_);
        QVERIFY2(output_.contains("moved here/lib/deconvnet/libstdc++.so.6"), output_);
    }
};

DN_TEST(InstallTest);
DN_TEST_MAIN(QCoreApplication)
#include "install_test.moc"
