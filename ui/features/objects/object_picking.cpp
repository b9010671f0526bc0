#include "ui/features/objects/object_picking.h"

#include <QtMath>
#include <ranges>

#include "core/project/editing/object_changes.h"
#include "core/project/editing/paint.h"
#include "core/project/editing/vertices.h"
#include "ui/document/object_edits.h"

namespace dn::ui {
namespace {

/// Prefers the region as the object list has it, which is 8-connected.
ObjectPtr findClassRegion(const Workspace& workspace, Point pixel) {
    const Document& document = *workspace.navigator().document();
    const ProjectSettings& settings = workspace.session().settings();
    if (document.labelEditor().findObjectAt(pixel)) return nullptr;
    ObjectPtr object = findEditableObject(document, settings, pixel);
    if (!object) return nullptr;
    for (const ObjectPtr& listed : workspace.countedObjects().regionObjects()) {
        if (!containsPixel(listed->region, pixel)) continue;
        const bool isCurrent = findCurrentVersion(document, settings.computeIdRemap(), listed) == listed &&
                               subtractRegion(object->region, listed->region).empty();
        if (isCurrent) return listed;
    }
    return object;
}

}  // namespace

std::vector<ObjectPtr> listObjectsAt(const Workspace& workspace, PointF position, double tolerance) {
    const ProjectSettings& settings = workspace.session().settings();
    const ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
    const Point pixel{qFloor(position.x), qFloor(position.y)};
    const Box searchBox = Box{0, 0, 1, 1}.translated(pixel.x, pixel.y).expanded(qCeil(tolerance));
    std::vector<ObjectPtr> objects;
    std::vector<ObjectPtr> masks;
    std::vector<ObjectPtr> boxes;
    for (const ObjectPtr& object :
         workspace.navigator().document()->objects().listInBox(searchBox) | std::views::reverse) {
        if (!isObjectVisible(*object, settings, idRemap) || idRemap[object->classId] == settings.findBackground())
            continue;
        const bool isThin = object->region.empty() || object->geometry.kind == GeometryKind::polyline;
        if (containsPixel(object->region, pixel)) {
            masks.push_back(object);
        } else if (isThin && computeDistanceToOutline(object->geometry, position) <= tolerance) {
            objects.push_back(object);
        } else if (isThin && object->geometry.kind == GeometryKind::box && object->computeBounds().contains(pixel)) {
            boxes.push_back(object);
        }
    }
    objects.append_range(masks);
    if (ObjectPtr region = findClassRegion(workspace, pixel)) objects.push_back(std::move(region));
    std::ranges::stable_sort(boxes, {}, [](const ObjectPtr& object) { return object->computeBounds().area(); });
    objects.append_range(boxes);
    const auto writable = getWritableClasses(settings, OverwritePolicy::everything);
    std::ranges::stable_partition(objects,
                                  [&writable](const ObjectPtr& object) { return isWritable(*object, writable); });
    return objects;
}

std::vector<ObjectPtr> listObjectsInside(const Workspace& workspace, const Box& box) {
    const ProjectSettings& settings = workspace.session().settings();
    std::vector<ObjectPtr> objects = workspace.navigator().document()->objects().listInBox(box);
    objects.append_range(workspace.countedObjects().regionObjects());
    std::erase_if(objects, [&, idRemap = settings.computeIdRemap()](const ObjectPtr& object) {
        return !isObjectVisible(*object, settings, idRemap) || unite(box, object->computeBounds()) != box ||
               !workspace.countedObjects().objects().contains(getObjectKey(*object));
    });
    return objects;
}

}  // namespace dn::ui
