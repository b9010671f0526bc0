#include "core/project/labels/object_list.h"

#include <limits>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/image/objects.h"

namespace dn {
namespace {

std::vector<ObjectPtr> sortByZOrder(std::vector<ObjectPtr> objects) {
    std::ranges::sort(objects, [](const ObjectPtr& a, const ObjectPtr& b) { return isBeneath(*a, *b); });
    return objects;
}

}  // namespace

ObjectPtr ObjectList::findById(RecordId id) const {
    const auto entry = indexById_.find(id);
    return entry == indexById_.end() ? nullptr : byIndex_[entry->second];
}

std::vector<ObjectPtr> ObjectList::list() const {
    std::vector<ObjectPtr> objects = byIndex_;
    std::erase(objects, nullptr);
    return sortByZOrder(std::move(objects));
}

std::vector<ObjectPtr> ObjectList::listInBox(const Box& box) const {
    std::vector<ObjectPtr> objects;
    for (std::size_t index = 1; index < boundsByIndex_.size() && !box.empty(); ++index) {
        const Box& bounds = boundsByIndex_[index];
        if (bounds.x0 < box.x1 && bounds.x1 > box.x0 && bounds.y0 < box.y1 && bounds.y1 > box.y0 && byIndex_[index])
            objects.push_back(byIndex_[index]);
    }
    return sortByZOrder(std::move(objects));
}

void ObjectList::insert(ObjectPtr object) {
    const ObjectId index = object->index;
    if (object->id == 0 || object->id == std::numeric_limits<RecordId>::max() || indexById_.contains(object->id))
        throw Error(i18n::tr("the object id {} is invalid or already in use", object->id));
    if (index == 0 || findByIndex(index))
        throw Error(i18n::tr("the object index {} is invalid or already in use", index));
    if (index >= byIndex_.size()) {
        byIndex_.resize(index + 1);
        boundsByIndex_.resize(index + 1);
    }
    indexById_.emplace(object->id, index);
    reserveIds(object->id + 1);
    maxZOrder_ = std::max(maxZOrder_, object->zOrder);
    boundsByIndex_[index] = object->computeBounds();
    byIndex_[index] = std::move(object);
}

void ObjectList::erase(RecordId id) {
    if (const auto entry = indexById_.extract(id)) byIndex_[entry.mapped()] = nullptr;
}

bool ObjectList::operator==(const ObjectList& other) const {
    return size() == other.size() && std::ranges::all_of(byIndex_, [&other](const ObjectPtr& object) {
               if (!object) return true;
               const ObjectPtr& counterpart = other.findByIndex(object->index);
               return counterpart == object || (counterpart && *counterpart == *object);
           });
}

ObjectRecord ObjectAllocator::allocate(ObjectRecord object) {
    object.index = allocateObjectId(lastIndex_);
    while (objects_.findByIndex(object.index)) object.index = allocateObjectId(lastIndex_);
    object.id = nextId_++;
    object.zOrder = allocateZOrder();
    return object;
}

}  // namespace dn
