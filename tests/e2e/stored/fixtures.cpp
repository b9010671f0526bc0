#include "tests/e2e/stored/fixtures.h"

#include <algorithm>
#include <ranges>

#include "core/platform/files.h"

namespace dn::test {

void copyFixtures(const std::filesystem::path& source, const std::filesystem::path& destination) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
        if (entry.is_regular_file())
            writeNewFile(destination / entry.path().lexically_relative(source), readBytes(entry.path()));
    }
}

double computeAgreement(const LabelMap& actual, const LabelMap& expected) {
    if (actual.size() != expected.size()) return 0;
    const auto matches = std::views::zip_transform(std::equal_to{}, actual.pixels(), expected.pixels());
    return static_cast<double>(std::ranges::count(matches, true)) / static_cast<double>(expected.size().area());
}

}  // namespace dn::test
