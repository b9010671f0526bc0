#include "core/training/augmentation/click_simulation.h"

#include "core/image/objects.h"
#include "core/nn/hints.h"

namespace dn {
namespace {

struct ClickTarget {
    Point point;
    float edgeDistance = 0;
};

ClickTarget findClickTarget(const Mask& region) {
    ClickTarget target;
    target.point = findInnermostPoint(region, &target.edgeDistance).value_or(Point{});
    return target;
}

/// Users aim at the center of a region, with an error of up to a fraction of its distance to the edge.
void drawJitteredClick(const Tensor& hints, bool isInclude, const ClickTarget& target, RandomStream& rng) {
    const double maxOffset = rng.sampleBernoulli(0.6) ? 0.4 : 0.6 * target.edgeDistance;
    const double x = target.point.x + rng.sampleUniform(-maxOffset, maxOffset);
    drawClickHint(hints, isInclude, x, target.point.y + rng.sampleUniform(-maxOffset, maxOffset));
}

}  // namespace

void simulateInitialClick(const Tensor& hints, const Tensor& objectMask, RandomStream& rng) {
    if (const ClickTarget target = findClickTarget(toMask(objectMask.eq(1))); target.edgeDistance > 0)
        drawJitteredClick(hints, true, target, rng);
}

void simulateCorrectiveClicks(const Tensor& hints, const Tensor& objectMask, const Tensor& logits, RandomStream& rng) {
    drawPreviousMaskHint(hints, logits);
    const Tensor predictedMask = logits.gt(0);
    Mask falseNegatives = toMask(objectMask.eq(1) & ~predictedMask);
    Mask falsePositives = toMask(objectMask.eq(0) & predictedMask);
    for (int remainingClicks = rng.sampleBernoulli(0.4) ? 2 : 1; remainingClicks > 0; --remainingClicks) {
        const ClickTarget includeTarget = findClickTarget(falseNegatives);
        const ClickTarget excludeTarget = findClickTarget(falsePositives);
        const bool isInclude = includeTarget.edgeDistance >= excludeTarget.edgeDistance;
        const ClickTarget& target = isInclude ? includeTarget : excludeTarget;
        if (target.edgeDistance == 0) return;
        drawJitteredClick(hints, isInclude, target, rng);
        const int radius = static_cast<int>(2 * target.edgeDistance) + 6;
        (isInclude ? falseNegatives : falsePositives)
            .paste(Mask({2 * radius, 2 * radius}), {target.point.x - radius, target.point.y - radius});
    }
}

}  // namespace dn
