#pragma once

#include <cstdint>
#include <set>

namespace dn {

/// The images that a set of weights has trained on, in its own run or in those that it started from. A score on them
/// would be too high.
struct TrainingHistory {
    std::set<std::uint32_t> imageHashes;  ///< IndexedSample::imageHash.
    int heldOutBand = -1;                 ///< The band that was held out of all these images; -1 for none.
};

}  // namespace dn
