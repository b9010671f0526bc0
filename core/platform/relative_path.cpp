#include "core/platform/relative_path.h"

#include "core/platform/output_policy.h"

namespace dn {
namespace {

std::filesystem::path normalizePath(const std::filesystem::path& path) {
    const auto normal = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

}  // namespace

std::filesystem::path makeRelativePath(const std::filesystem::path& path, const std::filesystem::path& base) {
    const auto target = resolvePath(path);
    auto relative = normalizePath(path).lexically_relative(normalizePath(base));
    if (resolvePath(base / relative) != target) relative = target.lexically_relative(resolvePath(base));
    return relative.empty() ? target : relative;
}

std::filesystem::path resolveRelativePath(const std::filesystem::path& path, const std::filesystem::path& base) {
    const auto lexical = normalizePath(base / path);
    const auto target = resolvePath(base / path);
    return resolvePath(lexical) == target ? lexical : target;
}

}  // namespace dn
