#pragma once

#include <random>

#include "core/project/editing/label_editor.h"

namespace dn::test {

inline constexpr Size randomLabelsSize{71, 53};

/// Declares the background and the classes 1 to 3.
ProjectSettings makeRandomLabelsSettings();

/// Returns a stroke that may cross the image's border, or be empty.
Region makeRandomStroke(std::mt19937& rng);

/// Returns a random paint stroke, new shape, box, removal, move, or change of an object's fields.
LabelChange makeRandomChange(const LabelEditor& editor, std::mt19937& rng);

LabelLayers makeRandomLayers(std::mt19937& rng);

}  // namespace dn::test
