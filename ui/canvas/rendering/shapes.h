#pragma once

#include "core/image/render_target.h"
#include "core/project/labels/object_record.h"

namespace dn {

/// The vertices of an object without a mask, prepared for drawing. It writes pixels directly, because QPainter cannot
/// draw 50,000 boxes within a frame.
class Shape {
public:
    Shape() = default;
    explicit Shape(ObjectPtr object);

    bool empty() const { return !object_; }
    ClassId classId() const { return classId_; }
    void draw(const RenderTarget& target, Rgb color) const;

private:
    ObjectPtr object_;
    // Copies of the object's fields, so that drawing a box or culling a shape reads no other memory.
    PointF topLeft_;
    PointF bottomRight_;
    ClassId classId_ = 0;
    GeometryKind kind_ = GeometryKind::mask;
};

}  // namespace dn
