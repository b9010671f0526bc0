#pragma once

#include "ui/canvas/layer.h"
#include "ui/canvas/object_colors.h"
#include "ui/canvas/rendering/shapes.h"
#include "ui/document/workspace.h"

namespace dn::ui {

/// Display settings shared by all layers that draw masks.
class MaskStyle : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    double opacity() const { return opacity_; }
    void setOpacity(double opacity);

    /// If false, only outlines are drawn.
    bool filled() const { return filled_; }
    void setFilled(bool filled);

    /// If true, no masks are drawn, so that the image is unobstructed.
    bool hidden() const { return hidden_; }
    void setHidden(bool hidden);

    /// If true, each object has its own color instead of its class's.
    bool colorsByObject() const { return colorsByObject_; }
    void setColorsByObject(bool enabled);

    /// Draws the prediction in place of the labels that it would replace.
    bool previewsReplacement() const { return previewsReplacement_; }
    void setPreviewsReplacement(bool enabled);

    /// Returns the fill alpha (0-255) for opacity() times `opacityFactor`, or 0 if masks are not filled.
    std::uint8_t computeFillAlpha(double opacityFactor = 1) const;

signals:
    void changed();

private:
    double opacity_ = 0.45;
    bool filled_ = true;
    bool hidden_ = false;
    bool colorsByObject_ = false;
    bool previewsReplacement_ = false;
};

/// Draws the user's labels for the current image.
class LabelLayer : public Layer {
public:
    LabelLayer(Workspace& workspace, const MaskStyle& style, QObject* parent);
    void blend(const RenderTarget& frame) const override;

private:
    void resetObjects();
    void applyChange(const LabelChange& change);
    void addShape(const ObjectPtr& object);
    void drawShapes(const RenderTarget& frame, const Overlay& overlay) const;

    Workspace& workspace_;
    const MaskStyle& style_;
    ObjectColors objectColors_;
    std::vector<Shape> shapes_;  ///< The visible objects without a mask, by index.
};

/// Draws, with a striped fill, the pixels that accepting the current image's prediction would add. Nothing is drawn in
/// an approved image or rectangle.
class SuggestionLayer : public Layer {
public:
    SuggestionLayer(Workspace& workspace, const MaskStyle& style, QObject* parent);
    void blend(const RenderTarget& frame) const override;

private:
    Workspace& workspace_;
    const MaskStyle& style_;
    bool approved_ = false;
};

/// Returns the color of class `id`, which may also be `ignoreId`.
Rgb getLabelColor(const ProjectSettings& settings, ClassId id);

/// Returns the color of the current class, for tool previews.
Rgb getCurrentClassColor(const Workspace& workspace);

}  // namespace dn::ui
