#pragma once

#include <optional>

#include "core/domain/geometry.h"

namespace dn::ui {

struct ToolContext;

/// If `bounds` (by default the whole current image) has a prediction but no labels, or only the examples for it, asks
/// whether to accept the prediction or approve the area without it, and accepts it if so. Returns false if the user
/// cancels.
bool resolvePredictionBeforeApproval(const ToolContext& context, const std::optional<Box>& bounds = {});

/// If the image has approved rectangles, asks whether to approve all of it, which turns the unlabeled pixels into
/// background. Returns nullopt if the user cancels.
std::optional<bool> askToApproveWholeImage(const ToolContext& context);

}  // namespace dn::ui
