#include "core/project/storage/project_search.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/project/storage/project.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

bool isHiddenPath(const fs::path& path) { return path.filename().string().starts_with('.'); }

/// Unlike Project::exists, it is false for an inaccessible directory.
bool isAccessibleProject(const fs::path& directory) {
    std::error_code ignored;
    return fs::exists(Project(directory).settingsFile(), ignored);
}

bool isImageOrAnnotationFile(const fs::path& file) {
    constexpr std::array extensions{".json", ".xml", ".yaml", ".yml", ".mat"};
    return hasImageExtension(file) || std::ranges::contains(extensions, getLowercaseExtension(file));
}

}  // namespace

std::optional<fs::path> findEnclosingProject(const fs::path& directory) {
    for (fs::path ancestor = directory; ancestor.has_relative_path(); ancestor = ancestor.parent_path()) {
        if (isAccessibleProject(ancestor)) return ancestor;
        if (isHiddenPath(ancestor)) break;
    }
    return std::nullopt;
}

std::optional<fs::path> findSoleNestedProject(const fs::path& directory) {
    constexpr int maxEntryCount = 10'000;
    std::optional<fs::path> project;
    int entryCount = 0;
    std::error_code error;
    fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != end(entry); entry.increment(error)) {
        std::error_code ignored;
        if (++entryCount > maxEntryCount) return std::nullopt;
        if (isHiddenPath(entry->path())) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory(ignored)) {
            if (isImageOrAnnotationFile(entry->path())) return std::nullopt;
        } else if (isAccessibleProject(entry->path())) {
            if (project) return std::nullopt;
            project = entry->path();
            entry.disable_recursion_pending();
        } else if (entry->is_symlink(ignored)) {
            return std::nullopt;
        }
    }
    return error ? std::nullopt : project;
}

std::vector<std::string> findNestedProjects(const fs::path& directory, const std::vector<std::string>& files) {
    std::set<std::string_view> visitedDirectories;
    std::set<std::string, std::less<>> projects;
    for (const std::string_view file : files) {
        for (std::size_t end = file.find('/'); end != std::string_view::npos; end = file.find('/', end + 1)) {
            const std::string_view parent = file.substr(0, end);
            if (visitedDirectories.insert(parent).second && isAccessibleProject(directory / parent))
                projects.emplace(parent);
            if (projects.contains(parent)) break;
        }
    }
    return {projects.begin(), projects.end()};
}

void removeFilesInDirectories(std::vector<std::string>& files, const std::vector<std::string>& directories) {
    for (const std::string& directory : directories)
        std::erase_if(files, [prefix = directory + '/'](const std::string& file) { return file.starts_with(prefix); });
}

}  // namespace dn
