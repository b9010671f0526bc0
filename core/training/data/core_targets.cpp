#include "core/training/data/core_targets.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/image/objects.h"

namespace dn {

Mask computeCoreTargets(const Labels& labels, double modelPixelSize) {
    Mask targets(labels.classes.size());
    const cv::Mat objectIds = asMat(labels.objects);

    const int kernelSize = 2 * static_cast<int>(std::ceil(3 * modelPixelSize)) + 1;
    const cv::Mat kernel = cv::getStructuringElement(cv::MORPH_ELLIPSE, {kernelSize, kernelSize});
    cv::Mat maxIds;
    cv::Mat minIds = objectIds.clone().setTo(std::numeric_limits<ObjectId>::max(), objectIds == 0);
    cv::dilate(objectIds, maxIds, kernel);
    cv::erode(minIds, minIds, kernel);
    asMat(targets).setTo(contactValue, minIds < maxIds);

    for (const ObjectInfo& object : listObjects(labels)) {
        const cv::Rect objectRect = asRect(intersect(object.box.expanded(1), targets.bounds()));
        cv::Mat edgeDistances;
        cv::distanceTransform(objectIds(objectRect) == object.id, edgeDistances, cv::DIST_L2, cv::DIST_MASK_5);
        double maxDistance = 0;
        cv::minMaxLoc(edgeDistances, nullptr, &maxDistance);
        const double margin = std::min(maxDistance / 2, std::max(2 * modelPixelSize, 0.3 * maxDistance));
        asMat(targets)(objectRect).setTo(coreValue, edgeDistances > margin);
    }
    asMat(targets).setTo(ignoreId, asMat(labels.classes) == ignoreId);
    return targets;
}

}  // namespace dn
