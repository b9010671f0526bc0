#pragma once

#include "core/project/labels/label_change.h"
#include "core/project/storage/project_settings.h"

namespace dn {

/// An image's label layers, with the flat labels that the user sees and clicks. In those, hidden objects lie beneath
/// all others, so they uncover other objects but still protect their pixels.
class LabelEditor {
public:
    LabelEditor() = default;
    explicit LabelEditor(LabelLayers layers);

    const LabelLayers& layers() const { return layers_; }
    const ObjectList& objects() const { return layers_.objects; }
    const Labels& labels() const { return labels_; }
    Size size() const { return layers_.size(); }

    /// Returns the top object at `pixel`, or null.
    ObjectPtr findObjectAt(Point pixel) const;

    // Both return the area to redraw.
    Box apply(const LabelChange& change);
    /// Hides the objects of the hidden and the deleted classes of `settings`.
    Box updateHiddenClasses(const ProjectSettings& settings);

private:
    void redraw(const Region& region);

    LabelLayers layers_;
    Labels labels_;
    ClassLookupTable<bool> isClassHidden_{};
};

}  // namespace dn
