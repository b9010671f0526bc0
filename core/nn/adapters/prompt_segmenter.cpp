#include "core/nn/adapters/prompt_segmenter.h"

#include "core/domain/points.h"
#include "core/domain/tr.h"
#include "core/image/resample.h"
#include "core/nn/hints.h"

namespace dn {
namespace {

/// A click in crop pixel coordinates, with integer pixel centers.
struct Click {
    bool isInclude = true;
    double x = 0;
    double y = 0;
};

std::vector<Click> mapClicksToCrop(const Prompt& prompt, const Box& crop, int side) {
    const double scale = static_cast<double>(side) / crop.width();
    std::vector<Click> clicks;
    for (const bool isInclude : {true, false}) {
        for (const Point point : isInclude ? prompt.include : prompt.exclude) {
            if (!crop.contains(point)) continue;
            clicks.push_back(
                {isInclude, (point.x + 0.5 - crop.x0) * scale - 0.5, (point.y + 0.5 - crop.y0) * scale - 0.5});
        }
    }
    return clicks;
}

/// Interpolates bilinearly, to match the upsampling of the final mask.
float sampleLogit(const FloatMap& logits, const Click& click) {
    const double x = std::clamp(click.x, 0.0, logits.width() - 1.0);
    const double y = std::clamp(click.y, 0.0, logits.height() - 1.0);
    const int left = std::min(static_cast<int>(x), logits.width() - 2);
    const int top = std::min(static_cast<int>(y), logits.height() - 2);
    const auto interpolateRow = [&](int row) {
        return std::lerp(logits.at(left, row), logits.at(left + 1, row), x - left);
    };
    return static_cast<float>(std::lerp(interpolateRow(top), interpolateRow(top + 1), y - top));
}

bool isClickSatisfied(const FloatMap& logits, const Click& click) {
    return (sampleLogit(logits, click) > 0) == click.isInclude;
}

/// Clicks are hard constraints: adds a Gaussian to the logits around `click` so that their sign agrees with it.
void enforceClick(FloatMap& logits, const Click& click) {
    constexpr double sigma = 2.5;
    const double amplitude = (click.isInclude ? 2 : -2) - sampleLogit(logits, click);
    for (int y = 0; y < logits.height(); ++y) {
        for (int x = 0; x < logits.width(); ++x) {
            const double distance = std::hypot(x - click.x, y - click.y) / sigma;
            if (distance < 4) logits.at(x, y) += static_cast<float>(amplitude * std::exp(-distance * distance / 2));
        }
    }
}

/// Returns the bounding box of the positive logits, in image pixel coordinates.
Box computeForegroundBox(const FloatMap& logits, const Box& crop) {
    Box cells;
    for (int y = 0; y < logits.height(); ++y) {
        for (int x = 0; x < logits.width(); ++x) {
            if (logits.at(x, y) > 0) cells = unite(cells, makePixelBox({x, y}));
        }
    }
    const auto toPixel = [&](int cell, int roundUp) {
        return static_cast<int>((std::int64_t{cell} * crop.width() + roundUp) / logits.width());
    };
    const int ceilOffset = logits.width() - 1;
    return Box{toPixel(cells.x0, 0), toPixel(cells.y0, 0), toPixel(cells.x1, ceilOffset), toPixel(cells.y1, ceilOffset)}
        .translated(crop.x0, crop.y0);
}

/// Upsamples and thresholds the logits one row at a time, since a crop may have many megapixels.
CroppedMask thresholdLogits(const FloatMap& logits, const Box& crop, const Box& imageBounds) {
    const Box box = intersect(computeForegroundBox(logits, crop).expanded(1 + crop.width() / logits.width()),
                              intersect(crop, imageBounds));
    const FloatMap rows = resampleValues(logits, logits.bounds(), {crop.width(), logits.height()});
    Mask mask(box.size());
    for (int y = 0; y < box.height(); ++y) {
        const double sourceY =
            std::clamp((box.y0 + y + 0.5 - crop.y0) * rows.height() / crop.height() - 0.5, 0.0, rows.height() - 1.0);
        const int topRow = static_cast<int>(sourceY);
        const auto fraction = static_cast<float>(sourceY - topRow);
        const float* above = rows.row(topRow) + (box.x0 - crop.x0);
        const float* below = rows.row(std::min(topRow + 1, rows.height() - 1)) + (box.x0 - crop.x0);
        std::uint8_t* maskRow = mask.row(y);
        for (int x = 0; x < box.width(); ++x) maskRow[x] = above[x] + fraction * (below[x] - above[x]) > 0 ? 255 : 0;
    }
    return {box, std::move(mask)};
}

}  // namespace

NetworkPromptSegmenter::NetworkPromptSegmenter(EncodedView source) : source_(std::move(source)) {
    source_.features.semanticFeatures = Tensor();  // Without them, the decoder skips the class scores.
}

Features NetworkPromptSegmenter::selectFeatures(const Box& object, const Box& crop) const {
    const auto window = findCloseUpWindow(*source_.network, object, source_.view.window,
                                          getSpatialSize(source_.view.pixels), source_.image->bounds());
    if (!window) return source_.features;
    const std::scoped_lock lock(closeUpMutex_);
    if (closeUp_.window != *window)
        closeUp_ = source_.network->createView(*source_.image, *window, getCloseUpSize(*source_.network), false, {});
    return source_.network->computeFeatures(closeUp_, crop, false);
}

FloatMap NetworkPromptSegmenter::decode(const Prompt& prompt, const Box& crop, const Features& features) const {
    constexpr int maxCorrections = 3;
    const int side = source_.network->capabilities().cropSide;
    const std::array crops{Crop{crop, features}};
    const BoxDecoder decoder = source_.network->createBoxDecoder(
        crops, toTensor(resampleImage(*source_.image, crop, {side, side})).unsqueeze(0));
    const Tensor hints = makeEmptyHints(crop, side, source_.image->bounds());
    const auto runDecoder = [&] {
        const Tensor logits = decoder(hints.unsqueeze(0), nullptr).objectLogits.back()[0][0];
        drawPreviousMaskHint(hints, logits);
        return toFloatMap(logits);
    };

    const std::vector<Click> clicks = mapClicksToCrop(prompt, crop, side);
    std::vector<Click> pendingClicks = clicks;
    if (prompt.box) {
        drawBoxHint(hints, hint::userBox, crop, *prompt.box);
    } else {
        drawClickHint(hints, true, pendingClicks.front().x, pendingClicks.front().y);
        pendingClicks.erase(pendingClicks.begin());
    }

    // Users click on errors, so replay the clicks as corrections: each pass adds those that the current mask
    // contradicts.
    FloatMap logits = runDecoder();
    for (int correction = 1; !pendingClicks.empty(); ++correction) {
        const auto isSatisfied = [&logits](const Click& click) { return isClickSatisfied(logits, click); };
        const bool isLastPass = correction == maxCorrections || std::ranges::all_of(pendingClicks, isSatisfied);
        std::erase_if(pendingClicks, [&](const Click& click) {
            if (!isLastPass && isSatisfied(click)) return false;
            drawClickHint(hints, click.isInclude, click.x, click.y);
            return true;
        });
        logits = runDecoder();
    }
    // One adjustment may not overcome a large logit, or may undo a nearby click, so repeat.
    for (int iteration = 0; iteration < maxCorrections; ++iteration) {
        for (const Click& click : clicks) {
            if (!isClickSatisfied(logits, click)) enforceClick(logits, click);
        }
    }
    return logits;
}

Box NetworkPromptSegmenter::estimateObjectBox(const Prompt& prompt) const {
    constexpr int maxIterations = 4;
    const Box clickBounds = computeBoundingBox(prompt.include);
    Box estimate = clickBounds.expanded(source_.view.window.longerSide() / 6);
    for (int iteration = 0; iteration < maxIterations; ++iteration) {
        const Box crop = makeSquareCrop(estimate, 1.6);
        const Box refined = unite(
            clickBounds,
            intersect(computeForegroundBox(decode(prompt, crop, source_.features), crop), source_.image->bounds()));
        const bool hasConverged = computeIou(refined, estimate) > 0.75;
        estimate = refined;
        if (hasConverged) break;
    }
    return estimate;
}

CroppedMask NetworkPromptSegmenter::segmentPrompt(const Prompt& inputPrompt) const {
    Prompt prompt = inputPrompt;
    for (const auto* points : {&prompt.include, &prompt.exclude}) {
        for (const Point point : *points) {
            if (source_.image->bounds().contains(point)) continue;
            throw Error(i18n::tr("the point {},{} is outside the image of {}x{}", point.x, point.y,
                                 source_.image->width(), source_.image->height()));
        }
    }
    if (prompt.box) {
        const Box clipped = intersect(*prompt.box, source_.image->bounds());
        if (clipped.empty()) {
            const auto [x0, y0, x1, y1] = *prompt.box;
            throw Error(i18n::tr("the box {},{},{},{} is empty, or outside the image of {}x{}", x0, y0, x1, y1,
                                 source_.image->width(), source_.image->height()));
        }
        prompt.box = unite(clipped, computeBoundingBox(prompt.include));
    } else if (prompt.include.empty()) {
        throw Error(i18n::tr("a prompt needs a box or an included point"));
    }
    return runInInferenceMode(source_.network->runtime(), [&] {
        const Box object = prompt.box ? *prompt.box : estimateObjectBox(prompt);
        const Box crop = makeSquareCrop(object, prompt.box ? cropContextFactor : 1.4);
        return thresholdLogits(decode(prompt, crop, selectFeatures(object, crop)), crop, source_.image->bounds());
    });
}

}  // namespace dn
