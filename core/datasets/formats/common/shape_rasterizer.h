#pragma once

#include <span>

#include "core/datasets/formats/common/rle.h"
#include "core/domain/point_f.h"

namespace dn {

// The fill rules of the shape-based formats. Each returns a normalized region, clipped to the image, and throws Error
// for an invalid shape.

/// The rule of COCO, CVAT and YOLO, where integer coordinates are pixel corners. The parts are united.
Region fillCornerPolygon(std::span<const std::vector<PointF>> parts, Size imageSize);

/// CVAT's RLE: row-major over `box`.
Region fillRowRuns(const RunLengths& runs, const Box& box, Size imageSize);

// labelme's rules, where integer coordinates are pixels, and the boundary is included.

Region fillPixelPolygon(std::span<const std::vector<PointF>> parts, Size imageSize);
Region fillPixelDisc(PointF center, double radius, Size imageSize);
Region strokePixelPath(std::span<const PointF> points, double width, Size imageSize);
Region fillPixelMask(const Raster<std::uint16_t>& mask, PointF topLeft, Size imageSize);

}  // namespace dn
