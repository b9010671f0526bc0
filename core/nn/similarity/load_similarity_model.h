#pragma once

#include "core/domain/model.h"
#include "core/domain/similarity.h"

namespace dn {

/// Loads the pretrained encoder, which it shares with the default model, and downloads it if it is missing. Only the
/// device and precision of `options` are used.
/// `promptModel` is SAM, which refines the outlines, or null.
std::shared_ptr<const SimilarityModel> createSimilarityModel(const ModelOptions& options,
                                                             std::shared_ptr<const PromptModel> promptModel,
                                                             const Task& task);

/// createSimilarityModel with SAM, or with a notice if that is unavailable.
std::shared_ptr<const SimilarityModel> loadSimilarityModel(const ModelOptions& options, const Task& task);

}  // namespace dn
