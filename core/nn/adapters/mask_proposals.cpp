#include "core/nn/adapters/mask_proposals.h"

#include <cmath>

#include "core/image/bilinear.h"
#include "core/image/objects.h"
#include "core/image/resample.h"

namespace dn {

std::vector<Proposal> extractMaskProposals(const ScoreMap& scores, const FloatMap& coreLogits,
                                           std::optional<int> backgroundIndex, const Box& window, int maxCount) {
    constexpr int minCoreCells = 3;
    Labels labels{LabelMap(coreLogits.size()), {}};
    LabelMap coreMask(coreLogits.size());
    for (int y = 0; y < coreLogits.height(); ++y) {
        for (int x = 0; x < coreLogits.width(); ++x) {
            const float* pixel = scores.at(x, y);
            const bool isObject = std::max_element(pixel, pixel + scores.channels()) - pixel != backgroundIndex;
            labels.classes.at(x, y) = isObject ? 1 : 0;
            coreMask.at(x, y) = isObject && coreLogits.at(x, y) > 0 ? 1 : 0;
        }
    }
    labels.objects = labelConnectedComponents(coreMask, 0, minCoreCells);
    growObjects(labels.classes, labels.objects);

    const Grid grid(window, coreLogits.size());
    std::vector<Proposal> proposals;
    for (const ObjectInfo& object : listObjects(labels)) {
        const Box& cells = object.box;
        const Box box = grid.mapToPixels(cells);
        if (box.empty()) continue;
        Mask mask(cells.size());
        float maxLogit = 0;
        for (int y = cells.y0; y < cells.y1; ++y) {
            for (int x = cells.x0; x < cells.x1; ++x) {
                if (labels.objects.at(x, y) != object.id) continue;
                mask.at(x - cells.x0, y - cells.y0) = 255;
                maxLogit = std::max(maxLogit, coreLogits.at(x, y));
            }
        }
        proposals.push_back({box, 1 / (1 + std::exp(-maxLogit)), resampleIds(mask, mask.bounds(), box.size())});
    }
    std::ranges::stable_sort(proposals, std::greater(), &Proposal::objectness);
    proposals.resize(std::min<std::size_t>(maxCount, proposals.size()));
    return proposals;
}

}  // namespace dn
