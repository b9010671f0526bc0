#include "core/training/augmentation/object_pasting.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/image/objects.h"

namespace dn {
namespace {

/// Width of the surroundings that are copied with an object, so that its own edge stays intact.
constexpr float pasteMargin = 10;

}  // namespace

void pasteClass(const DecodedTile& source, int classIndex, DecodedTile& target) {
    const cv::Mat isOtherClass = asMat(source.labels.classes) != classIndex;
    cv::Mat distances;
    cv::distanceTransform(isOtherClass, distances, cv::DIST_L2, cv::DIST_MASK_5);
    const cv::Mat isMargin = (distances > 2) & (distances < pasteMargin);
    const int maxTargetId = std::ranges::max(target.labels.objects.pixels());
    if (cv::countNonZero(isMargin) == 0 || maxTargetId + std::ranges::max(source.labels.objects.pixels()) > maxObjects)
        return;

    const cv::Scalar offset = cv::Scalar::all(8);  // Bounds the gain on a black background.
    cv::Scalar gains;
    cv::divide(cv::mean(asMat(target.image), isMargin) + offset, cv::mean(asMat(source.image), isMargin) + offset,
               gains);
    cv::Mat adjustedSource;
    cv::multiply(asMat(source.image), gains, adjustedSource);
    const cv::Mat weights = cv::max(cv::min((pasteMargin - distances) / (0.75 * pasteMargin), 1), 0);
    cv::blendLinear(adjustedSource, asMat(target.image), weights, 1 - weights, asMat(target.image));

    const cv::Mat isPasted = weights > 0.5;
    asMat(source.labels.classes).copyTo(asMat(target.labels.classes), isPasted);
    cv::Mat objectIds = asMat(source.labels.objects).clone();
    cv::add(objectIds, maxTargetId, objectIds, objectIds != 0);
    objectIds.copyTo(asMat(target.labels.objects), isPasted);
}

}  // namespace dn
