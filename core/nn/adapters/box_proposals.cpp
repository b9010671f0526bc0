#include "core/nn/adapters/box_proposals.h"

namespace dn {

Tensor decodePredictedBoxes(const Tensor& predictions) {
    const Tensor distances = toChannelsLast(predictions.narrow(1, 1, 4).to(torch::kFloat))[0].clamp_max(6).exp();
    const auto centerGrids = torch::meshgrid({torch::arange(predictions.size(3), distances.options()) + 0.5,
                                              torch::arange(predictions.size(2), distances.options()) + 0.5},
                                             "xy");
    const Tensor centers = torch::stack(centerGrids, 2);
    return torch::cat({centers - distances.narrow(2, 0, 2), centers + distances.narrow(2, 2, 2)}, 2).flatten(0, 1);
}

std::vector<Proposal> selectBoxProposals(const Tensor& predictions, const Box& window, int maxCount) {
    const Tensor corners = decodePredictedBoxes(predictions).cpu();
    const Tensor objectness = predictions[0][0].flatten().to(torch::kFloat).sigmoid().cpu();
    const auto boxes = corners.accessor<float, 2>();
    const auto scores = objectness.accessor<float, 1>();
    const double cellWidth = window.width() / static_cast<double>(predictions.size(3));
    const double cellHeight = window.height() / static_cast<double>(predictions.size(2));

    std::vector<Proposal> candidates;
    for (std::int64_t cell = 0; cell < corners.size(0); ++cell) {
        const auto scaleCoordinate = [&](int index, double scale) {
            return static_cast<int>(std::lround(boxes[cell][index] * scale));
        };
        const Box box = Box{scaleCoordinate(0, cellWidth), scaleCoordinate(1, cellHeight),
                            scaleCoordinate(2, cellWidth), scaleCoordinate(3, cellHeight)}
                            .translated(window.x0, window.y0);
        if (const Box clipped = intersect(box, window); !clipped.empty()) candidates.push_back({clipped, scores[cell]});
    }

    // Soft-NMS: the score of a box that overlaps a selected one decays, so it ranks below other objects' boxes.
    constexpr double decaySigma = 0.3;
    constexpr double duplicateIou = 0.85;
    std::vector<Proposal> selected;
    while (std::ssize(selected) < maxCount && !candidates.empty()) {
        const Proposal best = selected.emplace_back(*std::ranges::max_element(candidates, {}, &Proposal::objectness));
        for (Proposal& candidate : candidates) {
            const double iou = computeIou(candidate.box, best.box);
            if (iou > 0)
                candidate.objectness *=
                    static_cast<float>(iou > duplicateIou ? 0 : std::exp(-iou * iou * iou / decaySigma));
        }
        std::erase_if(candidates, [](const Proposal& candidate) { return candidate.objectness == 0; });
    }
    return selected;
}

}  // namespace dn
