#include "app/cli/shared/output_files.h"

#include "app/cli/command.h"
#include "core/platform/temporary_directory.h"

namespace dn::cli {

void createWritableDirectory(const std::filesystem::path& directory) {
    std::error_code error;
    std::filesystem::create_directories(directory, error);
    if (error) throw Error(directory, "the directory cannot be created: " + error.message());
    makeTemporaryDirectory(directory);
}

void checkOutputFiles(const OutputPolicy& policy, std::span<const std::filesystem::path> files) {
    try {
        policy.checkFiles(files);
    } catch (const Error& error) {
        throw UsageError(error.message());
    }
}

}  // namespace dn::cli
