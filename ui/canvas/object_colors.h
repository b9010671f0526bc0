#pragma once

#include "core/project/editing/label_editor.h"
#include "ui/canvas/rendering/overlay.h"

namespace dn::ui {

/// Returns the color for an entry of ObjectColors other than `classStyleId` and `hiddenStyleId`.
Rgb getObjectColor(std::uint8_t styleId);

/// The Overlay::objectStyleIds of an image. If objects are colored, a color follows from the object's id, unless a
/// touching object has it.
class ObjectColors {
public:
    std::span<const std::uint8_t> styleIds() const { return styleIds_; }

    bool colorsByObject() const { return colorsByObject_; }

    void reset(const LabelEditor& editor, bool colorsByObject);

    /// Call both after `change` is applied, the second with the area that it redrew.
    void applyChange(const LabelChange& change);
    /// Returns whether a color changed.
    bool resolveConflicts(const LabelEditor& editor, const Box& box);

private:
    void assignDefaultStyle(const ObjectRecord& object);
    void assignUnusedStyle(const LabelEditor& editor, ObjectId index);

    bool colorsByObject_ = false;
    std::vector<std::uint8_t> styleIds_ = std::vector<std::uint8_t>(std::size_t{1} << 16U);
};

}  // namespace dn::ui
