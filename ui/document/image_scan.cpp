#include "ui/document/image_scan.h"

#include "core/datasets/dataset_detection.h"
#include "core/io/image_file.h"
#include "core/io/intensity.h"
#include "core/io/own_output.h"
#include "core/io/pages.h"
#include "core/project/storage/project_search.h"

namespace dn::ui {
namespace {

/// Removes the files of nested projects and returns those projects, except any whose images `project` has labeled.
std::vector<std::string> removeNestedProjects(const Project& project, std::vector<std::string>& files) {
    std::vector<std::string> nested = findNestedProjects(project.directory(), files);
    std::erase_if(nested, [&](const std::string& name) { return mayExist(project.labelsDirectory() / name); });
    removeFilesInDirectories(files, nested);
    return nested;
}

/// Opens the directory's dataset, and returns its masks. A project that was labeled without it stays independent.
std::set<std::string> openDataset(ImageScan& scan, const Project& project, const ProjectSettings& settings,
                                  const std::vector<std::string>* allFiles, const Task& task) {
    const std::filesystem::path& directory = project.directory();
    const bool isLinked = settings.datasetClasses.has_value();
    if (!isLinked && (mayExist(project.labelsDirectory()) || (allFiles == nullptr && !hasDatasetMarkers(directory))))
        return {};
    const std::vector<std::string> listedFiles =
        allFiles != nullptr ? std::vector<std::string>() : listDataFiles(directory, OutputSearch::sampled);
    const std::vector<std::string>& files = allFiles != nullptr ? *allFiles : listedFiles;
    if (!isLinked && !mayHoldDataset(directory, files)) return {};
    try {
        const DirectoryDataset& dataset = scan.dataset.emplace(DirectoryDataset::open(project, settings, {}, task));
        std::set<std::string> masks = listMaskFiles(files);
        std::erase_if(masks, [&](const std::string& name) { return dataset.labels->readers.contains(name); });
        return masks;
    } catch (const Error& error) {
        scan.datasetError = QString::fromUtf8(error.what());
        return {};
    }
}

void listImageFiles(ImageScan& scan, const OpenRequest& request, const ProjectSettings& settings, const Task& task) {
    const Project project(request.directory);
    std::vector<std::string> files = request.listFileNames();
    scan.nestedProjects = removeNestedProjects(project, files);
    const bool hasAllFiles = std::ranges::contains(request.paths, request.directory);
    const std::set<std::string> masks = openDataset(scan, project, settings, hasAllFiles ? &files : nullptr, task);
    std::set<std::string> requestedNames;
    for (const std::filesystem::path& path : request.paths)
        requestedNames.insert(path.lexically_relative(request.directory).generic_string());
    std::erase_if(files, [&](const std::string& name) {
        return (!hasImageExtension(name) || masks.contains(name)) && !requestedNames.contains(name);
    });
    scan.imageFiles = std::move(files);
}

}  // namespace

ImageScan ImageScan::scan(const OpenRequest& request, const ProjectSettings& settings,
                          const std::string& initialImageName, const Task& task) {
    constexpr std::size_t sampleCount = 64;
    constexpr std::size_t maxFilesToOpen = 2000;
    ImageScan scan;
    listImageFiles(scan, request, settings, task);
    const std::vector<std::string>& files = scan.imageFiles;
    const TiffPageMode pageMode = settings.decodeOptions.pageMode;
    const bool deferPageCount =
        files.size() > maxFilesToOpen && (initialImageName.empty() || std::ranges::contains(files, initialImageName)) &&
        listImagesInFiles(request.directory, sampleEvenly(files, sampleCount), pageMode, task).size() == sampleCount;
    scan.index =
        ImageIndex::fromNames(deferPageCount ? files : listImagesInFiles(request.directory, files, pageMode, task));
    scan.hasAllPages = !deferPageCount;
    if (!settings.decodeOptions.intensity.empty()) return scan;
    std::vector<std::filesystem::path> samplePaths;
    for (const std::string& name : sampleEvenly(scan.index.names, sampleCount))
        samplePaths.push_back(request.directory / name);
    scan.measuredIntensity = measureIntensity(samplePaths, pageMode, task);
    return scan;
}

}  // namespace dn::ui
