#pragma once

#include <array>

#include "core/domain/model.h"
#include "ui/canvas/viewport.h"

class QPainter;

namespace dn::ui {

/// Corner i is opposite corner (i + 2) % 4.
std::array<PointF, 4> getBoxCorners(const Box& box);

/// Draws the prompt's box with its corner handles, and its points.
void drawPromptMarkers(QPainter& painter, const Viewport& view, const Prompt& prompt);

/// Draws a horizontal and a vertical line through `position`, for aligning a box.
void drawAlignmentLines(QPainter& painter, QPointF position, QSize widgetSize);

/// Draws `caption` above `box`, which is in widget coordinates.
void drawCaptionAbove(QPainter& painter, const QRectF& box, const QString& caption);

}  // namespace dn::ui
