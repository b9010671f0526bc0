#pragma once

#include <QDeadlineTimer>
#include <map>
#include <set>

#include "ui/canvas/exposure.h"
#include "ui/canvas/layer.h"
#include "ui/document/label_edits.h"

namespace dn::ui {

class MainWindow;

/// Lets actions accept only a prediction that the user has seen. It is a Layer only to observe the canvas's paint
/// events, and draws nothing.
class PredictionGuard : public Layer {
    Q_OBJECT

public:
    enum class Outcome : std::uint8_t { accepted, unchanged, rejected };

    explicit PredictionGuard(MainWindow& window);

    /// Accepts the current image's prediction if it was seen. Otherwise reveals it and emits a status message.
    Outcome acceptPrediction(const AcceptOptions& options = {});

    /// Like acceptPrediction(), before approving `bounds` or the whole image. Also rejects the request if a class that
    /// is predicted there is hidden, because its objects would be approved as background.
    Outcome acceptBeforeApproval(const std::optional<Box>& bounds = {});

    /// Whether the prediction is drawn now, and all of `box` has been on screen with it.
    bool wasSeen(const Box& box) const { return isDrawn() && exposure_.covers(box); }

    /// Turns the prediction's overlay on, and zooms out until `box` is in view.
    void revealPrediction(const Box& box);

    /// Whether the user is about to accept the displayed prediction, which should therefore not be replaced: a dialog
    /// is open, or a command has just asked to be repeated.
    bool isAcceptPending() const;
    void cancelPendingAccept() { repeatDeadline_ = {}; }

    void paint(QPainter& painter, const Viewport& view) const override;

signals:
    /// Receivers that hide the prediction overlay must show it again.
    void revealRequested();

private:
    bool reportHiddenClass(const AcceptOptions& options) const;
    bool isDrawn() const;
    bool isHiddenByApproval() const;
    void resetIfDisplayChanged();

    MainWindow& window_;
    Workspace& workspace_;
    mutable Exposure exposure_;
    QDeadlineTimer repeatDeadline_;

    // The display state that `exposure_` was recorded with.
    std::set<ClassId> hiddenClasses_;
    std::map<std::string, ClassId> mapping_;
    bool previewsReplacement_ = false;
};

}  // namespace dn::ui
