#include "tests/core/project/random_labels.h"

#include "core/image/polygon_fill.h"
#include "core/project/editing/paint.h"
#include "core/project/editing/region.h"

namespace dn::test {
namespace {

PointF makeRandomVertex(std::mt19937& rng) {
    std::uniform_real_distribution<double> coordinate(-8, 78);
    return {coordinate(rng), coordinate(rng)};
}

ObjectRecord changeRandomField(ObjectRecord object, std::mt19937& rng) {
    switch (rng() % 7) {
        case 0:
            object.classId = 1 + rng() % 3;
            break;
        case 1:
            object.zOrder = static_cast<int>(rng() % 9) - 4;
            break;
        case 2:
            object.isHidden = !object.isHidden;
            break;
        case 3:
            object.isLocked = !object.isLocked;
            break;
        case 4:
            object.attributes = {
                {"note", "细胞\n\"a\""}, {"count", makeRandomVertex(rng).x * 1e20}, {"flag", rng() % 2 == 0}};
            break;
        case 5:
            object.source = {"coco", R"({"id": 18446744073709551615})"};
            object.hasSourceGeometry = object.isCrowd = true;
            break;
        default:
            object.setRegion(translateRegion(object.region, {3, -2}, randomLabelsSize), Author::person);
    }
    return object;
}

}  // namespace

ProjectSettings makeRandomLabelsSettings() { return {.classes = makeClassTable({"background", "a", "b", "c"})}; }

Region makeRandomStroke(std::mt19937& rng) {
    const PointF from = makeRandomVertex(rng);
    const PointF to = makeRandomVertex(rng);
    return rasterizeStroke(from, to, static_cast<double>(1 + rng() % 20), randomLabelsSize);
}

LabelChange makeRandomChange(const LabelEditor& editor, std::mt19937& rng) {
    ProjectSettings settings = makeRandomLabelsSettings();
    settings.allowsOverlap = rng() % 2 == 0;
    const std::vector<ObjectPtr> objects = editor.objects().list();
    const ObjectPtr object = objects.empty() ? nullptr : objects[rng() % objects.size()];
    const ObjectRecord newObject = createPaintTarget(editor, settings, 1 + rng() % 3);
    const std::vector<PointF> vertices{makeRandomVertex(rng), makeRandomVertex(rng), makeRandomVertex(rng)};
    const Region stroke = makeRandomStroke(rng);
    LabelChange change;
    switch (rng() % (object ? 9 : 5)) {
        case 0:
            return makePaintChange(editor, settings, stroke, newObject, OverwritePolicy::everything);
        case 1:
            return makePaintChange(editor, settings, stroke,
                                   {.classId = std::array<ClassId, 4>{0, 2, ignoreId, unpaintedId}[rng() % 4]},
                                   OverwritePolicy::everything);
        case 2:
            return makeReshapeChange(editor, settings, newObject, rasterizePolygon(vertices, editor.size()),
                                     Author::model, {GeometryKind::polygon, {vertices}});
        case 3:
            return makeReshapeChange(editor, settings, newObject, rasterizePath(vertices, 2.5, editor.size()),
                                     Author::person, {GeometryKind::polyline, {vertices}, 2.5});
        case 4: {
            ObjectRecord box = newObject;
            box.geometry = makeBoxGeometry(vertices[0], {vertices[0].x + 9, vertices[0].y + 7});
            change.addObject(box);
            return change;
        }
        case 5:
            return makePaintChange(editor, settings, stroke, *object, OverwritePolicy::everything);
        case 6:
            change.removeObject(object);
            return change;
        default:
            change.replaceObject(object, changeRandomField(*object, rng));
            return change;
    }
}

LabelLayers makeRandomLayers(std::mt19937& rng) {
    LabelEditor editor(makeUnpaintedLayers(randomLabelsSize));
    for (unsigned count = rng() % 30; count > 0; --count) editor.apply(makeRandomChange(editor, rng));
    return editor.layers();
}

}  // namespace dn::test
