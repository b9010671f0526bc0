#pragma once

#include <QObject>
#include <unordered_set>

#include "ui/document/image_navigator.h"

namespace dn::ui {

/// Identifies a record by its permanent id, and a class region, which has the id 0, by its first pixel.
using ObjectKey = std::uint64_t;
ObjectKey getObjectKey(const ObjectRecord& object);

/// Returns the current version of `object`: the record with its id, or the pixels that a class region still has. Null
/// if there is none, or if its class is deleted.
ObjectPtr findCurrentVersion(const Document& document, const ClassLookupTable<ClassId>& idRemap,
                             const ObjectPtr& object);

/// The selected objects of the current image, which the canvas and the object list share. They stay selected through
/// edits; a removed object is selected again if undo restores it.
class ObjectSelection : public QObject {
    Q_OBJECT

public:
    ObjectSelection(const ProjectSession& session, const ImageNavigator& navigator);

    /// The current versions, in the order in which they were selected.
    const std::vector<ObjectPtr>& objects() const { return objects_; }
    bool contains(const ObjectRecord& object) const { return keys_.contains(getObjectKey(object)); }

    void select(std::vector<ObjectPtr> objects);
    /// Keeps the order of the objects that are already selected.
    void add(const std::vector<ObjectPtr>& objects);
    void toggle(const ObjectPtr& object);
    void clear() { select({}); }

signals:
    /// Also emitted when a selected object changes.
    void changed();

private:
    void update();

    const ProjectSession& session_;
    const ImageNavigator& navigator_;
    std::vector<ObjectPtr> references_;  ///< The versions that were selected.
    std::vector<ObjectPtr> objects_;
    std::unordered_set<ObjectKey> keys_;  ///< Of `objects_`.
};

}  // namespace dn::ui
