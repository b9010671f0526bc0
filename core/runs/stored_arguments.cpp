#include "core/runs/stored_arguments.h"

#include <QByteArray>
#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "core/platform/relative_path.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t datasetIndex = 1;
constexpr std::size_t runIndex = 3;

bool isTrainCommand(const std::vector<std::string>& arguments) {
    return arguments.size() > runIndex && arguments[0] == "train" && arguments[2] == "-o";
}

/// The values of the flags that take either a name or a file.
std::vector<std::string*> listFileFlagValues(std::vector<std::string>& arguments) {
    constexpr std::array<std::string_view, 3> fileFlags{"--recipe", "--start", "--edge-model"};
    std::vector<std::string*> values;
    for (std::size_t index = runIndex + 1; index + 1 < arguments.size(); ++index) {
        if (std::ranges::contains(fileFlags, arguments[index])) values.push_back(&arguments[++index]);
    }
    return values;
}

bool isExistingPath(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

}  // namespace

std::vector<std::string> makeArgumentsRelative(std::vector<std::string> arguments, const fs::path& base) {
    if (!isTrainCommand(arguments)) return arguments;
    const auto toArgument = [&base](const std::string& path, bool needsDirectory) {
        const fs::path relative = makeRelativePath(path, base);
        const bool isAmbiguous = relative.string().starts_with('-') || (needsDirectory && !relative.has_parent_path());
        return (isAmbiguous ? "." / relative : relative).generic_string();
    };
    for (const std::size_t index : {datasetIndex, runIndex}) arguments[index] = toArgument(arguments[index], false);
    for (std::string* value : listFileFlagValues(arguments)) {
        // A directory component distinguishes a stored path from a name.
        std::error_code ignored;
        if (fs::path(*value).has_parent_path() || fs::is_regular_file(*value, ignored))
            *value = toArgument(*value, true);
    }
    return arguments;
}

std::vector<std::string> resolveStoredArguments(std::vector<std::string> arguments, const fs::path& runDirectory) {
    if (!isTrainCommand(arguments)) return arguments;
    // Older runs store absolute paths. One that no longer exists is assumed to have moved together with the run.
    const fs::path storedRun = arguments[runIndex];
    const auto resolve = [&](const fs::path& stored) {
        const fs::path relative = stored.lexically_relative(storedRun);
        const fs::path moved = resolveRelativePath(relative.empty() ? stored : relative, runDirectory);
        return stored.is_absolute() && (isExistingPath(stored) || !isExistingPath(moved)) ? stored : moved;
    };
    arguments[datasetIndex] = resolve(arguments[datasetIndex]).string();
    arguments[runIndex] = resolveRelativePath(".", runDirectory).string();
    for (std::string* value : listFileFlagValues(arguments)) {
        if (!fs::path(*value).has_parent_path()) continue;
        // Older runs also store these as typed, relative to the working directory.
        const fs::path resolved = resolve(*value);
        if (isExistingPath(resolved) || !isExistingPath(*value)) *value = resolved.string();
    }
    return arguments;
}

Message makeMessageRelative(const Message& message, const std::vector<std::string>& arguments, const fs::path& base) {
    // In descending order, so that a path is replaced before its parent directory.
    std::map<std::string, std::string, std::greater<>> replacements;
    const auto relativeArguments = makeArgumentsRelative(arguments, base);
    for (const auto& [original, relative] : std::views::zip(arguments, relativeArguments)) {
        if (original != relative) replacements[resolveRelativePath(original, ".").string()] = relative;
    }
    return message.transformValues([&replacements](const std::string& value) {
        QByteArray text = QByteArray::fromStdString(value);
        for (const auto& [absolute, relative] : replacements) text.replace(absolute.c_str(), relative.c_str());
        return text.toStdString();
    });
}

}  // namespace dn
