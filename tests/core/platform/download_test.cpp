#include "core/platform/hub/download.h"

#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>

#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "tests/core/platform/download_fixture.h"
#include "tests/support/faults/storage_fault.h"
#include "tests/support/suite.h"

using namespace dn;
using test::MockHub;

class DownloadTest : public test::DownloadFixture {
    Q_OBJECT

    std::filesystem::path getLockPath() const { return getTargetPath().concat(".lock"); }

    static void backdateFile(const std::filesystem::path& file) {
        last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
    }

    /// Requests the file, and cancels as soon as the request waits for the lock.
    bool isBlockedByLock() const {
        std::stop_source stopSource;
        try {
            fetchHubFile(file_, {stopSource.get_token(), [&](const Message& activity, auto, auto) {
                                     if (activity.text().starts_with("Waiting")) stopSource.request_stop();
                                 }});
        } catch (const Cancelled&) {
            return true;
        }
        return false;
    }

private slots:
    void downloadsOnceWithProgress() {
        const MockHub hub({body_});
        std::vector<std::int64_t> progressValues;
        const Task task{.onProgress = [&](const Message& activity, std::int64_t bytes, auto) {
            if (activity.text().starts_with("Downloading")) progressValues.push_back(bytes);
        }};
        QCOMPARE(fetchHubFile(file_, task), getTargetPath());
        QVERIFY(std::ranges::is_sorted(progressValues));
        QCOMPARE(progressValues.back(), file_.bytes);
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size());
        QCOMPARE(std::distance(std::filesystem::directory_iterator(getModelsDirectory()), {}), 1);
    }

    void resumesDroppedConnections() {
        const MockHub hub({.body = body_, .maxBytesPerConnection = 20'000});
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size());
    }

    void resumesPartialFileAfterCancellation() {
        const MockHub hub({body_});
        std::stop_source stopSource;
        const Task task{stopSource.get_token(), [&](const Message&, std::int64_t bytes, auto) {
                            if (bytes > 0) stopSource.request_stop();
                        }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetchHubFile(file_, task));
        QVERIFY(!exists(getTargetPath()));
        const auto partialSize = static_cast<qsizetype>(file_size(getPartialPath()));
        QVERIFY(partialSize > 0);
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), 2 * body_.size() - partialSize);
    }

    void restartsWhenRangesAreUnsupported() {
        const MockHub hub({.body = body_, .supportsRanges = false});
        writeAtomically(getPartialPath(), body_.left(1000).toStdString());
        QVERIFY(fetchesExpectedBytes());
    }

    void failsOnDroppedConnectionsWithoutRangeSupport() {
        const MockHub hub({.body = body_, .maxBytesPerConnection = 70'000, .supportsRanges = false});
        QVERIFY(captureError().contains("Could not download"));
        QVERIFY(!exists(getTargetPath()));
    }

    void discardsPartialFileLargerThanRemoteFile() {
        writeAtomically(getPartialPath(), body_.left(2000).toStdString());
        const MockHub hub({body_.left(1000)});
        QVERIFY(captureError().contains("too little"));
        QCOMPARE(file_size(getPartialPath()), 1000U);
    }

    void cancelsStalledTransfer() {
        const MockHub hub({.body = body_, .maxBytesPerConnection = 1000, .stalls = true});
        std::stop_source stopSource;
        int callbackCount = 0;
        const Task task{stopSource.get_token(), [&](const Message&, std::int64_t bytes, auto) {
                            if (bytes == 1000 && ++callbackCount == 6) stopSource.request_stop();
                        }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetchHubFile(file_, task));
        QCOMPARE(file_size(getPartialPath()), 1000U);
    }

    /// A child process stalls partway through the download, and is then killed.
    void waitsForLockAndResumesAfterOwnerIsKilled() {
        constexpr const char* childDirectoryVariable = "DECONVNET_TEST_VICTIM";
        if (qEnvironmentVariableIsSet(childDirectoryVariable)) {
            qputenv("DECONVNET_MODELS", qgetenv(childDirectoryVariable));
            directory_.reset();
            fetchHubFile(file_, {});
        }
        constexpr qsizetype partialSize = 100'000;
        {
            const MockHub hub({.body = body_, .maxBytesPerConnection = partialSize, .stalls = true});
            QProcess child;
            auto environment = QProcessEnvironment::systemEnvironment();
            environment.insert(childDirectoryVariable, getModelsDirectory().c_str());
            child.setProcessEnvironment(environment);
            child.start(QCoreApplication::applicationFilePath(), {"DownloadTest", QTest::currentTestFunction()});
            QTRY_VERIFY_WITH_TIMEOUT(exists(getPartialPath()) && file_size(getPartialPath()) == partialSize, 30'000);
            backdateFile(getLockPath());
            QVERIFY(isBlockedByLock());
            child.kill();
            child.waitForFinished();
        }
        QVERIFY(!exists(getTargetPath()));
        const MockHub hub({body_});
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size() - partialSize);
    }

    /// Covers a lock left by a container that shared the directory, and an empty lock left by a killed process.
    void acquiresStaleLock() {
        const MockHub hub({body_});
        for (const char* text : {"1\ndeconvnet\nanother-computer\nanother-id\nanother-boot\n", ""}) {
            remove(getTargetPath());
            writeAtomically(getLockPath(), std::string(text));
            backdateFile(getLockPath());
            QVERIFY(!isBlockedByLock());
        }
    }

    void omitsCredentialsFromRedirectsAndErrors() {
        const MockHub blobServer({.body = body_, .maxBytesPerConnection = 200'000});
        const MockHub mirror({.redirectLocation = "http://" + blobServer.address() + "/blob"});
        qputenv("HF_ENDPOINT", "http://me:secret@" + mirror.address());
        QVERIFY(fetchesExpectedBytes());
        QVERIFY(mirror.hasReceivedCredentials() && !blobServer.hasReceivedCredentials());

        file_.name = file_.repository = "gone";
        const QString message = captureError();
        QVERIFY2(message.contains(mirror.address()) && !message.contains("secret"), qPrintable(message));
    }

    void restartsAfterCorruptPartialFile() {
        const MockHub hub({body_});
        writeAtomically(getPartialPath(), std::string("not the start of the file"));
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(notices_.filter(getPartialPath().c_str()).size(), 1);
    }

    void rejectsMismatchedContent() {
        for (const QByteArray& wrongBody : {QByteArray(body_.size(), 'x'), QByteArray(body_ + "more")}) {
            const MockHub hub({wrongBody});
            QVERIFY(captureError().contains(wrongBody.size() == body_.size() ? "wrong checksum"
                                                                             : "exceeds the expected size"));
            QVERIFY(is_empty(getModelsDirectory()));
        }
    }

    void offlineErrorIncludesUrlAndTargetPath() {
        const MockHub hub({.sendsResponse = false});
        const QString message = captureError();
        QVERIFY2(message.contains(QString("lab/net/resolve/%1/model.safetensors").arg(test::mockCommit)),
                 qPrintable(message));
        QVERIFY(message.endsWith(getTargetPath().c_str()));
        QVERIFY(is_empty(getModelsDirectory()));
    }

    void reportsMissingRemoteFile() {
        const MockHub hub({body_});
        file_.repository = "lab/gone";
        const QString message = captureError();
        QVERIFY2(
            message.contains("no model.safetensors in lab/gone at commit " + QString(test::mockCommit) + " (HTTP 404)"),
            qPrintable(message));
        QCOMPARE(hub.getRequests().size(), 1);
    }

    void reportsTruncatedLocalFile() {
        const MockHub hub({body_});
        writeAtomically(getTargetPath(), std::string("short"));
        QVERIFY(captureError().startsWith(QString(getTargetPath().c_str()) + ": has 5 bytes"));
        QCOMPARE(readBytes(getTargetPath()), "short");
    }

    void preservesFileCreatedDuringDownload() {
        const MockHub hub({body_});
        const Task task{.onProgress = [&](const Message&, auto, auto) {
            if (!exists(getTargetPath())) writeNewFile(getTargetPath(), "user data");
        }};
        QVERIFY_THROWS_EXCEPTION(Error, fetchHubFile(file_, task));
        QCOMPARE(readBytes(getTargetPath()), "user data");

        remove(getTargetPath());
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size());
    }

    void reportsStorageFailure_data() {
        QTest::addColumn<test::SystemCall>("call");
        QTest::newRow("write") << test::SystemCall::write;
        QTest::newRow("sync") << test::SystemCall::syncFile;
        QTest::newRow("close") << test::SystemCall::close;
        QTest::newRow("rename") << test::SystemCall::rename;
    }

    void reportsStorageFailure() {
        QFETCH(test::SystemCall, call);
        const MockHub hub({body_});
        {
            const test::StorageFault fault(getModelsDirectory(), [&](auto actualCall, const auto& path) {
                return actualCall == call && path.extension() != ".lock" ? EDQUOT : 0;
            });
            const QString message = captureError();
            QVERIFY2(message.startsWith(getTargetPath().c_str()) && message.contains("quota"), qPrintable(message));
        }
        QVERIFY(!exists(getTargetPath()));
        QVERIFY(fetchesExpectedBytes());
    }

    void preservesDanglingLinkAtTarget() {
        const MockHub hub({body_});
        create_symlink(*directory_ / "unmounted/net.safetensors", getTargetPath());
        QVERIFY(captureError().startsWith(getTargetPath().c_str()));
        QVERIFY(is_symlink(getTargetPath()));
        QVERIFY(hub.getRequests().isEmpty());
    }

    void doesNotWriteThroughLinkedPartialFile() {
        const MockHub hub({body_});
        writeNewFile(*directory_ / "notes.txt", "user data");
        create_symlink(*directory_ / "notes.txt", getPartialPath());
        QVERIFY(captureError().contains("symbolic link"));
        QCOMPARE(readBytes(getPartialPath()), "user data");
    }

    void pinsEveryPretrainedFileToCommit() {
        const MockHub hub({body_});
        for (const HubFile& file : getPretrainedFiles()) {
            file_ = file;
            QVERIFY(captureError().contains("404"));
            const QRegularExpression expected(QString("^GET /%1/resolve/[0-9a-f]{40}/").arg(file.repository.c_str()));
            QVERIFY(QString(hub.getRequests().back()).contains(expected));
        }
    }

    void findsBundledModelsAndPretrainedFiles() {
        QCOMPARE(getBundledModelsDirectory(), test::getSourceDirectory() / "models");
        QCOMPARE(getPretrainedFile("vgg16").repository, "timm/vgg16.tv_in1k");
        QVERIFY_THROWS_EXCEPTION(Error, getPretrainedFile("vgg17"));
    }
};

DN_TEST(DownloadTest);
DN_TEST_MAIN(QCoreApplication)
#include "download_test.moc"
