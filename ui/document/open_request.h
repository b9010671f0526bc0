#pragma once

#include <QStringList>
#include <filesystem>
#include <string>
#include <vector>

namespace dn::ui {

/// The files and directories that the user opened, resolved to one project directory and the paths to list in it.
struct OpenRequest {
    std::filesystem::path directory;
    std::vector<std::filesystem::path> paths;

    /// The project directory is the project or the dataset that contains the common parent of `inputPaths`, or else
    /// that parent. A directory that holds nothing but one project stands for it. Throws Error if a path does not
    /// exist.
    static OpenRequest fromPaths(const QStringList& inputPaths);

    /// Returns paths relative to `directory`. Slow for a large directory.
    std::vector<std::string> listFileNames() const;
};

}  // namespace dn::ui
