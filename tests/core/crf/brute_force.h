#pragma once

#include "core/crf/dense_crf.h"

namespace dn::test {

/// Reference mean-field inference that sums over all pixel pairs in double precision.
ScoreMap runBruteForceCrf(const Image& image, const ScoreMap& probabilities, const CrfOptions& options);

}  // namespace dn::test
