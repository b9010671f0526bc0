#pragma once

#include <QByteArray>
#include <QElapsedTimer>
#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>
#include <atomic>
#include <future>
#include <memory>
#include <mutex>

namespace dn::test {

constexpr const char* mockCommit = "0123456789abcdef0123456789abcdef01234567";

/// Serves one file on the loopback address like the Hugging Face hub: a redirect, then the body, with range support.
class MockHub {
public:
    struct Options {
        QByteArray body;
        qsizetype maxBytesPerConnection =
            -1;  ///< The connection is dropped after this many body bytes; -1 for no limit.
        bool supportsRanges = true;
        bool sendsResponse = true;
        /// Keeps the connection open and idle after `maxBytesPerConnection` bytes.
        bool stalls = false;
        QByteArray redirectLocation = "/blob";  ///< The Location header; PORT is replaced by this server's port.
        /// Replace the first responses for the bytes: a status line and optional headers. An empty entry replaces none.
        QByteArrayList errors;
        int rateLimitMilliseconds = 0;  ///< For this long after the first of `errors`, further requests get 404.
        QByteArray requiredToken;       ///< Other requests get 401.
        bool rejectsTokens = false;     ///< Requests with an Authorization header get 401.
    };

    explicit MockHub(Options options) : options_(std::move(options)) {
        thread_.reset(QThread::create([this] { serveRequests(); }));
        thread_->start();
        listening_.get_future().wait();
        qputenv("HF_ENDPOINT", "http://" + address_ + '/');
    }

    ~MockHub() {
        thread_->requestInterruption();
        thread_->wait();
    }

    qsizetype bytesSent() const { return bytesSent_; }
    const QByteArray& address() const { return address_; }
    bool hasReceivedCredentials() const { return getRequests().join().contains("Authorization:"); }

    /// The request line and headers of each request so far.
    QByteArrayList getRequests() const {
        const std::scoped_lock lock(mutex_);
        return requests_;
    }

private:
    void serveRequests() {
        QTcpServer server;
        server.listen(QHostAddress::LocalHost);
        address_ = "127.0.0.1:" + QByteArray::number(server.serverPort());
        listening_.set_value();
        while (!QThread::currentThread()->isInterruptionRequested()) {
            if (!server.waitForNewConnection(10)) continue;
            const std::unique_ptr<QTcpSocket> socket(server.nextPendingConnection());
            QByteArray request;
            while (!request.endsWith("\r\n\r\n") && socket->waitForReadyRead()) request += socket->readAll();
            {
                const std::scoped_lock lock(mutex_);
                requests_ << request;
            }
            if (options_.sendsResponse) socket->write(buildResponse(request));
            while (socket->bytesToWrite() > 0 && socket->waitForBytesWritten()) continue;
            if (options_.stalls && request.startsWith("GET /blob ")) socket->waitForDisconnected();
        }
    }

    QByteArray buildResponse(const QByteArray& request) {
        const auto buildHeader = [](const QByteArray& status, qsizetype length) -> QByteArray {
            return "HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " + QByteArray::number(length) +
                   "\r\n\r\n";
        };
        if ((options_.rejectsTokens && request.contains("Authorization:")) ||
            (!options_.requiredToken.isEmpty() &&
             !request.contains("\r\nAuthorization: Bearer " + options_.requiredToken + "\r\n"))) {
            // Echoes the request, to test that no message quotes a response.
            return buildHeader("401 " + request.simplified() + "\r\nWWW-Authenticate: Bearer", request.size()) +
                   request;
        }
        if (request.startsWith("GET /lab/net/resolve/" + QByteArray(mockCommit) + "/model.safetensors ")) {
            const QByteArray redirectBody = "Found. Redirecting";
            return buildHeader("302 Found\r\nLocation: " +
                                   QByteArray(options_.redirectLocation).replace("PORT", address_.split(':').back()),
                               redirectBody.size()) +
                   redirectBody;
        }
        if (!request.startsWith("GET /blob ")) return buildHeader("404 Not Found", 0);
        if (rateLimitTimer_.isValid() && rateLimitTimer_.elapsed() < options_.rateLimitMilliseconds)
            return buildHeader("404 Not Found", 0);
        if (const QByteArray error = options_.errors.isEmpty() ? "" : options_.errors.takeFirst(); !error.isEmpty()) {
            if (!rateLimitTimer_.isValid()) rateLimitTimer_.start();
            const QByteArray page = "<html>Error</html>";
            return buildHeader(error, page.size()) + page;
        }

        const QByteArray rangePrefix = "Range: bytes=";
        const qsizetype totalSize = options_.body.size();
        qsizetype offset = 0;
        QByteArray status = "200 OK";
        if (options_.supportsRanges && request.contains(rangePrefix)) {
            offset = request.mid(request.indexOf(rangePrefix) + rangePrefix.size()).split('-').front().toLongLong();
            if (offset >= totalSize) return buildHeader("416 Range Not Satisfiable", 0);
            status = QString("206 Partial\r\nContent-Range: bytes %1-%2/%3")
                         .arg(offset)
                         .arg(totalSize - 1)
                         .arg(totalSize)
                         .toUtf8();
        }
        const QByteArray chunk = options_.body.mid(offset, options_.maxBytesPerConnection);
        bytesSent_ += chunk.size();
        return buildHeader(status, totalSize - offset) + chunk;
    }

    Options options_;
    std::promise<void> listening_;
    QByteArray address_;
    std::atomic<qsizetype> bytesSent_ = 0;
    QElapsedTimer rateLimitTimer_;
    mutable std::mutex mutex_;
    QByteArrayList requests_;
    std::unique_ptr<QThread> thread_;
};

}  // namespace dn::test
