#include "core/image/resample.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"

namespace dn {
namespace {

template <class T>
Raster<T> resizeRasterRegion(const Raster<T>& source, const Box& box, Size size) {
    Raster<T> result(size);
    const bool isDownscaling = size.width <= box.width() && size.height <= box.height();
    cv::resize(asMat(source)(asRect(box)), asMat(result), {size.width, size.height}, 0, 0,
               isDownscaling ? cv::INTER_AREA : cv::INTER_LINEAR);
    return result;
}

}  // namespace

Image resampleImage(const Image& image, const Box& box, Size size) {
    if (intersect(box, image.bounds()) == box) return resizeRasterRegion(image, box, size);

    // Padding a very large box at full resolution is expensive, so downscale by an integer factor first.
    const int factor = std::min(box.width() / size.width, box.height() / size.height) / 4;
    const Box clipped = intersect(box, image.bounds());
    if (factor < 2 || clipped.empty()) return resizeRasterRegion(image.cropped(box), Box::fromSize(box.size()), size);
    const auto downscale = [factor](int length) { return (length + factor / 2) / factor; };
    Image padded({downscale(box.width()), downscale(box.height())});
    padded.paste(
        resizeRasterRegion(image, clipped,
                           {std::max(1, downscale(clipped.width())), std::max(1, downscale(clipped.height()))}),
        {downscale(clipped.x0 - box.x0), downscale(clipped.y0 - box.y0)});
    return resizeRasterRegion(padded, padded.bounds(), size);
}

FloatMap resampleValues(const FloatMap& map, const Box& box, Size size) { return resizeRasterRegion(map, box, size); }

}  // namespace dn
