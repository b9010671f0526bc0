#pragma once

#include "ui/canvas/canvas.h"
#include "ui/canvas/label_layers.h"
#include "ui/document/workspace.h"
#include "ui/shell/action_registry.h"

namespace dn::ui {

class PredictionGuard;
class PromptController;
class SegmentationController;
class ToolManager;

/// The objects that a tool may use. A tool may keep a reference to the context.
struct ToolContext {
    Workspace& workspace;
    Canvas& canvas;
    MaskStyle& maskStyle;
    Layer& labelLayer;  ///< Draws the user's labels.
    ToolManager& toolManager;
    ActionRegistry& actionRegistry;
    SegmentationController& segmentationController;
    PromptController& promptController;
    PredictionGuard& predictionGuard;

    /// The parent for dialogs and for a feature's objects. The workspace and the inference objects outlive its
    /// children.
    QWidget& rootWidget;
};

}  // namespace dn::ui
