#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "app/cli/command.h"

namespace dn::cli {

/// State shared by the benchmark cases. Their inputs and results are written to `directory`, so that reference
/// implementations can run on the same data.
class BenchContext {
public:
    BenchContext(const CommandContext& context, ModelOptions options, const std::filesystem::path& sourceImageFile,
                 std::filesystem::path directory, int batchSize);

    const Task& task() const { return task_; }
    const ModelOptions& options() const { return options_; }
    const std::filesystem::path& directory() const { return directory_; }

    /// Returns the number of crops or files in a GPU case.
    int getBatchSize(int defaultSize) const { return batchSize_ > 0 ? batchSize_ : defaultSize; }

    /// The input image at 500 × 375: its JPEG file, and the decoded pixels of that file.
    std::filesystem::path imageFile() const { return directory_ / "image.jpg"; }
    const std::shared_ptr<const Image>& image() const { return image_; }

    /// Loaded on first use.
    const std::shared_ptr<const Model>& model();
    const std::shared_ptr<const PromptModel>& promptModel();

private:
    const CommandContext* context_;
    Task task_;
    ModelOptions options_;
    std::filesystem::path directory_;
    int batchSize_;
    std::shared_ptr<const Image> image_;
    std::shared_ptr<const Model> model_;
    std::shared_ptr<const PromptModel> promptModel_;
};

/// A prepared benchmark case; `run` is the timed function.
struct BenchWorkload {
    std::function<void()> run;
    std::string device = "cpu";
    std::string precision = "fp32";
};

struct BenchCase {
    const char* name;
    const char* summary;
    int repeats;
    BenchWorkload (*prepare)(BenchContext&);
    bool isOptIn = false;  ///< Runs only if named, since it is too slow on a CPU.
};

std::span<const BenchCase> listBenchCases();

}  // namespace dn::cli
