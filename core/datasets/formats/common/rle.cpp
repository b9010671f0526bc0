#include "core/datasets/formats/common/rle.h"

#include "core/image/mat.h"

namespace dn {
namespace {

/// Converts the offsets of background/foreground transitions to run lengths. Two transitions at one offset cancel.
RunLengths transitionsToRuns(std::vector<std::uint32_t> transitions, std::uint32_t total) {
    std::ranges::sort(transitions);
    RunLengths runs;
    std::uint32_t last = 0;
    for (std::size_t index = 0; index < transitions.size() && transitions[index] < total; ++index) {
        if (index + 1 < transitions.size() && transitions[index] == transitions[index + 1]) {
            ++index;
            continue;
        }
        runs.push_back(transitions[index] - last);
        last = transitions[index];
    }
    runs.push_back(total - last);
    return runs;
}

}  // namespace

RunLengths encodeColumnRuns(const Region& region, Size imageSize) {
    const CroppedMask shape = regionToMask(region, computeBounds(region));
    std::vector<std::uint32_t> transitions;
    const Mask& mask = shape.mask;
    for (int y = 0; y <= mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            const bool isAboveSet = y > 0 && mask.at(x, y - 1) != 0;
            const bool isSet = y < mask.height() && mask.at(x, y) != 0;
            if (isAboveSet != isSet) transitions.push_back((shape.box.x0 + x) * imageSize.height + shape.box.y0 + y);
        }
    }
    return transitionsToRuns(std::move(transitions), imageSize.area());
}

Region decodeColumnRuns(const RunLengths& runs, Size imageSize) {
    checkRunLengthSum(runs, imageSize);
    // The rows of the transposed image are the columns of the image.
    const Region columns = rowRunsToRegion(runs, Box::fromSize({imageSize.height, imageSize.width}));
    if (columns.empty()) return {};
    const CroppedMask transposed = regionToMask(columns, computeBounds(columns));
    const Box box{transposed.box.y0, transposed.box.x0, transposed.box.y1, transposed.box.x1};
    CroppedMask shape{box, Mask(box.size())};
    cv::transpose(asMat(transposed.mask), asMat(shape.mask));
    return maskToRegion(shape, imageSize);
}

}  // namespace dn
