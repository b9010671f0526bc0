#pragma once

#include <QImage>

#include "core/domain/raster.h"

namespace dn::ui {

/// Maps values in [0, `maxValue`] to the Inferno color map (black, purple, orange, pale yellow).
QImage renderHeatMap(const FloatMap& values, float maxValue);

/// Renders a heat map scaled to the 99.5th percentile of `values`, so that a few outliers do not darken the rest.
QImage renderActivationMap(const FloatMap& values);

/// Returns `image` dimmed outside `mask` and tinted inside it. `image` and `mask` must have the same size.
QImage renderMaskedImage(const Image& image, const Mask& mask, Rgb tint);

}  // namespace dn::ui
