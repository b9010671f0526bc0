#include "core/runs/queue/run_request.h"

#include <nlohmann/json.hpp>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/platform/files.h"
#include "core/platform/stored_json.h"
#include "core/runs/run_files.h"
#include "core/runs/stored_arguments.h"

namespace dn {
namespace {

/// Whether `relative` is "..", "../.." and so on. Such a path is lexical, so that a run finds its project even if
/// the directory of runs is a symbolic link to another disk.
bool isAncestorPath(const std::filesystem::path& relative) {
    return !relative.empty() && std::ranges::all_of(relative, [](const auto& part) { return part == ".."; });
}

std::vector<std::string> listArguments(const RunRequest& request, const std::filesystem::path& runDirectory) {
    std::vector<std::string> arguments{"train", request.dataset.string(), "-o", runDirectory.string()};
    arguments.append_range(request.flags);
    return arguments;
}

/// The directory that the absolute paths of an older request were written for; otherwise ".".
std::filesystem::path readOriginalDirectory(const RunDirectory& run) {
    try {
        const std::vector<std::string> arguments = readRunStatus(run).arguments;
        return RunRequest::fromArguments(arguments) && std::filesystem::path(arguments[3]).is_absolute() ? arguments[3]
                                                                                                         : ".";
    } catch (const Error&) {
        return ".";
    }
}

}  // namespace

std::optional<RunRequest> RunRequest::fromArguments(const std::vector<std::string>& arguments) {
    if (arguments.size() < 4 || arguments[0] != "train" || arguments[2] != "-o") return {};
    return RunRequest{arguments[1], {arguments.begin() + 4, arguments.end()}};
}

std::vector<std::string> RunRequest::makeResumeArguments(const RunDirectory& run) const {
    std::vector<std::string> arguments = listArguments(*this, run.root);
    arguments.insert(arguments.end() - std::ssize(flags), "--resume");
    return arguments;
}

std::string RunRequest::getFlagValue(const std::string& flag) const {
    const auto found = std::ranges::find(flags, flag);
    return flags.end() - found >= 2 ? found[1] : "";
}

void writeRunRequest(const RunDirectory& run, const RunRequest& request) {
    const auto arguments = makeArgumentsRelative(listArguments(request, run.root), run.root);
    const RunRequest stored = RunRequest::fromArguments(arguments).value();
    const auto lexicalPath =
        std::filesystem::absolute(request.dataset).lexically_relative(std::filesystem::absolute(run.root));
    const nlohmann::json fields{
        {"version", runRequestVersion},
        {"dataset", (isAncestorPath(lexicalPath) ? lexicalPath : stored.dataset).generic_string()},
        {"flags", stored.flags}};
    writeAtomically(run.requestFile(), fields.dump(1) + '\n');
}

RunRequest readRunRequest(const RunDirectory& run) {
    if (!hasRunRequest(run)) {
        if (auto request = RunRequest::fromArguments(resolveStoredArguments(readRunStatus(run).arguments, run.root)))
            return std::move(*request);
        throw Error(run.statusFile(), i18n::tr("'arguments' is not a valid train command line"));
    }
    RunRequest stored =
        readVersionedJson(run.requestFile(), {.maxVersion = runRequestVersion}, [](const nlohmann::json& fields) {
            return RunRequest{fields.at("dataset").get<std::string>(), fields.at("flags")};
        });
    if (isAncestorPath(stored.dataset))
        stored.dataset = std::filesystem::absolute(run.root / stored.dataset).lexically_normal().parent_path();
    return RunRequest::fromArguments(
               resolveStoredArguments(listArguments(stored, readOriginalDirectory(run)), run.root))
        .value();
}

bool hasRunRequest(const RunDirectory& run) {
    std::error_code ignoredError;
    return std::filesystem::exists(run.requestFile(), ignoredError);
}

}  // namespace dn
