#pragma once

#include <QCursor>
#include <QKeySequence>
#include <QPainterPath>

#include "ui/canvas/layer.h"

class QSpinBox;

namespace dn::ui {

/// A mouse interaction mode of the canvas. It changes labels only through the document's undoable edits. It draws its
/// pending input as a layer, which is visible while the tool is active.
class Tool : public Layer {
    Q_OBJECT

public:
    struct Info {
        QString id;  ///< Also the name of its icon.
        QString name;
        QKeySequence shortcut;
        QCursor cursor = Qt::CrossCursor;
        QSpinBox* settingSpinBox = nullptr;  ///< Its size or tolerance, from ToolManager::addSetting.
    };

    explicit Tool(Info info) : info_(std::move(info)) {}

    const Info& info() const { return info_; }

    /// Usage instructions for the current state, shown in the status bar.
    virtual QString hint() const = 0;

    virtual void onPress(const PointerEvent& /*pointer*/) {}
    virtual void onMove(const PointerEvent& /*pointer*/) {}
    virtual void onRelease(const PointerEvent& /*pointer*/) {}
    virtual void onDoubleClick(const PointerEvent& pointer) { onPress(pointer); }
    virtual void onLeave() {}

    /// Submits the pending input as an edit. Returns false if input is still pending afterwards.
    virtual bool accept() { return true; }

    /// Discards the pending input. Also called when the active tool or the current image changes.
    virtual void cancel() {}

    /// Called before a redo. Unlike cancel(), it keeps a selection.
    virtual void cancelGesture() { cancel(); }

    /// Undoes the last part of the pending input. Returns false if there is none, in which case undo applies to the
    /// document.
    virtual bool undoLastInput() { return false; }

signals:
    void hintChanged();

private:
    Info info_;
};

/// Strokes `path` in `color` with a dark border, so that it is visible on any image.
void drawGuide(QPainter& painter, const QPainterPath& path, const QColor& color, Qt::PenStyle style = Qt::SolidLine);

QPainterPath makePolylinePath(std::span<const PointF> points, const Viewport& view);

/// Draws a circular handle for a vertex or a click.
void drawHandle(QPainter& painter, QPointF position, const QColor& color, double radius = 4);

/// Returns the box between two opposite corners, rounded to whole pixels.
Box makeBoxFromCorners(PointF from, PointF to);

/// Whether the distance between `from` and `to` exceeds the drag threshold.
bool isDrag(QPointF from, QPointF to);

}  // namespace dn::ui
