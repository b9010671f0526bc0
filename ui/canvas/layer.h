#pragma once

#include <QObject>

#include "core/image/render_target.h"
#include "ui/canvas/viewport.h"

class QPainter;

namespace dn::ui {

/// Base class for content that a canvas draws over its image. The canvas calls blend() on all layers in ascending
/// level, then paint() on all. A layer may be added to several canvases, and is no longer drawn once it is destroyed.
class Layer : public QObject {
    Q_OBJECT

public:
    static constexpr int predictionLevel = 10;
    static constexpr int labelLevel = 20;
    static constexpr int toolLevel = 30;
    static constexpr int cursorLevel = 40;

    using QObject::QObject;

    bool isVisible() const { return visible_; }
    void setVisible(bool visible) {
        if (std::exchange(visible_, visible) != visible) emit changed();
    }

    /// Modifies the pixels in the area of `frame`. Used for masks (see drawOverlay).
    virtual void blend(const RenderTarget& /*frame*/) const {}

    /// Draws in widget coordinates. Used for lines, text and images.
    virtual void paint(QPainter& /*painter*/, const Viewport& /*view*/) const {}

signals:
    void changed();
    /// Only `box` (in image coordinates), plus a margin of a few screen pixels, needs repainting.
    void regionChanged(const dn::Box& box);

private:
    bool visible_ = true;
};

}  // namespace dn::ui
