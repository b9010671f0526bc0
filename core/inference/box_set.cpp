#include "core/inference/box_set.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace dn {

int BoxEdits::add(const Box& box) {
    const int id = manualBoxes.empty() ? firstAddedBoxId : std::max(firstAddedBoxId, manualBoxes.rbegin()->first + 1);
    manualBoxes[id] = box;
    return id;
}

std::vector<BoxResult> applyBoxEdits(const std::vector<Proposal>& proposals, const BoxEdits& edits,
                                     const std::vector<BoxResult>& previousBoxes) {
    std::vector<BoxResult> boxes;
    boxes.reserve(proposals.size() + edits.manualBoxes.size());
    for (const Proposal& proposal : proposals) {
        boxes.push_back({static_cast<int>(boxes.size()), proposal.box, proposal.objectness});
    }
    for (const auto& [id, box] : edits.manualBoxes) {
        if (id >= firstAddedBoxId) {
            boxes.push_back({id, box});
        } else if (id < std::ssize(proposals)) {
            boxes[id] = {id, box};
        }
    }

    std::vector<int> indicesByArea(boxes.size());
    std::ranges::iota(indicesByArea, 0);
    std::ranges::stable_sort(indicesByArea, std::greater(), [&](int index) { return boxes[index].box.area(); });
    for (int rank = 0; rank < std::ssize(indicesByArea); ++rank) {
        BoxResult& result = boxes[indicesByArea[rank]];
        result.isEnabled =
            !edits.disabledIds.contains(result.id) && (!edits.largestBoxLimit || rank < *edits.largestBoxLimit);
        const auto previous = std::ranges::find(previousBoxes, result.box, &BoxResult::box);
        if (previous == previousBoxes.end()) continue;
        result.scores = previous->scores;
        result.objectLogits = previous->objectLogits;
    }
    return boxes;
}

}  // namespace dn
