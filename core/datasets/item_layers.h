#pragma once

#include "core/datasets/dataset_index.h"
#include "core/project/labels/annotation.h"

namespace dn {

/// Sets `item.loadLayers`, and derives `item.loadLabels` from it.
void setLayerLoader(DatasetItem& item, std::optional<ClassId> background, std::function<LabelLayers(Size)> loadLayers);

/// Returns the layers of a labeled item of any format.
LabelLayers loadItemLayers(const DatasetItem& item, Size size);

/// Like flattenFinalLayers, but the object map is empty if the foreground consists of class regions only.
Labels flattenItemLayers(const LabelLayers& layers, std::optional<ClassId> background);

/// Whether no pixel has a label, as in an image that has only boxes.
bool hasNoLabeledPixels(const LabelLayers& layers);

/// Returns an approved annotation, or an unpainted one in progress if no pixel has a label.
Annotation makeImportedAnnotation(LabelLayers layers);

}  // namespace dn
