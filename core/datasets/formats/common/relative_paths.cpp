#include "core/datasets/formats/common/relative_paths.h"

#include <algorithm>

#include "core/domain/join.h"
#include "core/platform/text.h"

namespace dn {

std::string toForwardSlashes(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return name;
}

std::string stripExtension(const std::string& name) {
    const std::size_t last = name.find_last_of("./");
    return last != std::string::npos && name[last] == '.' ? name.substr(0, last) : name;
}

std::string getFileName(const std::string& name) { return name.substr(name.rfind('/') + 1); }

std::string joinRelativePath(const std::string& directory, const std::string& name) {
    return directory.empty() ? name : directory + '/' + name;
}

bool isOutsideRoot(const std::string& name) {
    std::vector<std::string> parts = splitText(name, "/\\");
    std::erase(parts, ".");
    return name.starts_with('/') || name.starts_with('\\') || (!parts.empty() && parts.front().ends_with(':')) ||
           std::ranges::contains(parts, "..");
}

std::string sanitizeRelativePath(const std::string& name) {
    std::vector<std::string> parts = splitText(name, "/\\");
    std::erase(parts, ".");
    if (parts.empty() || parts.back() == "..") return "image";
    if (isOutsideRoot(name)) parts.erase(parts.begin(), parts.end() - 1);
    for (std::string& part : parts) {
        std::ranges::replace_if(part, [](unsigned char character) { return character < ' '; }, '_');
        if (part.starts_with('.') || part.starts_with(' ')) part[0] = '_';
    }
    return join(parts, "/");
}

}  // namespace dn
