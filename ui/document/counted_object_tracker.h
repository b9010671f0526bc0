#pragma once

#include <QTimer>
#include <unordered_map>

#include "ui/document/object_selection.h"

namespace dn::ui {

/// Keeps the result of listCountedObjects for the current image. Records are updated from each committed change.
/// Connected class regions depend on the whole image, so if it has any, they follow from a background job.
class CountedObjectTracker : public QObject {
    Q_OBJECT

public:
    using Changes = std::vector<LabelChange::ObjectChange>;

    CountedObjectTracker(const ProjectSession& session, const ImageNavigator& navigator);

    /// A record's class id may be that of a merged class.
    const std::unordered_map<ObjectKey, ObjectPtr>& objects() const { return objects_; }
    const std::vector<ObjectPtr>& regionObjects() const { return regionObjects_; }
    const ClassLookupTable<int>& countsByClass() const { return countsByClass_; }

signals:
    void objectsReset();
    void objectsChanged(const dn::ui::CountedObjectTracker::Changes& changes);
    void failed(const QString& reason);

private:
    void reset();
    void onSettingsChanged();
    void updateRecords();
    void updateRegionObjects();
    void setRegionObjects(std::vector<ObjectPtr> objects);
    /// `object` may be null. Appends to `changes` unless it is the tracked version.
    void setObject(ObjectKey key, ObjectPtr object, Changes& changes);

    const ProjectSession& session_;
    const ImageNavigator& navigator_;
    ClassLookupTable<ClassId> countedClassIds_{};  ///< The current id, or `unpaintedId` if the class is not counted.
    std::unordered_map<ObjectKey, ObjectPtr> objects_;
    std::vector<ObjectPtr> regionObjects_;
    ClassLookupTable<int> countsByClass_{};
    std::unordered_set<RecordId> changedIds_;
    bool havePixelsChanged_ = false;
    QTimer regionTimer_;
    JobRunner regionJobs_;
};

}  // namespace dn::ui
