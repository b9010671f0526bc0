#include "core/inference/clicked_objects.h"

#include <cmath>
#include <functional>

#include "core/image/bilinear.h"
#include "core/image/cropped_mask.h"
#include "core/image/resample.h"
#include "core/inference/prompt_refinement.h"

namespace dn {
namespace {

/// Returns the highest score of the channels that `isSelected` accepts, less the highest of the others.
LogitMask computeClassMargin(const ScoreMap& scores, const Box& window, const std::function<bool(int)>& isSelected) {
    LogitMask margin{ScoreMap(scores.size(), 1), window};
    for (std::int64_t cell = 0; cell < scores.size().area(); ++cell) {
        constexpr float lowestScore = -1e4F;
        float selectedScore = lowestScore;
        float otherScore = lowestScore;
        for (int channel = 0; channel < scores.channels(); ++channel) {
            float& maximum = isSelected(channel) ? selectedScore : otherScore;
            maximum = std::max(maximum, scores.data()[cell * scores.channels() + channel]);
        }
        margin.logits.data()[cell] = selectedScore - otherScore;
    }
    return margin;
}

ClickedObject selectRegion(LogitMask margin, Point click) {
    margin.keepComponentsAt({&click, 1});
    return {margin.toMask(), std::move(margin)};
}

ClickedObject selectInstance(LogitMask margin, CroppedMask instance) {
    const Mask cells =
        resampleIds(instance.mask, margin.window.translated(-instance.box.x0, -instance.box.y0), margin.logits.size());
    std::ranges::transform(margin.logits.values(), cells.pixels(), margin.logits.data(),
                           [](float logit, auto isInside) { return isInside != 0 ? logit : -std::abs(logit); });
    return {std::move(instance), std::move(margin)};
}

}  // namespace

std::vector<ClickedObject> listClickedObjects(const EncodedImage& source, Point click) {
    if (!source.window.contains(click)) return {};
    const ScoreMap scores = source.encoding->imageScorer->scoreImage();
    const Grid grid(source.window, scores.size());
    std::vector<float> clickScores(scores.channels());
    interpolateBilinear(scores, grid.xAxis.computeTap(click.x + 0.5), grid.yAxis.computeTap(click.y + 0.5),
                        clickScores);
    const auto clickedChannel = std::ranges::max_element(clickScores) - clickScores.begin();
    const auto background = findBackgroundIndex(source.info.classes);
    if (clickedChannel == background) return {};

    LogitMask classMargin =
        computeClassMargin(scores, source.window, [&](int channel) { return channel == clickedChannel; });
    if (auto instances = listInstanceMasks(source)) {
        const auto instance =
            std::ranges::find_if(*instances, [click](const CroppedMask& mask) { return containsPixel(mask, click); });
        if (instance == instances->end()) return {};
        return {selectInstance(std::move(classMargin), std::move(*instance))};
    }
    std::vector objects{selectRegion(std::move(classMargin), click)};
    // A model may confuse similar classes within one object.
    if (background && scores.channels() > 2) {
        objects.push_back(selectRegion(
            computeClassMargin(scores, source.window, [&](int channel) { return channel != background; }), click));
    }
    return objects;
}

}  // namespace dn
