#pragma once

#include <filesystem>
#include <opencv2/core.hpp>

#include "core/domain/raster.h"

namespace dn {

/// The input of Edge Boxes.
struct EdgeMap {
    cv::Mat1f strength;
    cv::Mat1f orientation;  ///< The gradient's angle, 0..π.
};

/// Detects thinned edges of strength 0..1 with a structured forest (Dollár and Zitnick, 2013) in OpenCV's
/// model.yml[.gz] format. The most recently used model is cached. Throws Error if `model` is not such a file.
EdgeMap detectStructuredEdges(const Image& image, const std::filesystem::path& model);

}  // namespace dn
