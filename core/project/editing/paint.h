#pragma once

#include "core/project/editing/label_editor.h"

namespace dn {

/// Which existing pixels an edit may overwrite. Locked and hidden classes and objects are never overwritten.
enum class OverwritePolicy : std::uint8_t { unpainted, background, everything };

/// Flags the stored class ids that an edit may overwrite.
ClassLookupTable<bool> getWritableClasses(const ProjectSettings& settings, OverwritePolicy overwritePolicy);

/// Flags the stored ids that count as unpainted.
ClassLookupTable<bool> findUnpaintedIds(const ProjectSettings& settings);

inline bool isWritable(const ObjectRecord& object, const ClassLookupTable<bool>& writable) {
    return writable[object.classId] && !object.isLocked && !object.isHidden;
}

/// Returns the pixels of the normalized `region` whose top label may be overwritten.
Region selectWritablePixels(const LabelEditor& editor, const Region& region, const ClassLookupTable<bool>& writable);

/// Returns a new object of class `id` without pixels, or a record with the id 0 if that class has no objects. Throws
/// Error above 65,535 objects.
ObjectRecord createPaintTarget(const LabelEditor& editor, const ProjectSettings& settings, ClassId id);

/// Returns the change by which a person paints the normalized `region` with `target`: an object, or the result of
/// createPaintTarget. It replaces the labels that `overwritePolicy` permits, and stops at the rest. But if the project
/// allows overlap, an object gains all of the pixels and no other changes, and `unpaintedId` erases only the top layer.
LabelChange makePaintChange(const LabelEditor& editor, const ProjectSettings& settings, const Region& region,
                            ObjectRecord target, OverwritePolicy overwritePolicy);

/// Returns the change that replaces the pixels of `object`, a new one or an edited copy of an existing one, with
/// `region`. It stops at other objects unless the project allows overlap. The result has `geometry`, except that a
/// polygon that was stopped becomes a mask. An existing object that is left without pixels is removed.
LabelChange makeReshapeChange(const LabelEditor& editor, const ProjectSettings& settings, ObjectRecord object,
                              const Region& region, Author author, Geometry geometry = {});

/// Returns a visible, unlocked object of `classId`, other than `excludedId`, that overlaps or is adjacent to `region`.
ObjectPtr findTouchingObject(const LabelEditor& editor, const Region& region, ClassId classId,
                             const ClassLookupTable<ClassId>& idRemap, RecordId excludedId = 0);

/// Counts the pixels of `region` per class id.
ClassLookupTable<std::int64_t> countPixelsPerClass(const Labels& labels, const Region& region);

}  // namespace dn
