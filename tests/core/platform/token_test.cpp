#include "tests/core/platform/download_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using test::MockHub;

class TokenTest : public test::DownloadFixture {
    Q_OBJECT

private slots:
    void selectsTokenByPrecedence_data() {
        QTest::addColumn<QString>("variables");
        QTest::addColumn<QString>("expected");
        QTest::newRow("default") << "" << "hf_default";
        QTest::newRow("empty variables") << "HF_TOKEN= HF_HOME=" << "hf_default";
        QTest::newRow("XDG_CACHE_HOME") << "XDG_CACHE_HOME=ROOT/xdg" << "hf_xdg";
        QTest::newRow("HF_HOME") << "XDG_CACHE_HOME=ROOT/xdg HF_HOME=ROOT/hf" << "hf_home";
        QTest::newRow("HF_TOKEN_PATH") << "HF_HOME=ROOT/hf HF_TOKEN_PATH=ROOT/custom" << "hf_path";
        QTest::newRow("legacy variable") << "HUGGING_FACE_HUB_TOKEN=hf_legacy" << "hf_legacy";
        QTest::newRow("HF_TOKEN") << "HUGGING_FACE_HUB_TOKEN=hf_legacy HF_TOKEN=hf_variable" << "hf_variable";
        QTest::newRow("line break") << "HF_TOKEN=hf_a\r\nb" << "hf_ab";
        QTest::newRow("not disabled") << "HF_HUB_DISABLE_IMPLICIT_TOKEN=0" << "hf_default";
        QTest::newRow("disabled") << "HF_HUB_DISABLE_IMPLICIT_TOKEN=true HF_TOKEN=hf_variable" << "";
        QTest::newRow("missing file") << "HF_TOKEN_PATH=ROOT/missing" << "";
    }

    void selectsTokenByPrecedence() {
        QFETCH(QString, variables);
        QFETCH(QString, expected);
        writeNewFile(*directory_ / "home/.cache/huggingface/token", " hf_default\r\n");
        writeNewFile(*directory_ / "xdg/huggingface/token", "hf_xdg\n");
        writeNewFile(*directory_ / "hf/token", "hf_home");
        writeNewFile(*directory_ / "custom", "hf_path");
        setVariables(variables);
        const MockHub hub({.body = body_, .requiredToken = expected.toUtf8()});
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.hasReceivedCredentials(), !expected.isEmpty());
    }

    void omitsTokenAfterRedirectToOtherPort() {
        const MockHub storage({.body = body_, .maxBytesPerConnection = 200'000, .errors = {"503 Unavailable"}});
        const MockHub hub({.redirectLocation = "http://" + storage.address() + "/blob", .requiredToken = "hf_secret"});
        setVariables("HF_TOKEN=hf_secret");
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(storage.getRequests().size(), 3);
        QVERIFY(!storage.getRequests().join().contains("hf_secret"));
    }

    void omitsTokenAfterRedirectToOtherHost() {
        const MockHub hub({.body = body_, .redirectLocation = "http://localhost:PORT/blob"});
        setVariables("HF_TOKEN=hf_secret");
        QVERIFY(fetchesExpectedBytes());
        const QByteArrayList requests = hub.getRequests();
        QCOMPARE(requests.size(), 2);
        QVERIFY(requests[0].contains("hf_secret"));
        QVERIFY(!requests[1].contains("hf_secret"));
    }

    void prefersMirrorCredentials() {
        const MockHub hub({body_});
        setVariables("HF_TOKEN=hf_secret HF_ENDPOINT=http://me:password@" + hub.address());
        QVERIFY(fetchesExpectedBytes());
        QVERIFY(hub.getRequests().front().contains("Authorization: Basic"));
        QVERIFY(!hub.getRequests().join().contains("hf_secret"));
    }

    void downloadsPublicFileDespiteExpiredToken() {
        const MockHub hub({.body = body_, .rejectsTokens = true});
        setVariables("HF_TOKEN=hf_secret");
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(notices_.filter("rejected the token from HF_TOKEN").size(), 1);
    }

    void namesSourceOfRejectedTokenButNotItsValue() {
        const MockHub hub({.body = body_, .requiredToken = "hf_other"});
        writeNewFile(*directory_ / "hf/token", "hf_secret");
        setVariables("HF_HOME=ROOT/hf");
        const QString message = captureError();
        QVERIFY2(message.contains(QString("%1 (HTTP 401)").arg((*directory_ / "hf/token").c_str())),
                 qPrintable(message));
        QVERIFY(!(message + notices_.join(' ')).contains("hf_secret"));
        QCOMPARE(hub.getRequests().size(), 2);
    }
};

DN_TEST(TokenTest);
#include "token_test.moc"
