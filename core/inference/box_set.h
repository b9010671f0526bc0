#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/domain/model.h"
#include "core/inference/segment.h"

namespace dn {

/// A proposal's id is its 0-based rank. Ids of user-added boxes start here.
inline constexpr int firstAddedBoxId = maxProposals;

/// The user's changes to an image's boxes, by box id.
struct BoxEdits {
    std::set<int> disabledIds;
    std::map<int, Box> manualBoxes;      ///< Moved proposals and added boxes.
    std::optional<int> largestBoxLimit;  ///< If set, only this many of the largest boxes are enabled.

    /// Returns the new box's id.
    int add(const Box& box);
    bool operator==(const BoxEdits&) const = default;
};

/// One box of an image, with the network's output for it.
struct BoxResult {
    int id = 0;
    Box box;                          ///< Before makeSquareCrop.
    std::optional<float> objectness;  ///< nullopt for a box that the user added or moved.
    bool isEnabled = true;            ///< Whether the box is included in the aggregate.
    std::shared_ptr<const BoxScores> scores;
    /// BoxScores::computeObjectLogits; cached even when `scores` is not.
    std::shared_ptr<const FloatMap> objectLogits;
};

/// Returns `proposals` with `edits` applied, sorted by id. A box that is also in `previousBoxes` reuses its scores.
std::vector<BoxResult> applyBoxEdits(const std::vector<Proposal>& proposals, const BoxEdits& edits,
                                     const std::vector<BoxResult>& previousBoxes);

}  // namespace dn
