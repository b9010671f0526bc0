#include "ui/document/counted_object_tracker.h"

#include <ranges>

#include "core/project/labels/final_labels.h"

namespace dn::ui {
namespace {

ClassLookupTable<ClassId> computeCountedClassIds(const ProjectSettings& settings) {
    ClassLookupTable<ClassId> ids = settings.computeIdRemap();
    std::ranges::replace(ids, ignoreId, unpaintedId);
    std::ranges::replace(ids, settings.findBackground().value_or(ignoreId), unpaintedId);
    return ids;
}

}  // namespace

CountedObjectTracker::CountedObjectTracker(const ProjectSession& session, const ImageNavigator& navigator)
    : session_(session), navigator_(navigator) {
    regionTimer_.setSingleShot(true);
    regionTimer_.setInterval(200);
    connect(&regionTimer_, &QTimer::timeout, this, &CountedObjectTracker::updateRegionObjects);
    connect(&navigator, &ImageNavigator::documentChanged, this, &CountedObjectTracker::reset);
    connect(&session, &ProjectSession::settingsChanged, this, &CountedObjectTracker::onSettingsChanged);
    connect(&navigator, &ImageNavigator::changeApplied, this,
            [this](const LabelChange& change) { changedIds_.insert_range(change.objects() | std::views::keys); });
    connect(&navigator, &ImageNavigator::labelsChanged, this,
            [this](const Box& box) { havePixelsChanged_ = havePixelsChanged_ || !box.empty(); });
    connect(&navigator, &ImageNavigator::revisionChanged, this, &CountedObjectTracker::updateRecords);
}

void CountedObjectTracker::reset() {
    countedClassIds_ = computeCountedClassIds(session_.settings());
    objects_.clear();
    regionObjects_.clear();
    countsByClass_ = {};
    if (const Document* document = navigator_.document()) {
        Changes changes;
        objects_.reserve(document->objects().size());
        for (const ObjectPtr& object : document->objects().list()) setObject(object->id, object, changes);
    }
    emit objectsReset();
    updateRegionObjects();
}

void CountedObjectTracker::onSettingsChanged() {
    if (computeCountedClassIds(session_.settings()) != countedClassIds_) reset();
}

void CountedObjectTracker::updateRecords() {
    Changes changes;
    for (const RecordId id : std::exchange(changedIds_, {}))
        setObject(id, navigator_.document()->objects().findById(id), changes);
    if (!changes.empty()) emit objectsChanged(changes);
    if (!std::exchange(havePixelsChanged_, false)) return;
    regionJobs_.cancelJobs();
    regionTimer_.start();
}

void CountedObjectTracker::updateRegionObjects() {
    regionJobs_.cancelJobs();
    const Document* document = navigator_.document();
    if (document == nullptr) return;
    if (document->hasDraft()) return regionTimer_.start();
    const ClassLookupTable<bool> isPresent = document->layers().regions.findPresentIds();
    const auto isCounted = [&](int id) { return isPresent[id] && countedClassIds_[id] != unpaintedId; };
    if (std::ranges::none_of(std::views::iota(0, int{maxClasses}), isCounted)) return setRegionObjects({});
    regionJobs_.enqueueJob(
        [this, revision = document->revision(), settings = session_.settings()](const Task&) {
            LabelLayers layers = revision.buildLayers();
            remapClassIds(layers, settings.computeIdRemap());
            std::vector<ObjectPtr> objects = listCountedObjects(layers, settings.findBackground());
            std::erase_if(objects, [](const ObjectPtr& object) { return object->id != 0; });
            return [this, objects = std::move(objects)] { setRegionObjects(objects); };
        },
        [this](const QString& reason) { emit failed(reason); });
}

void CountedObjectTracker::setRegionObjects(std::vector<ObjectPtr> objects) {
    Changes changes;
    std::unordered_set<ObjectKey> keys;
    for (ObjectPtr& object : objects) {
        const ObjectKey key = *keys.insert(getObjectKey(*object)).first;
        if (const auto entry = objects_.find(key); entry != objects_.end() && *entry->second == *object)
            object = entry->second;
        setObject(key, object, changes);
    }
    for (const ObjectPtr& object : std::exchange(regionObjects_, std::move(objects))) {
        if (!keys.contains(getObjectKey(*object))) setObject(getObjectKey(*object), nullptr, changes);
    }
    if (!changes.empty()) emit objectsChanged(changes);
}

void CountedObjectTracker::setObject(ObjectKey key, ObjectPtr object, Changes& changes) {
    if (object && countedClassIds_[object->classId] == unpaintedId) object = nullptr;
    ObjectPtr previous = std::exchange(objects_[key], object);
    if (previous) --countsByClass_[countedClassIds_[previous->classId]];
    if (object) {
        ++countsByClass_[countedClassIds_[object->classId]];
    } else {
        objects_.erase(key);
    }
    if (previous != object) changes.emplace_back(std::move(previous), std::move(object));
}

}  // namespace dn::ui
