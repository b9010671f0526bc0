#include "ui/document/open_request.h"

#include <QCoreApplication>
#include <QFileInfo>

#include "core/datasets/dataset_detection.h"
#include "core/io/own_output.h"
#include "core/platform/qt_path.h"
#include "core/project/storage/project.h"
#include "core/project/storage/project_search.h"

namespace dn::ui {

OpenRequest OpenRequest::fromPaths(const QStringList& inputPaths) {
    OpenRequest request;
    for (const QString& inputPath : inputPaths) {
        const QFileInfo info(inputPath);
        if (!info.exists()) {
            throw Error(toPath(inputPath),
                        QCoreApplication::translate("OpenRequest", "no such file or directory").toStdString());
        }
        const auto containingDirectory =
            toPath(info.isDir() ? info.canonicalFilePath() : QFileInfo(info.path()).canonicalFilePath());
        request.paths.push_back(info.isDir() ? containingDirectory : containingDirectory / toPath(info.fileName()));
        if (request.directory.empty()) request.directory = containingDirectory;
        while (*containingDirectory.lexically_relative(request.directory).begin() == "..")
            request.directory = request.directory.parent_path();
    }
    if (request.paths.empty() || Project::exists(request.directory)) return request;
    if (request.paths == std::vector{request.directory}) {
        if (const auto nested = findSoleNestedProject(request.directory)) return {*nested, {*nested}};
    }
    request.directory = findOwningProject(request.directory)
                            .or_else([&] { return findDatasetRoot(request.directory); })
                            .value_or(request.directory);
    return request;
}

std::vector<std::string> OpenRequest::listFileNames() const {
    std::vector<std::string> names;
    for (const std::filesystem::path& path : paths) {
        const std::string name = path.lexically_relative(directory).generic_string();
        if (!std::filesystem::is_directory(path)) {
            names.push_back(name);
            continue;
        }
        const std::string prefix = path == directory ? "" : name + '/';
        for (const std::string& file : listDataFiles(path, OutputSearch::sampled)) names.push_back(prefix + file);
    }
    return names;
}

}  // namespace dn::ui
