#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QRegularExpression>
#include <map>

#include "core/datasets/export.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/tensor_file.h"
#include "core/platform/files.h"
#include "core/platform/message_file.h"
#include "core/project/storage/project.h"
#include "core/review/sample_project.h"
#include "core/runs/queue/queue_files.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/queue/supervisor.h"
#include "core/runs/run_files.h"
#include "tests/support/capture_error.h"
#include "tests/support/flat_labels.h"
#include "tests/support/suite.h"
#include "tests/ui/common/language/language_fixture.h"
#include "ui/features/inspector/stages/model_import_dialog.h"
#include "ui/features/training/data_check.h"

namespace dn::test {
namespace {

/// Exports the data set at `source` to every format. Returns the contents of all written files, keyed by relative path.
std::map<std::filesystem::path, std::string> exportAllFormats(const std::filesystem::path& source) {
    const TemporaryDirectory tempDirectory;
    const DatasetIndex datasetIndex = openDatasetIndex(source, {}, {});
    for (const DatasetFormat& format : getDatasetFormats())
        exportDataset(datasetIndex, format, tempDirectory / format.name, {}, 1);
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(tempDirectory.path())) {
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(tempDirectory.path())] = readBytes(entry.path());
    }
    return files;
}

class MessagesTest : public QObject {
    Q_OBJECT

private slots:
    void selectsLanguageFromSystemPreferences_data() {
        QTest::addColumn<QStringList>("preferred");
        QTest::addColumn<QString>("language");
        for (const char* name : {"zh_CN", "zh_SG", "zh-Hans", "zh-Hans-HK", "zh"})
            QTest::newRow(name) << QLocale(name).uiLanguages() << "zh_CN";
        for (const char* name : {"zh_TW", "zh_HK", "ja_JP", "en_GB", "C"})
            QTest::newRow(name) << QLocale(name).uiLanguages() << "en";
        QTest::newRow("second choice") << QStringList{"de-DE", "zh-CN", "en"} << "zh_CN";
        QTest::newRow("English first") << QStringList{"en-US", "zh-CN"} << "en";
    }

    void selectsLanguageFromSystemPreferences() {
        QFETCH(const QStringList, preferred);
        QFETCH(const QString, language);
        QCOMPARE(ui::matchLanguage(preferred), language);
    }

    void translatesEngineErrors() {
        const TemporaryDirectory tempDirectory;
        writeAtomically(tempDirectory / "a.png", "");
        const auto readEmptyImage = [&] { readImage(tempDirectory / "a.png"); };
        const LanguageFixture languageFixture("zh_CN");
        QCOMPARE(captureError(readEmptyImage), toQString(tempDirectory / "a.png") + ": 是空文件");
        QCOMPARE(i18n::tr("the time limit allows reading only {} of the {} images", 3, 9).text(),
                 "受时间限制，9 张图像中只能读取 3 张");
        LanguageFixture::setLanguage("en");
        QCOMPARE(captureError(readEmptyImage), toQString(tempDirectory / "a.png") + ": is an empty file");
    }

    void fallsBackToEnglishOnInvalidPlaceholders() {
        static const char* translation = nullptr;
        i18n::installTranslator([](const char*) { return std::string(translation); });
        for (const char* invalidTranslation : {"{0} {2}", "{} {", "{}", "{:d} {}", "{0} {}"}) {
            translation = invalidTranslation;
            QCOMPARE(i18n::tr("{} and {}", std::string("a"), 2).text(), "a and 2");
        }
        i18n::installTranslator(nullptr);
    }

    void cliOutputStaysEnglishAndGuiTranslatesIt() {
        const LanguageFixture languageFixture("zh_CN");
        const TemporaryDirectory tempDirectory;
        QProcess trainer;
        trainer.setEnvironment(QProcess::systemEnvironment() << "LANGUAGE=zh_CN" << "LANG=zh_CN.UTF-8");
        trainer.start(toQString(getProgramPath("deconvnet")),
                      {"train", toQString(tempDirectory / "gone"), "-o", toQString(tempDirectory / "run"),
                       "--message-file", toQString(tempDirectory / "messages.jsonl")});
        QVERIFY(trainer.waitForFinished());
        const QByteArray output = trainer.readAllStandardError();
        const QString prefix = "deconvnet: " + toQString(tempDirectory / "gone");
        QCOMPARE(QString(output), prefix + ": no such file or directory\n");
        QCOMPARE(ui::translateOutput(output, tempDirectory / "messages.jsonl"), prefix + ": 没有此文件或目录\n");
    }

    void translatesOutput_data() {
        QTest::addColumn<Message>("message");
        QTest::addColumn<QString>("english");
        QTest::addColumn<QString>("chinese");
        const Message activity = i18n::tr("Reading the labels");
        const Message cause = i18n::tr("no NVIDIA driver is installed");
        Diagnostics diagnostics;
        for (const char* name : {"a.png", "b c.png"})
            diagnostics.addImageNote(i18n::tr("Images without labels were left out"), name);

        QTest::newRow("progress") << i18n::tr("{}: {} of {}", activity, 3, 10) << "Reading the labels: 3 of 10"
                                  << "正在读取标注：3 / 10";
        QTest::newRow("format specification") << i18n::tr("{}: step {}, loss {:.3f}", "adapt", 40, 0.12501)
                                              << "adapt: step 40, loss 0.125" << "adapt：第 40 步，损失 0.125";
        QTest::newRow("reordered") << i18n::tr("the time limit allows reading only {} of the {} images", 3, 9)
                                   << "the time limit allows reading only 3 of the 9 images"
                                   << "受时间限制，9 张图像中只能读取 3 张";
        QTest::newRow("nested") << i18n::tr("device '{}' is not available: {}", "cuda", cause)
                                << "device 'cuda' is not available: no NVIDIA driver is installed"
                                << "设备“cuda”不可用：未安装 NVIDIA 驱动程序";
        QTest::newRow("image note") << diagnostics.notes().front()
                                    << "Images without labels were left out (2 images: a.png, b c.png)"
                                    << "没有标注的图像已跳过（2 张图像：a.png, b c.png）";
        QTest::newRow("name in the catalog") << i18n::tr("a class named \"{}\" already exists", "Model")
                                             << "a class named \"Model\" already exists" << "已存在类别“Model”";
        QTest::newRow("name like a placeholder")
            << i18n::tr("the recipe has no stage '{}'; available stages: {}", "{1}", "%1")
            << "the recipe has no stage '{1}'; available stages: %1"
            << "训练方案中没有阶段“{1}”，只有 %1";
        QTest::newRow("two lines") << joinMessages({activity, cause.withFile("{0}.png")}, "\n")
                                   << "Reading the labels\n{0}.png: no NVIDIA driver is installed"
                                   << "正在读取标注\n{0}.png: 未安装 NVIDIA 驱动程序";
        QTest::newRow("literal") << Message("c10: got 3 of 4 as input") << "c10: got 3 of 4 as input"
                                 << "c10: got 3 of 4 as input";
    }

    void translatesOutput() {
        QFETCH(const Message, message);
        QFETCH(const QString, english);
        QFETCH(const QString, chinese);
        const TemporaryDirectory tempDirectory;
        const auto messageFile = tempDirectory / "messages.jsonl";
        writeAtomically(messageFile, "{\"message\": \"truncat\n{\"message\": 3}\n");
        appendMessage(messageFile, message);
        // The first line has no record, so it stays English although the catalog has its text.
        const QString format = "Reading the labels\ndeconvnet: %1\nwarning: {}\n";
        const QByteArray output = format.arg(english).toUtf8();

        const LanguageFixture languageFixture("zh_CN");
        QCOMPARE(ui::translateOutput(output, messageFile), format.arg(chinese));
        LanguageFixture::setLanguage("en");
        QCOMPARE(ui::translateOutput(output, messageFile), format.arg(english));
    }

    void translatesFailureAndLogOfQueuedRun() {
        const LanguageFixture languageFixture("zh_CN");
        const TemporaryDirectory tempDirectory;
        const RunDirectory run = getNextRunDirectory(tempDirectory / "runs");
        queueNewRun({.dataset = tempDirectory / "gone", .runDirectory = run.root});
        QCOMPARE(superviseRuns(getProgramPath("deconvnet"), tempDirectory / "runs", {}), 1);

        QCOMPARE(getRunReport(run).status.message.text(), "../gone: 没有此文件或目录");
        QCOMPARE(readText(getRunLogFile(run)), "deconvnet: ../gone: no such file or directory\n");
        QCOMPARE(ui::translateOutput(readText(getRunLogFile(run)).c_str(), getRunMessageFile(run)),
                 "deconvnet: ../gone: 没有此文件或目录\n");
        const QJsonDocument status = QJsonDocument::fromJson(readText(run.statusFile()).c_str());
        QCOMPARE(status["version"].toInt(), 1);
        QCOMPARE(status["message"].toString(), "../gone: no such file or directory");
        for (const auto& file : {run.statusFile(), getRunMessageFile(run)})
            QVERIFY2(!readText(file).contains(tempDirectory.path().string()), readText(file).c_str());
    }

    void translatesFailureThatOnlySupervisorRecords() {
        const LanguageFixture languageFixture("zh_CN");
        const TemporaryDirectory tempDirectory;
        const RunDirectory run = getNextRunDirectory(tempDirectory / "runs");
        queueNewRun({.dataset = tempDirectory / "gone", .runDirectory = run.root});
        {
            const auto lock = lockRun(run);
            QCOMPARE(superviseRuns(getProgramPath("deconvnet"), tempDirectory / "runs", {}), 1);
        }
        const std::string english = "deconvnet: run-1: another trainer is using this run";
        const std::string chinese = "deconvnet: run-1: " + i18n::tr("another trainer is using this run").text();
        QVERIFY(chinese != english);
        QCOMPARE(readText(getFailureMessageFile(run)), english);
        QCOMPARE(getRunReport(run).status.message.text(), chinese);

        std::filesystem::remove(getRunMessageFile(run));  // As in a run of an earlier version.
        QCOMPARE(getRunReport(run).status.message.text(), english);
    }

    void translatesDataCheckError() {
        const LanguageFixture languageFixture("zh_CN");
        const TemporaryDirectory tempDirectory;
        ui::DataCheck dataCheck(getProgramPath("deconvnet"));
        QString text;
        connect(&dataCheck, &ui::DataCheck::finished, this,
                [&text](bool /*passed*/, const QString& message) { text = message; });
        dataCheck.start({.dataset = tempDirectory / "gone", .runDirectory = tempDirectory / "run"});
        QTRY_COMPARE_WITH_TIMEOUT(text, "deconvnet: " + toQString(tempDirectory / "gone") + ": 没有此文件或目录",
                                  60'000);
    }

    void translatesModelImportError() {
        const LanguageFixture languageFixture("zh_CN");
        const TemporaryDirectory tempDirectory;
        const auto file = tempDirectory / "not-a-model.safetensors";
        writeAtomically(file, "text");
        const QString chinese = captureError([&] { readTensorFile(file); });
        QVERIFY2(chinese.contains(QRegularExpression(R"(\p{Han})")), qUtf8Printable(chinese));

        QWidget window;
        auto* dialog = new ui::ModelImportDialog(getProgramPath("deconvnet"), &window);
        dialog->findChild<QLineEdit*>("modelImportFile")->setText(toQString(file));
        dialog->accept();
        QTRY_COMPARE_WITH_TIMEOUT(dialog->findChild<QLabel*>("modelImportVerdict")->text(), "deconvnet: " + chinese,
                                  60'000);
    }

    void exportsAreLanguageIndependent() {
        const TemporaryDirectory tempDirectory;
        const SampleScene scene = drawSampleScene(0);
        const Project project(tempDirectory.path());
        ProjectSettings settings;
        for (const char* name : {"berry", "leaf"}) settings.addClass(name);
        project.writeSettings(settings);
        writeImage(project.imageFile("a.jpg"), scene.image);
        project.writeAnnotation("a.jpg", {ImageStatus::approved, makeLabelLayers(scene.labels)}, settings.classes);

        const LanguageFixture languageFixture("en");
        const auto englishExports = exportAllFormats(tempDirectory.path());
        LanguageFixture::setLanguage("zh_CN");
        QVERIFY(englishExports.size() > getDatasetFormats().size());
        QVERIFY(exportAllFormats(tempDirectory.path()) == englishExports);
    }
};

DN_TEST(MessagesTest);

}  // namespace
}  // namespace dn::test

#include "messages_test.moc"
