#include "core/project/editing/object_order.h"

#include <deque>

namespace dn {
namespace {

/// An object's position in the z-order, negated for OrderDirection::down so that "further" is always greater.
using OrderKey = std::pair<int, std::int64_t>;

OrderKey getOrderKey(const ObjectRecord& object, int sign) {
    return {sign * object.zOrder, sign * std::int64_t{object.id}};
}

void sortByOrderKey(std::vector<ObjectPtr>& objects, int sign) {
    std::ranges::sort(objects, {}, [sign](const ObjectPtr& object) { return getOrderKey(*object, sign); });
}

/// Returns the objects that overlap `object` and are further in the order, nearest first.
std::vector<ObjectPtr> listFurtherOverlapping(const ObjectList& list, const ObjectRecord& object, int sign) {
    std::vector<ObjectPtr> others = list.listInBox(object.computeBounds());
    std::erase_if(others, [&](const ObjectPtr& other) {
        const bool haveMasks = !object.region.empty() && !other->region.empty();
        return getOrderKey(*other, sign) <= getOrderKey(object, sign) ||
               (haveMasks && intersectRegions(object.region, other->region).empty());
    });
    sortByOrderKey(others, sign);
    return others;
}

}  // namespace

LabelChange makeOrderToEndChange(const ObjectList& list, std::vector<ObjectPtr> objects, OrderDirection direction) {
    const int sign = direction == OrderDirection::up ? 1 : -1;
    std::vector<ObjectPtr> allObjects = list.list();
    if (sign < 0) std::ranges::reverse(allObjects);
    sortByOrderKey(objects, sign);
    if (std::ranges::equal(objects, std::span(allObjects).last(objects.size()))) return {};
    int zOrder = allObjects.back()->zOrder;
    return makeUpdateChange(objects, [&](ObjectRecord& object) { object.zOrder = zOrder += sign; });
}

LabelChange makeOrderStepChange(const ObjectList& list, const ObjectPtr& object, OrderDirection direction) {
    const int sign = direction == OrderDirection::up ? 1 : -1;
    const std::vector<ObjectPtr> furtherObjects = listFurtherOverlapping(list, *object, sign);
    if (furtherObjects.empty()) return {};
    const ObjectPtr& passedObject = furtherObjects.front();

    // There may be no free z-order between two objects, so a moved object pushes those that must stay further.
    LabelChange change;
    std::deque<std::pair<ObjectPtr, OrderKey>> constraints{{object, getOrderKey(*passedObject, sign)}};
    for (; !constraints.empty(); constraints.pop_front()) {
        const auto [original, minKey] = constraints.front();
        const auto entry = change.objects().find(original->id);
        ObjectRecord moved = entry != change.objects().end() ? *entry->second.after : *original;
        if (getOrderKey(moved, sign) > minKey) continue;
        moved.zOrder = sign * minKey.first;
        if (getOrderKey(moved, sign) < minKey) moved.zOrder += sign;
        for (const ObjectPtr& other : listFurtherOverlapping(list, *original, sign)) {
            if (other != passedObject) constraints.emplace_back(other, getOrderKey(moved, sign));
        }
        change.replaceObject(original, std::move(moved));
    }
    return change;
}

}  // namespace dn
