#include "core/datasets/export_entries.h"

#include <format>
#include <map>
#include <set>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"

namespace dn {
namespace {

/// Calls `rename` on every entry whose key is not unique.
template <class KeyFunction, class RenameFunction>
void renameDuplicates(std::vector<ExportEntry>& entries, KeyFunction getKey, RenameFunction rename) {
    std::map<std::string, int> keyCounts;
    for (const ExportEntry& entry : entries) ++keyCounts[getKey(entry)];
    for (ExportEntry& entry : entries) {
        if (keyCounts[getKey(entry)] > 1) rename(entry);
    }
}

/// Images that were added to an imported dataset join its training split, or its only split.
std::string chooseSplitOfAddedImages(const DatasetIndex& datasetIndex) {
    std::set<std::string> splits;
    for (const DatasetItem& item : datasetIndex.items) {
        if (item.origin) splits.insert(item.origin->split);
    }
    if (splits.contains("train")) return "train";
    return splits.size() == 1 ? *splits.begin() : "";
}

std::string getNameInSplit(const ExportEntry& entry) {
    const std::string name = stripSplitDirectory({.name = entry.item->name, .splits = entry.splits});
    return hasImageExtension(name) ? name : name + ".png";
}

ExportEntry makeExportEntry(const DatasetItem& item, const DatasetFormat& format, const std::string& fallbackSplit) {
    const ImageOrigin origin = item.origin.value_or(ImageOrigin{.split = fallbackSplit});
    const bool isSameFormat = origin.format == format.name;
    ExportEntry entry{.item = &item, .splits = item.splits};
    if (isSameFormat || entry.splits.empty()) entry.splits = parseSplitName(origin.split);
    entry.split = entry.splits.empty() ? defaultSplitName : getFileName(sanitizeRelativePath(entry.splits.front()));
    entry.splitDirectory = entry.split;
    entry.name = getNameInSplit(entry);
    if (isSameFormat && getLowercaseExtension(origin.name) == getLowercaseExtension(entry.name))
        entry.name = sanitizeRelativePath(origin.name);
    return entry;
}

}  // namespace

std::vector<ExportEntry> makeExportEntries(const DatasetIndex& datasetIndex, const DatasetFormat& format) {
    std::vector<ExportEntry> entries;
    std::set<std::string> labeledSplits;
    const std::string fallbackSplit = chooseSplitOfAddedImages(datasetIndex);
    for (const DatasetItem& item : datasetIndex.items) {
        entries.push_back(makeExportEntry(item, format, fallbackSplit));
        entries.back().index = entries.size() - 1;
        if (item.loadLabels) labeledSplits.insert(entries.back().split);
    }
    renameDuplicates(
        entries, [](const ExportEntry& entry) { return joinRelativePath(entry.split, entry.name); },
        [](ExportEntry& entry) { entry.name = getNameInSplit(entry); });
    if (format.splitsShareDirectory) {
        renameDuplicates(
            entries, [](const ExportEntry& entry) { return entry.name; },
            [](ExportEntry& entry) { entry.name = entry.splitDirectory + '_' + entry.name; });
    }
    for (ExportEntry& entry : entries) {
        if (format.splitsShareDirectory || labeledSplits.size() == 1) entry.splitDirectory.clear();
        entry.stem = stripExtension(entry.name);
    }
    const auto getStemPath = [](const ExportEntry& entry) {
        return joinRelativePath(entry.splitDirectory, entry.stem);
    };
    renameDuplicates(entries, getStemPath, [](ExportEntry& entry) { entry.stem = entry.name; });
    renameDuplicates(entries, getStemPath, [](ExportEntry& entry) {
        const std::string extension = std::filesystem::path(entry.name).extension().string();
        entry.stem = std::format("{}~{}", stripExtension(entry.name), entry.index);
        entry.name = entry.stem + extension;
    });
    return entries;
}

}  // namespace dn
