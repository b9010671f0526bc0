#pragma once

#include <vector>

#include "core/domain/option.h"

namespace dn {

/// Sigmas are standard deviations, in pixels of the score map or, for `colorSigma`, in color levels (0..255).
struct CrfOptions {
    double smoothSigma = 1;
    double smoothWeight = 3;
    double edgeSigma = 30;
    double colorSigma = 5;
    double edgeWeight = 4;
    int iterations = 5;
    bool normalize = true;

    std::vector<Option> options();
    bool operator==(const CrfOptions&) const = default;
};

}  // namespace dn
