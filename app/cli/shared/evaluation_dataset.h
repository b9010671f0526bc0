#pragma once

#include <functional>

#include "app/cli/command.h"
#include "app/cli/shared/decode_flags.h"
#include "core/domain/dataset.h"
#include "core/evaluation/class_mapping.h"

namespace dn::cli {

/// The labeled images that `evaluate` and `table` score: declares the flags that select them, and iterates over them.
class EvaluationDataset {
public:
    void declareArguments(Arguments& arguments);
    void open(const CommandContext& context, const ModelInfo& model);

    /// Throws Error if `model` shares no class with the dataset. Reports the classes that either one lacks as notices.
    ClassMapping createClassMapping(const ModelInfo& model, const Task& task) const;

    /// Reports and skips invalid samples, and returns the exit status. Throws Error if no labeled pixel was scored.
    int forEachSample(const CommandContext& context,
                      const std::function<void(Image, Labels, const Task&)>& scoreSample);

    const ClassTable& classes() const { return dataset_.classes; }
    const std::string& split() const { return split_; }
    int scoredCount() const { return scoredCount_; }

    /// For example, "40 images of val".
    std::string formatSummary() const;

private:
    std::filesystem::path source_;
    std::string split_;
    int limit_ = 0;
    DecodeFlags decodeFlags_;
    Dataset dataset_;
    std::function<bool()> hasProblems_;
    int scoredCount_ = 0;
};

}  // namespace dn::cli
