#pragma once

#include <optional>

#include "ui/canvas/label_layers.h"
#include "ui/features/inspector/stages/class_overlay.h"

namespace dn::ui {

/// Draws a view on a canvas: its classes, its boxes and a legend. On the primary canvas it draws nothing in editing
/// mode.
class StageLayer : public Layer {
    Q_OBJECT

public:
    enum class CanvasRole : std::uint8_t { primary, comparison };

    StageLayer(const InspectionState& inspection, const MaskStyle& style, CanvasRole role, QObject* parent);

    void blend(const RenderTarget& frame) const override;
    void paint(QPainter& painter, const Viewport& viewport) const override;

    /// Nullopt if this layer draws nothing.
    std::optional<View> view() const;
    const ClassOverlay& classOverlay() const { return contents().classOverlay; }

private:
    struct Contents {
        ClassOverlay classOverlay;
        ClassTable legend;
    };

    const Contents& contents() const;
    void invalidate();
    bool showsDifference() const { return role_ == CanvasRole::primary && inspection_.showsDifference(); }
    QString formatTitle(View currentView) const;
    void paintBoxes(QPainter& painter, const Viewport& viewport, View currentView) const;

    const InspectionState& inspection_;
    const MaskStyle& style_;
    CanvasRole role_;
    /// Computed lazily when drawn, because changes arrive in bursts.
    mutable std::optional<Contents> contents_;
};

}  // namespace dn::ui
