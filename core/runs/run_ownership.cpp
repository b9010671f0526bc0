#include "core/runs/run_ownership.h"

#include <QLockFile>
#include <QRegularExpression>
#include <algorithm>
#include <format>
#include <set>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/io/run_detection.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/platform/qt_path.h"
#include "core/platform/stored_json.h"
#include "core/runs/run_files.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

std::int64_t readRequestVersion(const RunDirectory& run) {
    const std::int64_t version = readFormatVersion(run.requestFile(), {});
    return version > runRequestVersion ? version : readFormatVersion(run.requestFile(), {"dataset", "flags"});
}

bool matchesFileName(const fs::path& file, const std::string& pattern) {
    const QRegularExpression expression(QRegularExpression::anchoredPattern(QString::fromStdString(pattern)));
    return expression.match(toQString(file.filename())).hasMatch();
}

std::vector<fs::path> listEntries(const fs::path& directory) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    if (error && error != std::errc::no_such_file_or_directory)
        throw Error(directory, i18n::tr("cannot be listed: {}", error.message()));
    return entries;
}

/// A launcher, a shell redirection or `tee` creates its log before the trainer starts.
bool isLauncherLog(const fs::path& file) {
    std::error_code ignored;
    if (fs::equivalent(file, "/dev/stdout", ignored) || fs::equivalent(file, "/dev/stderr", ignored)) return true;
    return matchesFileName(file, R"(.*\.(log|out|err))") &&
           (fs::file_size(file, ignored) == 0 || file.filename().string().starts_with("slurm-") ||
            qEnvironmentVariableIsSet("SLURM_JOB_ID"));
}

/// The control files, and the lock and temporary file that precede the first run.json.
bool isStartupFile(const fs::path& file) {
    std::error_code error;
    const auto size = fs::file_size(file, error);
    if (error) return error == std::errc::no_such_file_or_directory;  // Another rank has just renamed it.
    if (matchesFileName(file, R"(pause|stop|lock|lock\.rmlock|run\.json\.\w{6})") && size == 0) return true;
    if (matchesFileName(file, R"(run\.json\.\w{6})")) return readFormatVersion(file, {"validation_images"}) > 0;
    qint64 processId = 0;
    QString hostName;
    return matchesFileName(file, R"(lock|lock\.rmlock)") &&
           QLockFile(toQString(file)).getLockInfo(&processId, &hostName, nullptr) && !hostName.isEmpty();
}

/// Removes the regular files in `directory` that satisfy `shouldRemove`, and then the directory if it is empty.
/// Symbolic links are created by the user, so they are neither followed nor removed.
void removeFilesIf(const fs::path& directory, const std::function<bool(const fs::path&)>& shouldRemove) {
    std::error_code error;
    if (!fs::is_directory(fs::symlink_status(directory, error))) return;
    for (const fs::path& file : listEntries(directory)) {
        if (!fs::is_regular_file(fs::symlink_status(file, error)) || !shouldRemove(file)) continue;
        if (!fs::remove(file, error) && error) throw Error(file, error.message());
    }
    fs::remove(directory, error);  // Fails if it is not empty.
}

void removeMatchingFiles(const fs::path& directory, const std::string& pattern) {
    removeFilesIf(directory, [&](const fs::path& file) { return matchesFileName(file, pattern); });
}

bool isUnmodifiedTrainerPng(const fs::path& file) {
    const auto provenance = readProvenance(file);
    return provenance && provenance->command == "train";
}

constexpr const char* featureFilePattern = R"((piece-)?[0-9a-f]{24}-\d+m?\.safetensors)";

}  // namespace

bool isRunDirectory(const RunDirectory& run) { return readRequestVersion(run) > 0 || hasTrainerFiles(run.root); }

void requireRunDirectory(const RunDirectory& run) {
    if (!isRunDirectory(run)) throw Error(run.root, i18n::tr("the directory is not a training run"));
    for (const auto& [file, version, maxVersion] :
         {std::tuple{run.statusFile(), readRunStatusVersion(run.root), runStatusVersion},
          std::tuple{run.requestFile(), readRequestVersion(run), runRequestVersion}}) {
        try {
            requireSupportedVersion(static_cast<double>(version), maxVersion);
        } catch (const Error&) {
            rethrowWithFileName(file);
        }
    }
}

void requireTrainableDirectory(const RunDirectory& run) {
    // The entries are listed first: rank 0 may be starting a run here, and it writes run.json before other content.
    OutputPolicy("train").checkDirectory(run.root, [](const fs::path& directory) {
        const auto isIgnored = [](const fs::path& entry) { return isStartupFile(entry) || isLauncherLog(entry); };
        return std::ranges::all_of(listEntries(directory), isIgnored) || isRunDirectory({directory});
    });
    if (isRunDirectory(run)) requireRunDirectory(run);
}

void writeTrainerPng(const fs::path& file, std::string png, const std::string& inputDigest) {
    OutputPolicy("train", /*overwrite=*/true).writePng(file, std::move(png), inputDigest);
}

void removeFeatureCache(const RunDirectory& run) {
    try {
        removeMatchingFiles(run.featuresDirectory(), featureFilePattern);
    } catch (const Error&) {
        return;
    }
}

void removePreviewPredictions(const RunDirectory& run, std::size_t index) {
    removeMatchingFiles(run.previewsDirectory(), std::format(R"({}-\d+\.png)", index));
}

void removeTrainerFiles(const RunDirectory& run) {
    std::set<std::string> stageNames;
    for (const MetricRow& row : MetricsReader(run).readNewRows().rows) stageNames.insert(row.stage);
    for (const std::string& name : stageNames) {
        const auto file = fs::path(name + ".safetensors").filename();
        removeMatchingFiles(run.stagesDirectory(), QRegularExpression::escape(toQString(file)).toStdString());
    }
    removeMatchingFiles(run.featuresDirectory(), featureFilePattern);
    removeMatchingFiles(run.proposalsDirectory(), R"([0-9a-f]{24}\.v\d+\.json)");
    removeMatchingFiles(run.previewsDirectory(), R"(\d+\.jpg|\d+-(truth|\d+)\.png)");
    for (const fs::path& directory : {run.examplesDirectory(), run.pseudoLabelsDirectory() / "masks",
                                      run.pseudoLabelsDirectory() / "objects", run.pseudoLabelsDirectory()})
        removeFilesIf(directory, isUnmodifiedTrainerPng);
    // run.json is last, so that an interrupted deletion can be repeated.
    for (const fs::path& file : {run.bestModelFile(), run.validatedModelFile(), run.checkpointFile(), run.metricsFile(),
                                 run.pauseRequestFile(), run.stopRequestFile(), run.lockFile(), run.statusFile()}) {
        std::error_code error;
        if (!fs::remove(file, error) && error) throw Error(file, error.message());
    }
}

}  // namespace dn
