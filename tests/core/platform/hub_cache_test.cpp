#include <map>

#include "tests/core/platform/download_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using test::MockHub;

class HubCacheTest : public test::DownloadFixture {
    Q_OBJECT

    /// Writes huggingface_hub's layout under `cacheDirectory`, and returns the repository's directory.
    std::filesystem::path populateCache(const std::string& cacheDirectory, const QByteArray& content) const {
        std::filesystem::path repository = *directory_ / cacheDirectory / "models--lab--net";
        writeNewFile(repository / "blobs" / file_.sha256, content.toStdString());
        create_directories(repository / "snapshots" / file_.commit);
        create_symlink("../../blobs/" + file_.sha256, repository / "snapshots" / file_.commit / file_.path);
        return repository;
    }

    static auto recordState(const std::filesystem::path& directory) {
        std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::string>> state;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(directory))
            state[entry] = {entry.last_write_time(), entry.is_regular_file() ? readBytes(entry) : ""};
        return state;
    }

private slots:
    void copiesFromCacheWithoutRequest_data() {
        QTest::addColumn<QString>("variables");
        QTest::addColumn<QString>("cacheDirectory");
        QTest::newRow("default") << "" << "home/.cache/huggingface/hub";
        QTest::newRow("XDG_CACHE_HOME") << "XDG_CACHE_HOME=ROOT/xdg" << "xdg/huggingface/hub";
        QTest::newRow("HF_HOME") << "XDG_CACHE_HOME=ROOT/xdg HF_HOME=ROOT/hf" << "hf/hub";
        QTest::newRow("legacy variable") << "HF_HOME=ROOT/hf HUGGINGFACE_HUB_CACHE=ROOT/legacy" << "legacy";
        QTest::newRow("HF_HUB_CACHE") << "HUGGINGFACE_HUB_CACHE=ROOT/legacy HF_HUB_CACHE=ROOT/cache" << "cache";
        QTest::newRow("expansion") << "HF_PART=a HF_HUB_CACHE=~/$HF_PART/${HF_PART}b/$HF_UNSET"
                                   << "home/a/ab/$HF_UNSET";
        QTest::newRow("offline") << "HF_HUB_OFFLINE=1 HF_HUB_CACHE=ROOT/cache" << "cache";
    }

    void copiesFromCacheWithoutRequest() {
        QFETCH(QString, variables);
        QFETCH(QString, cacheDirectory);
        const MockHub hub({body_});
        setVariables(variables);
        const auto cache = populateCache(cacheDirectory.toStdString(), body_).parent_path();
        const auto initialState = recordState(cache);
        writeNewFile(getPartialPath(), body_.left(1000).toStdString());

        QVERIFY(fetchesExpectedBytes());
        QVERIFY(recordState(cache) == initialState);
        remove_all(cache);
        QVERIFY(fetchesExpectedBytes());
        QVERIFY(hub.getRequests().isEmpty());
    }

    void findsSnapshotOfOtherCommitWithoutBlob() {
        const MockHub hub({body_});
        setVariables("HF_HUB_CACHE=ROOT/cache");
        const auto snapshots = *directory_ / "cache/models--lab--net/snapshots";
        writeNewFile(snapshots / "1111" / file_.path, std::string(body_.size(), 'x'));
        writeNewFile(snapshots / "2222" / file_.path, body_.toStdString());
        QVERIFY(fetchesExpectedBytes());
        QVERIFY(hub.getRequests().isEmpty());
    }

    void downloadsWhenCachedCopyIsCorrupt() {
        const MockHub hub({body_});
        setVariables("HF_HUB_CACHE=ROOT/cache");
        const auto cache = populateCache("cache", QByteArray(body_.size(), 'x')).parent_path();
        const auto initialState = recordState(cache);
        writeNewFile(getPartialPath(), body_.left(1000).toStdString());

        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size() - 1000);
        QCOMPARE(notices_.filter("models--lab--net/blobs").size(), 1);
        QVERIFY(recordState(cache) == initialState);
    }

    void sendsNoRequestOffline_data() {
        QTest::addColumn<QString>("assignment");
        for (const char* assignment :
             {"HF_HUB_OFFLINE=1", "HF_HUB_OFFLINE=True", "HF_HUB_OFFLINE=ON", "TRANSFORMERS_OFFLINE=yes"})
            QTest::newRow(assignment) << assignment;
    }

    void sendsNoRequestOffline() {
        QFETCH(QString, assignment);
        const MockHub hub({body_});
        setVariables(assignment);
        const QString message = captureError();
        QVERIFY2(message.contains("unset " + assignment.section('=', 0, 0)), qPrintable(message));
        QVERIFY(message.contains(test::mockCommit) && message.endsWith(getTargetPath().c_str()));
        QVERIFY(is_empty(getModelsDirectory()));

        writeNewFile(getTargetPath(), body_.toStdString());
        QVERIFY(fetchesExpectedBytes());
        QVERIFY(hub.getRequests().isEmpty());
    }

    void downloadsWhenOfflineVariableIsFalse() {
        const MockHub hub({body_});
        setVariables("HF_HUB_OFFLINE=0 TRANSFORMERS_OFFLINE=1");
        QVERIFY(fetchesExpectedBytes());
    }
};

DN_TEST(HubCacheTest);
#include "hub_cache_test.moc"
