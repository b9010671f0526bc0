#include "core/review/trained_model.h"

#include <format>
#include <set>

#include "core/datasets/open_dataset.h"
#include "core/platform/files.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/run_files.h"
#include "core/runs/run_score.h"

namespace dn {
namespace {

/// Smaller differences in mean IoU are noise, with few held-out images.
constexpr double maxScoreDecrease = 0.03;

bool hasSameSetup(const RunDirectory& run, const TrainOptions& options) {
    try {
        const RunRequest request = readRunRequest(run);
        const std::string recipe = request.getFlagValue("--recipe");
        std::error_code ignoredError;
        return equivalent(request.dataset, options.dataset, ignoredError) &&
               (recipe.empty() ? TrainOptions().recipe : recipe) == options.recipe &&
               request.getFlagValue("--architecture") == options.architecture;
    } catch (const Error&) {
        return false;
    }
}

std::string getValidationSplitName(const RunRequest& request) {
    for (const char* flag : {"--validation-split", "--split"}) {
        if (!request.getFlagValue(flag).empty()) return request.getFlagValue(flag);
    }
    for (const std::string& split : listSplits(request.dataset)) {
        if (split.starts_with("train")) return split;
    }
    return {};
}

}  // namespace

Dataset openValidationDataset(const RunDirectory& run, const Task& task) {
    const RunRequest request = readRunRequest(run);
    const std::vector<std::string> names = readRunStatus(run).validationImages;
    const std::set<std::string> validationNames(names.begin(), names.end());
    const std::string pages = request.getFlagValue("--pages");
    Dataset dataset = openDataset(request.dataset, getValidationSplitName(request), task,
                                  {pages.empty() ? TiffPageMode::automatic : parsePageMode(pages)});
    std::erase_if(dataset.samples, [&](const Sample& sample) { return !validationNames.contains(sample.name); });
    return dataset;
}

RunAssessment assessRun(const RunStatus& status) {
    if (hasLearnedNothing(status)) return RunAssessment::learnedNothing;
    const bool isBelowStart = status.bestMeanIou && status.startMeanIou > *status.bestMeanIou + maxScoreDecrease;
    return isBelowStart ? RunAssessment::belowStartingModel : RunAssessment::usable;
}

std::optional<RunDirectory> findContinuationRun(const std::filesystem::path& runsDirectory,
                                                const TrainOptions& options) {
    for (const RunDirectory& run : listRuns(runsDirectory)) {
        const RunReport report = getRunReport(run);
        if ((report.phase == RunPhase::finished || report.phase == RunPhase::stopped) && findContinuationModel(run) &&
            assessRun(report.status) == RunAssessment::usable && hasSameSetup(run, options))
            return run;
    }
    return std::nullopt;
}

std::string copyWeightsToProject(const Project& project, const RunDirectory& run) {
    const std::string weights = readBytes(run.bestModelFile());
    const std::string checksum = computeSha256(weights);
    const auto makePath = [&](std::size_t digitCount) {
        return project.dataDirectory() / "models" /
               std::format("{}-{}.safetensors", run.root.filename().string(), checksum.substr(0, digitCount));
    };
    // A file of the same name with other content is never replaced: the name gets more digits instead.
    std::size_t digitCount = 6;
    for (; exists(makePath(digitCount)) && readBytes(makePath(digitCount)) != weights; ++digitCount) {
        if (digitCount == checksum.size())
            throw Error(makePath(digitCount), std::make_error_code(std::errc::file_exists).message());
    }
    const std::filesystem::path file = makePath(digitCount);
    if (!exists(file)) writeAtomically(file, weights);
    return file.lexically_relative(project.directory()).generic_string();
}

}  // namespace dn
