#include "core/project/editing/magic_wand.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"

namespace dn {
namespace {

void fillSmallHoles(Mask& mask) {
    constexpr int maxHoleArea = 9;
    const Mask padded = mask.cropped(mask.bounds().expanded(1));
    cv::Mat components;
    const int componentCount = cv::connectedComponents(asMat(padded) == 0, components, 4);
    std::vector<int> areas(componentCount);
    std::for_each(components.ptr<int>(), components.ptr<int>() + components.total(),
                  [&areas](int component) { ++areas[component]; });
    const int exteriorComponent = components.at<int>(0, 0);
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            const int component = components.at<int>(y + 1, x + 1);
            if (component != exteriorComponent && areas[component] <= maxHoleArea) mask.at(x, y) = 1;
        }
    }
}

}  // namespace

Region selectSimilarColor(const Image& image, Point seed, int tolerance, const Box& searchBox) {
    const Box box = intersect(searchBox, image.bounds());
    if (!box.contains(seed)) return {};
    Mask fillMask(box.expanded(1).size());
    const cv::Scalar range = cv::Scalar::all(tolerance);
    constexpr int connectivity = 8;
    cv::Rect extent;
    cv::floodFill(asMat(image)(asRect(box)), asMat(fillMask), {seed.x - box.x0, seed.y - box.y0}, {}, &extent, range,
                  range, connectivity | cv::FLOODFILL_FIXED_RANGE | cv::FLOODFILL_MASK_ONLY);
    const Box filledBox = Box::fromSize({extent.width, extent.height}).translated(extent.x, extent.y);
    CroppedMask croppedMask{filledBox.translated(box.x0, box.y0), fillMask.cropped(filledBox.translated(1, 1))};
    fillSmallHoles(croppedMask.mask);
    return maskToRegion(croppedMask, image.size());
}

}  // namespace dn
