#include <QDateTime>
#include <QLocale>

#include "tests/core/platform/download_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using test::MockHub;

class RetryTest : public test::DownloadFixture {
    Q_OBJECT

private slots:
    void retriesTransientStatus_data() {
        QTest::addColumn<int>("status");
        for (const int status : {408, 429, 500, 502, 503, 504, 520}) QTest::addRow("%d", status) << status;
    }

    void retriesTransientStatus() {
        QFETCH(int, status);
        const MockHub hub({.body = body_, .errors = QByteArrayList(2, QByteArray::number(status) + " Error")});
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(notices_.filter(QString("HTTP %1").arg(status)).size(), 2);
        QCOMPARE(hub.bytesSent(), body_.size());
    }

    void doesNotRetryPermanentStatus_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("expected");
        QTest::newRow("400") << 400 << "HTTP 400";
        QTest::newRow("401") << 401 << "(HTTP 401); set HF_TOKEN";
        QTest::newRow("403") << 403 << "access to lab/net is denied (HTTP 403)";
    }

    void doesNotRetryPermanentStatus() {
        QFETCH(int, status);
        QFETCH(QString, expected);
        const MockHub hub({.body = body_, .errors = {QByteArray::number(status) + " Error"}});
        const QString message = captureError();
        QVERIFY2(message.contains(expected), qPrintable(message));
        QVERIFY(is_empty(getModelsDirectory()));
    }

    void failsAfterMaxRetryCountAndPreservesPartialFile() {
        const MockHub hub({.body = body_, .errors = QByteArrayList(6, "503 Unavailable")});
        writeNewFile(getPartialPath(), body_.left(1000).toStdString());
        QVERIFY(captureError().contains("HTTP 503"));
        QCOMPARE(hub.getRequests().join().count("GET /blob "), 6);
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size() - 1000);
    }

    void resetsRetryCountAfterProgress() {
        const QByteArrayList errors(5, "503 Unavailable");
        const MockHub hub(
            {.body = body_, .maxBytesPerConnection = 200'000, .errors = errors + QByteArrayList{""} + errors});
        QVERIFY(fetchesExpectedBytes());
        QCOMPARE(hub.bytesSent(), body_.size());
    }

    void doublesDefaultDelayUpToLimit() {
        QList<qint64> delays;
        const RetryPolicy policy;
        for (int index = 0; index < policy.maxRetryCount; ++index) delays << policy.computeDelay(index).count();
        QCOMPARE(delays, (QList<qint64>{1000, 2000, 4000, 8000, 8000}));
    }

    void waitsForRequestedDelay_data() {
        QTest::addColumn<QString>("header");
        QTest::newRow("seconds") << "Retry-After: 1";
        QTest::newRow("date") << "Retry-After: DATE";
        QTest::newRow("rate limit") << R"(RateLimit: "resolvers";r=0;t=0)";
    }

    void waitsForRequestedDelay() {
        QFETCH(QString, header);
        const QDateTime retryTime = QDateTime::currentDateTimeUtc().addSecs(3);
        const bool isDate = header.contains("DATE");
        header.replace("DATE", QLocale::c().toString(retryTime, "ddd, dd MMM yyyy HH:mm:ss 'GMT'"));
        const MockHub hub({.body = body_,
                           .errors = {"429 Too Many Requests\r\n" + header.toUtf8()},
                           .rateLimitMilliseconds = isDate ? 0 : 1000});
        QVERIFY(fetchesExpectedBytes());
        if (isDate) QVERIFY(QDateTime::currentSecsSinceEpoch() >= retryTime.toSecsSinceEpoch() - 1);
    }

    void ignoresRateLimitWithRemainingRequests() {
        const MockHub hub({.body = body_, .errors = {"503 Unavailable\r\nRateLimit: \"resolvers\";r=40;t=9000"}});
        QVERIFY(fetchesExpectedBytes());
    }

    void failsWhenRetryAfterExceedsLimit() {
        const MockHub hub({.body = body_, .errors = {"429 Too Many Requests\r\nRetry-After: 7200"}});
        const QString message = captureError();
        QVERIFY2(message.contains("(HTTP 429); try again in 7200 s"), qPrintable(message));
    }

    void cancelsDuringBackoff() {
        const MockHub hub({.body = body_, .errors = {"503 Unavailable\r\nRetry-After: 600"}});
        std::stop_source stop;
        const Task task{stop.get_token(), [&](const Message& activity, auto, auto) {
                            if (activity.text().starts_with("Waiting to retry")) stop.request_stop();
                        }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetchHubFile(file_, task));
        QCOMPARE(hub.bytesSent(), 0);
    }

    void retriesDroppedConnection() {
        const MockHub hub({.sendsResponse = false});
        QVERIFY(captureError().contains("Could not download"));
        QCOMPARE(hub.getRequests().size(), 6);
    }

    void retriesAfterConfiguredStallTimeout() {
        const MockHub hub({.body = body_, .maxBytesPerConnection = 0, .stalls = true});
        setVariables("HF_HUB_DOWNLOAD_TIMEOUT=1");
        std::stop_source stop;
        const Task task{.stop = stop.get_token(), .onNotice = [&](const Message& notice) {
                            task_.reportNotice(notice);
                            stop.request_stop();
                        }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetchHubFile(file_, task));
        QVERIFY2(notices_.front().contains("last 1 seconds"), qPrintable(notices_.front()));
    }

    void doesNotRetryUnreachableServer() {
        QTcpSocket socket;  // Bound but not listening, so connections are refused.
        QVERIFY(socket.bind(QHostAddress::LocalHost));
        setVariables(QString("HF_ENDPOINT=http://127.0.0.1:%1").arg(socket.localPort()));
        QVERIFY(captureError().endsWith(getTargetPath().c_str()));
        QVERIFY(notices_.isEmpty());
    }
};

DN_TEST(RetryTest);
#include "retry_test.moc"
