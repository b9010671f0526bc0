#pragma once

#include <QObject>
#include <QProcessEnvironment>
#include <QRandomGenerator>

#include "core/platform/files.h"
#include "core/platform/hub/download.h"
#include "tests/core/platform/mock_hub.h"
#include "tests/support/paths.h"

namespace dn::test {

/// Gives each test a file to fetch, and isolates it from the user's HF_* variables, token, cache and proxy.
class DownloadFixture : public QObject {
    Q_OBJECT

protected:
    std::filesystem::path getModelsDirectory() const { return *directory_ / "models"; }
    std::filesystem::path getTargetPath() const { return getModelsDirectory() / "net.safetensors"; }
    std::filesystem::path getPartialPath() const { return getTargetPath().concat(".part"); }

    bool fetchesExpectedBytes() { return readBytes(fetchHubFile(file_, task_, policy_)) == body_.toStdString(); }

    QString captureError() {
        try {
            fetchHubFile(file_, task_, policy_);
        } catch (const Error& error) {
            return error.what();
        }
        return {};
    }

    /// Sets each NAME=VALUE of the space-separated `assignments`, with ROOT replaced by the temporary directory.
    void setVariables(const QString& assignments) const {
        for (QString assignment : assignments.split(' ', Qt::SkipEmptyParts)) {
            assignment.replace("ROOT", directory_->path().c_str());
            qputenv(qPrintable(assignment.section('=', 0, 0)), assignment.section('=', 1).toUtf8());
        }
    }

    QByteArray body_;
    HubFile file_;
    std::unique_ptr<TemporaryDirectory> directory_;
    QStringList notices_;
    const Task task_{.onNotice = [this](const Message& notice) { notices_ << QString::fromStdString(notice.text()); }};
    const RetryPolicy policy_{.initialDelay = std::chrono::milliseconds(1), .maxDelay = std::chrono::milliseconds(8)};

private slots:
    void init() {
        QRandomGenerator random(1);
        body_.resize(300'000);
        for (char& byte : body_) byte = static_cast<char>(random.generate());
        file_ = {"net", "lab/net", mockCommit, "model.safetensors", computeSha256(body_.toStdString()), body_.size()};
        notices_.clear();
        directory_ = std::make_unique<TemporaryDirectory>();
        create_directory(getModelsDirectory());

        for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
            // A child process of a test inherits the endpoint, which is its parent's mock.
            if (name == "HF_ENDPOINT") continue;
            if (name.startsWith("HF_") || name.startsWith("HUGGING") || name == "TRANSFORMERS_OFFLINE" ||
                name == "XDG_CACHE_HOME")
                qunsetenv(qPrintable(name));
        }
        setVariables("HOME=ROOT/home DECONVNET_MODELS=ROOT/models no_proxy=*");
    }
};

}  // namespace dn::test
