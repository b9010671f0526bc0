#include "core/training/data/image_groups.h"

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"

namespace dn {
namespace {

/// Unrelated images rarely exceed the first correlation, so it can chain images whose names are adjacent.
constexpr double minNeighborCorrelation = 0.25;
constexpr double minDuplicateCorrelation = 0.8;
/// Each image is compared with this many successors by name, which keeps the cost linear.
constexpr int comparisonWindow = 256;

}  // namespace

std::vector<float> computeImageSignature(const Image& thumbnail) {
    cv::Mat values;
    cv::cvtColor(asMat(thumbnail), values, cv::COLOR_RGB2GRAY);
    values.convertTo(values, CV_32F);
    cv::Mat lowPass;
    cv::GaussianBlur(values, lowPass, {}, 2);
    values -= lowPass;
    // Compress the range, so that one strong edge cannot dominate.
    const cv::Mat magnitudes = cv::abs(values);
    values = values / (magnitudes + cv::mean(magnitudes)[0] + 0.5);
    values -= cv::mean(values);
    return cv::Mat(values / std::max(cv::norm(values), 1e-3)).reshape(1, 1);
}

std::vector<std::vector<int>> groupSimilarImages(std::span<const IndexedSample> samples) {
    const auto count = static_cast<int>(samples.size());
    auto parents = std::ranges::to<std::vector>(std::views::iota(0, count));
    const auto findRoot = [&parents](int index) {
        while (parents[index] != index) index = parents[index] = parents[parents[index]];
        return index;
    };
    const auto mergeGroups = [&](int first, int second) {
        const auto [lowerRoot, higherRoot] = std::minmax({findRoot(first), findRoot(second)});
        parents[higherRoot] = lowerRoot;
    };

    std::vector<int> nameOrder = parents;
    // Sorting by length first keeps frame numbers without leading zeros in order.
    std::ranges::sort(nameOrder, {}, [&](int index) {
        const std::string_view name = samples[index].sample.name;
        return std::pair{name.size(), name};
    });
    std::map<std::uint32_t, int> indexByHash;
    for (int position = 0; position < count; ++position) {
        const int index = nameOrder[position];
        mergeGroups(index, indexByHash.try_emplace(samples[index].imageHash, index).first->second);
        const cv::Mat signature(samples[index].signature);
        for (int distance = 1; distance <= comparisonWindow && position + distance < count; ++distance) {
            const int other = nameOrder[position + distance];
            if (signature.dot(cv::Mat(samples[other].signature)) >
                (distance == 1 ? minNeighborCorrelation : minDuplicateCorrelation))
                mergeGroups(index, other);
        }
    }

    std::map<int, std::vector<int>> groups;
    for (int index = 0; index < count; ++index) groups[findRoot(index)].push_back(index);
    return std::ranges::to<std::vector>(std::views::values(groups));
}

}  // namespace dn
