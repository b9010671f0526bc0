#include "core/review/label_errors.h"

#include <algorithm>

#include "core/review/review_queue.h"

namespace dn {
namespace {

constexpr double minLearnedIou = 0.5;
constexpr double maxContradictedFraction = 1.0 / 3;

/// Judges a class by the other images, or by `image` if no other image labels it or has it predicted.
bool isClassLearned(ClassId id, const LabelComparison& image, const ClassLookupTable<ClassOverlap>& totals) {
    const auto found = image.overlaps.find(id);
    const ClassOverlap own = found != image.overlaps.end() ? found->second : ClassOverlap();
    const std::int64_t otherUnionCount = totals[id].countUnion() - own.countUnion();
    if (otherUnionCount > 0)
        return totals[id].intersectionCount - own.intersectionCount >= minLearnedIou * otherUnionCount;
    return own.labeledCount == 0 || own.intersectionCount >= minLearnedIou * own.countUnion();
}

}  // namespace

std::vector<Disagreement> selectLabelErrors(std::span<const LabelComparison> comparisons) {
    ClassLookupTable<ClassOverlap> totals{};
    for (const LabelComparison& image : comparisons) {
        for (const auto& [id, overlap] : image.overlaps) totals[id] += overlap;
    }
    std::vector<Disagreement> errors;
    for (const LabelComparison& image : comparisons) {
        Disagreement& maximum = errors.emplace_back();
        for (const auto& [classPair, candidate] : image.disagreements) {
            if (candidate.value > maximum.value && isClassLearned(classPair.first, image, totals) &&
                isClassLearned(classPair.second, image, totals))
                maximum = candidate;
        }
    }
    const auto contradictedCount =
        std::ranges::count_if(errors, [](const Disagreement& error) { return error.value >= labelErrorThreshold; });
    if (contradictedCount - 1 > maxContradictedFraction * (std::ssize(errors) - 1))
        std::ranges::fill(errors, Disagreement());
    return errors;
}

}  // namespace dn
