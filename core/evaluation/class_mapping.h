#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/domain/class_table.h"

namespace dn {

/// Maps a model's class ids to a dataset's by name. A class that the dataset lacks maps to its background, which is how
/// its ground truth labels such objects. If there is no background, it maps to `ignoreId`, which always counts as an
/// error.
class ClassMapping {
public:
    ClassMapping(const ClassTable& modelClasses, const ClassTable& datasetClasses);

    LabelMap apply(LabelMap labels) const;

    /// The data set's classes that the model can never predict.
    const std::vector<std::string>& unknownToModel() const { return unknownToModel_; }

    /// The model's classes that the data set lacks.
    const std::vector<std::string>& unknownToDataset() const { return unknownToDataset_; }

    /// Whether the model and the dataset share a class other than the background.
    bool hasCommonClasses() const { return hasCommonClasses_; }

private:
    std::array<ClassId, 256> datasetIds_{};
    std::vector<std::string> unknownToModel_;
    std::vector<std::string> unknownToDataset_;
    bool hasCommonClasses_ = false;
};

}  // namespace dn
