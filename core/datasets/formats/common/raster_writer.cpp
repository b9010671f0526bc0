#include "core/datasets/formats/common/raster_writer.h"

#include <set>

#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/datasets/item_layers.h"

namespace dn {

void RasterWriter::addEntry(const ExportEntry& entry) {
    if (!entry.item->loadLayers && holdsClassRegions()) {
        if (!isPreview()) addImage(entry, entry.item->loadLabels(entry.size));
        return;
    }
    const LabelLayers layers = loadItemLayers(*entry.item, entry.size);
    countLosses(entry, layers);
    if (!isPreview()) addImage(entry, flattenItemLayers(layers, backgroundClassId()));
}

void RasterWriter::countLosses(const ExportEntry& entry, const LabelLayers& layers) const {
    if (!holdsClassRegions()) listExportedObjects(entry, layers);
    if (const auto source = parseImageSource(layers.source)) addLoss(entry, Loss::tags, source->tagCount);
    const std::vector<ObjectPtr> objects = layers.objects.list();
    std::set<int> coveredIndices;
    for (const Overlap& overlap : findOverlaps(objects, entry.size)) coveredIndices.insert(overlap.lower);
    for (int index = 0; index < std::ssize(objects); ++index) {
        const ObjectRecord& object = *objects[index];
        if (object.classId == ignoreId || object.classId == backgroundClassId()) continue;
        if (object.region.empty()) {
            addLoss(entry, isBoxWithoutMask(object) ? Loss::boxes : Loss::objectsWithoutPixels);
            continue;
        }
        const ObjectSource source = parseObjectSource(object.source).value_or(ObjectSource());
        if (coveredIndices.contains(index)) addLoss(entry, Loss::overlap);
        if (object.geometry.kind != GeometryKind::mask) addLoss(entry, Loss::vertices);
        if (!object.attributes.empty()) addLoss(entry, Loss::attributes);
        if (object.isCrowd) addLoss(entry, Loss::crowds);
        if (source.hasKeypoints) addLoss(entry, Loss::keypoints);
        if (source.hasOtherFields) addLoss(entry, Loss::otherFields);
    }
}

}  // namespace dn
