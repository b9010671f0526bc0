#pragma once

#include <memory>

#include "core/domain/point_f.h"
#include "core/image/region.h"
#include "core/project/labels/attributes.h"

namespace dn {

/// An object's permanent id, from 1. It is never reused in its image, and identifies the object in every frame of a
/// sequence. ObjectId, in contrast, is the 16-bit index in a flat object map.
using RecordId = std::uint32_t;

enum class GeometryKind : std::uint8_t { mask, polygon, polyline, box, points };

constexpr auto listEnumNames(GeometryKind /*kind*/) {
    using enum GeometryKind;
    return std::to_array<EnumName<GeometryKind>>(
        {{mask, "mask"}, {polygon, "polygon"}, {polyline, "polyline"}, {box, "box"}, {points, "points"}});
}

/// The exact vertices of an object. Integer coordinates are pixel corners.
struct Geometry {
    GeometryKind kind = GeometryKind::mask;
    /// None for a mask. A polygon has one or more parts, which are united. A box has one part with its top-left and
    /// bottom-right corners; a polyline and points have one part.
    std::vector<std::vector<PointF>> parts;
    double width = 0;  ///< The stroke width of a polyline, or the diameter of points.
    bool operator==(const Geometry&) const = default;
};

Geometry makeBoxGeometry(PointF topLeft, PointF bottomRight);

/// Who drew an object's geometry. It is unknown for imported objects.
enum class Author : std::uint8_t { unknown, person, model };

constexpr auto listEnumNames(Author /*author*/) {
    using enum Author;
    return std::to_array<EnumName<Author>>({{unknown, "unknown"}, {person, "person"}, {model, "model"}});
}

/// What an import brought. Only the reader and the writer of that format interpret it.
struct SourceFields {
    std::string format;  ///< DatasetFormat::name; empty if there is no source.
    std::string text;
    bool operator==(const SourceFields&) const = default;
};

/// One labeled object. An imported shape of the background or of `ignoreId` is a record too, so that it is exported as
/// it came, but it does not count as an object.
struct ObjectRecord {
    RecordId id = 0;
    ObjectId index = 0;  ///< Its value in the flat object map; unique in the image, and reused after deletion.
    ClassId classId = 0;
    int zOrder = 0;  ///< A higher value lies on top; among equal values, the higher id does.

    /// All of its pixels, including covered ones; normalized and inside the image. Empty for an object without a mask,
    /// such as a box. It is stored beside the vertices because each format has its own rule for filling them.
    Region region;
    Geometry geometry;

    Attributes attributes;
    bool isCrowd = false;
    Author author = Author::unknown;
    bool isHidden = false;
    bool isLocked = false;

    SourceFields source;
    bool hasSourceGeometry = false;  ///< Whether the geometry in `source` is still current.

    /// Replaces the pixels, unless they are equal. The object becomes a mask, except that a polyline keeps its
    /// vertices so that it stays editable.
    void setRegion(Region newRegion, Author newAuthor);

    /// Replaces the vertices, and the pixels that they cover.
    void setGeometry(Geometry newGeometry, Region newRegion, Author newAuthor);

    /// Returns the bounds of the pixels, or of the vertices if there are no pixels.
    Box computeBounds() const;

    bool operator==(const ObjectRecord&) const = default;
};

/// Records are immutable once they are in a list, so snapshots and the undo history share them.
using ObjectPtr = std::shared_ptr<const ObjectRecord>;

inline bool isBoxWithoutMask(const ObjectRecord& object) {
    return object.geometry.kind == GeometryKind::box && object.region.empty();
}

/// Whether `lower` lies beneath `upper`.
inline bool isBeneath(const ObjectRecord& lower, const ObjectRecord& upper) {
    return std::pair(lower.zOrder, lower.id) < std::pair(upper.zOrder, upper.id);
}

}  // namespace dn
