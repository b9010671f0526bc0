#include "core/datasets/formats/common/splits.h"

#include <map>
#include <set>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/domain/join.h"
#include "core/platform/text.h"

namespace dn {

std::optional<std::string> canonicalizeSplitName(const std::string& word) {
    static const std::map<std::string, std::string> canonicalNames{
        {"train", "train"},    {"training", "train"}, {"val", "val"},      {"valid", "val"},
        {"validation", "val"}, {"test", "test"},      {"testing", "test"}, {"trainval", "trainval"}};
    constexpr std::size_t yearDigits = 4;
    const std::size_t prefixLength = word.find_last_not_of("0123456789") + 1;
    const auto found = canonicalNames.find(
        toLowerAscii(word.size() - prefixLength == yearDigits ? word.substr(0, prefixLength) : word));
    return found == canonicalNames.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> parseSplitName(const std::string& word) {
    if (word.empty() || toLowerAscii(word) == defaultSplitName) return {};
    return {canonicalizeSplitName(word).value_or(word)};
}

std::optional<std::string> findSplitInPath(const std::string& name) {
    const std::vector<std::string> parts = splitText(name, "/");
    for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
        if (auto split = canonicalizeSplitName(parts[index])) return split;
    }
    return std::nullopt;
}

void assignSplitsFromPaths(std::vector<DatasetItem>& items) {
    std::set<std::string> pathSplits;
    for (const DatasetItem& item : items) pathSplits.insert(findSplitInPath(item.name).value_or(""));
    const bool hasTrainAndEvaluation =
        pathSplits.contains("train") && (pathSplits.contains("val") || pathSplits.contains("test"));
    if (pathSplits.contains("") && !hasTrainAndEvaluation) return;
    for (DatasetItem& item : items) {
        if (item.splits.empty()) item.splits = parseSplitName(findSplitInPath(item.name).value_or(""));
    }
}

std::string stripSplitDirectory(const DatasetItem& item) {
    std::vector<std::string> parts = splitText(sanitizeRelativePath(item.name), "/");
    const auto splitPart = std::find_if(parts.begin(), parts.end() - 1,
                                        [&](const std::string& part) { return parseSplitName(part) == item.splits; });
    if (!item.splits.empty() && splitPart != parts.end() - 1) parts.erase(splitPart);
    return join(parts, "/");
}

}  // namespace dn
