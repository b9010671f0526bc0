#include "core/datasets/dataset_source.h"

#include "core/datasets/dataset_detection.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/domain/translation.h"
#include "core/io/archive.h"
#include "core/io/image_file.h"
#include "core/io/own_output.h"
#include "core/platform/files.h"
#include "core/platform/temporary_directory.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

// Names are compared after Unicode normalization: macOS stores accents decomposed, and annotations may not.

std::string getNormalizedStem(const std::string& name) {
    return normalizeName(getFileName(hasImageExtension(name) ? stripExtension(name) : name));
}

/// Whether one path is a suffix of the other, on a directory boundary.
bool hasMatchingPathSuffix(const std::string& a, const std::string& b) {
    const std::string first = '/' + normalizeName(a);
    const std::string second = '/' + normalizeName(b);
    return first.ends_with(second) || second.ends_with(first);
}

/// Returns the indexed path that has the stem of `name` and satisfies `predicate`, or nullopt unless there is exactly
/// one.
template <class Predicate>
std::optional<std::string> findUniqueMatch(const std::multimap<std::string, std::string>& index,
                                           const std::string& name, Predicate predicate) {
    std::optional<std::string> match;
    for (auto [entry, end] = index.equal_range(getNormalizedStem(name)); entry != end; ++entry) {
        if (!predicate(entry->second)) continue;
        if (match) return std::nullopt;
        match = entry->second;
    }
    return match;
}

}  // namespace

DatasetSource::DatasetSource(const fs::path& inputPath, DatasetOpenOptions options, const Task& task)
    : inputPath_(inputPath), options_(std::move(options)), task_(task) {
    if (options_.diagnostics) diagnostics_ = options_.diagnostics;
    if (!fs::exists(inputPath)) throw Error(inputPath, i18n::tr("no such file or directory"));
    root_ = fs::absolute(inputPath).lexically_normal();
    if (!root_.has_filename()) root_ = root_.parent_path();
    if (fs::is_directory(inputPath)) return;
    if (getLowercaseExtension(inputPath) == ".zip") {
        extractArchive();
        return;
    }
    files_ = std::vector{root_.filename().string()};
    root_ = root_.parent_path();
}

void DatasetSource::extractArchive() {
    isArchive_ = true;
    root_ = *temporaryDirectories_.emplace_back(makeTemporaryDirectory()) / inputPath_.filename();
    fs::create_directory(root_);
    for (const Message& problem : unpackZip(inputPath_, root_, task_)) diagnostics_->addProblem(problem);

    // An archive may wrap its contents in one top-level directory. If that contains .deconvnet, use it as the root.
    std::vector<fs::path> children(fs::directory_iterator(root_), {});
    std::erase_if(children, [](const fs::path& child) { return child.filename() == "__MACOSX"; });
    if (children.size() == 1 && fs::is_directory(children.front() / ".deconvnet")) root_ = children.front();
}

const std::vector<std::string>& DatasetSource::files() {
    if (files_) return *files_;
    std::vector<std::string> names = listFiles(root_);
    removeOutputDirectories(root_, names);
    const std::vector<std::string> predictions = extractOutputMasks(root_, names);
    if (!predictions.empty() && arePredictionsRequested(names)) {
        names.append_range(predictions);
        std::ranges::sort(names);
        diagnostics_->addNote(i18n::tr("The labels are a model's predictions"));
    } else {
        for (const std::string& name : predictions) diagnostics_->addImageNote(describeSkippedPredictions(), name);
        hasSkippedPredictions_ = !predictions.empty();
    }
    return files_.emplace(std::move(names));
}

bool DatasetSource::arePredictionsRequested(const std::vector<std::string>& otherFiles) const {
    if (mayHoldDataset(root_, otherFiles)) return false;
    if (!options_.imageDirectory.empty() && !fs::equivalent(options_.imageDirectory, root_)) return true;
    return std::ranges::all_of(otherFiles, [](const std::string& name) {
        return !hasImageExtension(name) || std::ranges::any_of(splitText(name, "/"), isImageDirectoryName);
    });
}

Message DatasetSource::describeSkippedPredictions() {
    return i18n::tr("Predicted masks were not read as labels; `convert MASKS DESTINATION --images IMAGES` reads them");
}

std::vector<std::string> DatasetSource::findFilesWithSuffix(const std::string& lowercaseSuffix) {
    std::vector<std::string> names;
    for (const std::string& name : files()) {
        if (toLowerAscii(name).ends_with(lowercaseSuffix)) names.push_back(name);
    }
    return names;
}

const std::vector<std::string>& DatasetSource::externalImages() {
    if (!externalImages_) {
        externalImages_ =
            options_.imageDirectory.empty() ? std::vector<std::string>() : listDataFiles(options_.imageDirectory);
        std::erase_if(*externalImages_, [](const std::string& name) { return !hasImageExtension(name); });
        for (const std::string& name : *externalImages_) externalIndex_.emplace(getNormalizedStem(name), name);
    }
    return *externalImages_;
}

bool DatasetSource::canRead(const fs::path& file) const {
    return !isArchive_ || file.lexically_normal().generic_string().starts_with(root_.generic_string() + '/');
}

fs::path DatasetSource::findImage(const std::string& name, const std::vector<fs::path>& searchDirectories,
                                  const std::vector<std::string>& splits) {
    for (const fs::path& directory : searchDirectories) {
        std::error_code ignored;
        fs::path file = (directory / name).lexically_normal();
        if (canRead(file) && fs::is_regular_file(file, ignored)) return file;
    }
    if (internalIndex_.empty()) {
        for (const std::string& file : files()) internalIndex_.emplace(getNormalizedStem(file), file);
    }
    const std::string sanitizedName = sanitizeRelativePath(name);
    const auto internalMatch = findUniqueMatch(internalIndex_, sanitizedName, [&](const std::string& file) {
        const std::optional<std::string> split = findSplitInPath(file);
        return getLowercaseExtension(file) == getLowercaseExtension(sanitizedName) &&
               hasMatchingPathSuffix(stripExtension(file), stripExtension(sanitizedName)) &&
               (!split || splits.empty() || *split == splits.front());
    });
    return internalMatch ? root_ / *internalMatch
                         : findExternalImage(sanitizedName).value_or(searchDirectories.front() / sanitizedName);
}

std::optional<fs::path> DatasetSource::findExternalImage(const std::string& name) {
    if (externalImages().empty()) return std::nullopt;
    const auto toComparableName = [&](const std::string& file) {
        return hasImageExtension(name) ? file : stripExtension(file);
    };
    auto match =
        findUniqueMatch(externalIndex_, name, [&](const std::string& file) { return toComparableName(file) == name; });
    if (!match) {
        match = findUniqueMatch(externalIndex_, name, [&](const std::string& file) {
            return hasMatchingPathSuffix(toComparableName(file), name);
        });
    }
    return match ? std::optional(options_.imageDirectory / *match) : std::nullopt;
}

fs::path DatasetSource::storeEmbeddedImage(const std::string& name, std::string_view bytes) {
    if (embeddedImageCount_ == 0) temporaryDirectories_.push_back(makeTemporaryDirectory());
    fs::path file =
        *temporaryDirectories_.back() / std::to_string(embeddedImageCount_++) / getFileName(sanitizeRelativePath(name));
    writeNewFile(file, bytes);
    return file;
}

}  // namespace dn
