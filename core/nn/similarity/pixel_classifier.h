#pragma once

#include "core/domain/similarity.h"

namespace dn {

/// Implements SimilarityModel::fitPixelClassifier.
std::shared_ptr<const PixelClassifier> fitScribbleClassifier(std::span<const ExampleImage> images, const Task& task);

}  // namespace dn
