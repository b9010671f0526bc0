#include "core/evaluation/class_mapping.h"

namespace dn {

ClassMapping::ClassMapping(const ClassTable& modelClasses, const ClassTable& datasetClasses) {
    datasetIds_.fill(ignoreId);
    const auto background = findBackgroundIndex(datasetClasses);
    for (const ClassInfo& info : modelClasses) {
        if (const auto datasetIndex = findClassIndexByName(datasetClasses, info.name)) {
            datasetIds_[info.id] = datasetClasses[*datasetIndex].id;
            hasCommonClasses_ = hasCommonClasses_ || datasetIndex != background;
        } else {
            if (background) datasetIds_[info.id] = datasetClasses[*background].id;
            unknownToDataset_.push_back(info.name);
        }
    }
    for (const ClassInfo& info : datasetClasses) {
        if (!findClassIndexByName(modelClasses, info.name)) unknownToModel_.push_back(info.name);
    }
}

LabelMap ClassMapping::apply(LabelMap labels) const {
    for (ClassId& id : labels.pixels()) id = datasetIds_[id];
    return labels;
}

}  // namespace dn
