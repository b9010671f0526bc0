#include "ui/document/object_selection.h"

namespace dn::ui {

ObjectKey getObjectKey(const ObjectRecord& object) {
    if (object.id != 0 || object.region.empty()) return object.id;
    return (ObjectKey(object.region.front().y) + 1) << 32U | ObjectKey(object.region.front().x0);
}

ObjectPtr findCurrentVersion(const Document& document, const ClassLookupTable<ClassId>& idRemap,
                             const ObjectPtr& object) {
    if (object->id != 0) {
        const ObjectPtr record = document.objects().findById(object->id);
        return record && idRemap[record->classId] != unpaintedId ? record : nullptr;
    }
    const ClassId classId = idRemap[object->classId];
    Region region;
    for (const Span& span : object->region) {
        forEachRun(document.labels(), span, [&](Span run, PixelLabel label) {
            if (label.object == 0 && idRemap[label.classId] == classId) appendSpan(region, run);
        });
    }
    if (region.empty() || classId == unpaintedId) return nullptr;
    if (region == object->region) return object;
    return std::make_shared<const ObjectRecord>(ObjectRecord{.classId = classId, .region = std::move(region)});
}

ObjectSelection::ObjectSelection(const ProjectSession& session, const ImageNavigator& navigator)
    : session_(session), navigator_(navigator) {
    connect(&navigator, &ImageNavigator::documentChanged, this, &ObjectSelection::clear);
    connect(&navigator, &ImageNavigator::revisionChanged, this, &ObjectSelection::update);
    connect(&session, &ProjectSession::settingsChanged, this, &ObjectSelection::update);
}

void ObjectSelection::select(std::vector<ObjectPtr> objects) {
    references_ = std::move(objects);
    update();
}

void ObjectSelection::add(const std::vector<ObjectPtr>& objects) {
    references_.append_range(objects);
    update();
}

void ObjectSelection::toggle(const ObjectPtr& object) {
    if (!contains(*object)) return add({object});
    references_ = objects_;
    std::erase_if(references_,
                  [key = getObjectKey(*object)](const ObjectPtr& other) { return getObjectKey(*other) == key; });
    update();
}

void ObjectSelection::update() {
    const Document* document = navigator_.document();
    if (document == nullptr) references_.clear();
    const ClassLookupTable<ClassId> idRemap = session_.settings().computeIdRemap();
    std::vector<ObjectPtr> objects;
    keys_.clear();
    for (const ObjectPtr& reference : references_) {
        ObjectPtr object = findCurrentVersion(*document, idRemap, reference);
        if (object && keys_.insert(getObjectKey(*object)).second) objects.push_back(std::move(object));
    }
    if (objects == objects_) return;
    objects_ = std::move(objects);
    emit changed();
}

}  // namespace dn::ui
