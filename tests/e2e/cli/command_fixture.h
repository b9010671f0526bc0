#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <QObject>
#include <sstream>

#include "app/cli/command.h"
#include "core/inference/encoded_image.h"
#include "core/io/image_file.h"
#include "core/nn/similarity/load_similarity_model.h"
#include "tests/support/fake_model.h"
#include "tests/support/paths.h"

namespace dn::test {

/// Runs commands in-process with the fake model. Each test gets its own temporary working directory.
class CommandFixture : public QObject {
    Q_OBJECT

protected:
    int runCommand(std::vector<std::string> arguments, int barColumns = 0) {
        std::ostringstream out;
        std::ostringstream err;
        cli::Console console(out, err, barColumns);
        const cli::CommandContext context{console,
                                          console.createTask(stopSource_.get_token()),
                                          [this](const ModelOptions&, const Task&) { return model_; },
                                          [](int) {},
                                          [this](const auto&...) {
                                              if (promptModelError_) throw ModelUnavailable(*promptModelError_);
                                              return createPromptModel(model_);
                                          },
                                          [](const ModelOptions& options, const Task& task) {
                                              return createSimilarityModel(options, nullptr, task);
                                          }};
        const int status = cli::runCommandLine(std::move(arguments), context);
        standardOutput_ = QString::fromStdString(out.str());
        standardError_ = QString::fromStdString(err.str());
        return status;
    }

    QJsonValue parseJsonOutput() const { return QJsonDocument::fromJson(standardOutput_.toUtf8()).object(); }

    static void writeScenes(const std::vector<std::filesystem::path>& files) {
        for (const std::filesystem::path& file : files) writeImage(file, makeFakeScene());
    }

    std::unique_ptr<TemporaryDirectory> tempDirectory_;
    std::filesystem::path originalDirectory_ = std::filesystem::current_path();
    std::shared_ptr<FakeModel> model_;
    std::optional<std::string> promptModelError_;  ///< If set, the default prompt model is unavailable.
    std::stop_source stopSource_;
    QString standardOutput_;
    QString standardError_;

private slots:
    void init() {
        tempDirectory_ = std::make_unique<TemporaryDirectory>();
        std::filesystem::current_path(tempDirectory_->path());
        model_ = std::make_shared<FakeModel>();
        promptModelError_.reset();
        stopSource_ = {};
    }

    void cleanup() { std::filesystem::current_path(originalDirectory_); }
};

}  // namespace dn::test
