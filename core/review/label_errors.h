#pragma once

#include <span>
#include <vector>

#include "core/review/disagreement.h"

namespace dn {

/// Returns, for each approved image, its largest disagreement that is evidence against its labels, or an empty one. A
/// model is judged by the other images, since an error in this one lowers its score there:
/// - A disagreement counts only if the model has learned both the labeled and the predicted class.
/// - None counts if the model also contradicts more than a third of the other images.
std::vector<Disagreement> selectLabelErrors(std::span<const LabelComparison> comparisons);

}  // namespace dn
