#pragma once

#include "core/domain/crf_options.h"
#include "core/domain/score_map.h"
#include "core/domain/task.h"

namespace dn {

/// Mean-field inference in a fully connected Potts CRF (Krähenbühl and Koltun, 2011), with -log `probabilities` as the
/// unary term. `image` must have the size of `probabilities`. Returns the marginals.
ScoreMap runDenseCrf(const Image& image, const ScoreMap& probabilities, const CrfOptions& options, const Task& task);

}  // namespace dn
