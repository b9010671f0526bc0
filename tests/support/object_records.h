#pragma once

#include "core/project/editing/vertices.h"

namespace dn::test {

inline ObjectRecord makeMaskRecord(const Box& box, ClassId classId = 1) {
    return {.classId = classId, .region = boxToRegion(box)};
}

/// Returns a box without a mask.
inline ObjectRecord makeBoxRecord(const Box& box, ClassId classId = 1) {
    return {.classId = classId, .geometry = makeBoxGeometry(PointF(box.x0, box.y0), PointF(box.x1, box.y1))};
}

inline ObjectRecord makeShapeRecord(const Geometry& geometry, Size imageSize, ClassId classId = 1) {
    return {.classId = classId, .region = rasterizeGeometry(geometry, imageSize), .geometry = geometry};
}

/// The objects get the ids 1, 2, and so on, from bottom to top.
inline LabelLayers makeLayersWithObjects(Size size, const std::vector<ObjectRecord>& objects) {
    LabelLayers layers = makeUnpaintedLayers(size);
    ObjectAllocator allocator(layers.objects);
    for (const ObjectRecord& object : objects)
        layers.objects.insert(std::make_shared<const ObjectRecord>(allocator.allocate(object)));
    return layers;
}

/// Returns about 50,000 touching squares or boxes of two classes that tile a 3:2 image.
inline LabelLayers makeObjectGrid(Size size, bool hasMasks) {
    const int side = size.width / 274;
    std::vector<ObjectRecord> objects;
    for (int cell = 0; cell < 274 * 183; ++cell) {
        const Box box = Box::fromSize({side, side}).translated(cell % 274 * side, cell / 274 * side);
        objects.push_back((hasMasks ? makeMaskRecord : makeBoxRecord)(box, static_cast<ClassId>(1 + cell % 2)));
    }
    return makeLayersWithObjects(size, objects);
}

}  // namespace dn::test
