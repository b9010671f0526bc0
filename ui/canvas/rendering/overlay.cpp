#include "ui/canvas/rendering/overlay.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/project/labels/pixel_label.h"

namespace dn {
namespace {

/// Identifies what a screen pixel shows: the style index in the low byte, `objectStyleBit`, and the object id.
using Key = std::uint32_t;
constexpr Key transparentKey = ~Key{0};
constexpr Key objectStyleBit = 0x100;
constexpr int stripeWidth = 8;

/// The screen columns from the end of the previous run up to `end`. Adjacent runs have different keys.
struct KeyRun {
    int end;
    Key key;
};

const OverlayStyle& getKeyStyle(const Overlay& overlay, Key key) {
    return (key & objectStyleBit) != 0 ? overlay.objectStyles[key & 0xffU] : overlay.styles[key & 0xffU];
}

/// Samples the keys of each screen row of an area, with one extra column on each side for outline detection.
class KeySampler {
public:
    KeySampler(const RenderTarget& target, const Overlay& overlay, const Box& area)
        : target_(target), overlay_(overlay), firstColumn_(area.x0 - 1), endColumn_(area.x1 + 1) {
        const double ratio = static_cast<double>(overlay.ids->width()) / overlay.imageBox.width();
        for (int x = area.x0 - 1; x < endColumn_; ++x) {
            const double column = std::floor((target.toImageX(x) - overlay.imageBox.x0) * ratio);
            if (column < 0) {
                ++firstColumn_;
            } else if (column < overlay.ids->width()) {
                maskColumns_.push_back(static_cast<int>(column));
            }
        }
        for (int index = 0; index < std::ssize(maskColumns_); ++index)
            screenIndices_.resize(maskColumns_[index] - maskColumns_.front() + 1, index);
        screenIndices_.push_back(static_cast<int>(maskColumns_.size()));

        for (std::size_t id = 0; id < keys_.size(); ++id) {
            const OverlayStyle& style = overlay.styles[id];
            // Ids with equal styles share a key, so that no outline separates a merged class from its replacement.
            const auto canonicalId = std::ranges::find(overlay.styles, style) - overlay.styles.begin();
            keys_[id] = style.fillOpacity == 0 && !style.outlined ? transparentKey : static_cast<Key>(canonicalId);
        }
    }

    /// `runs` holds a nearby row, or nothing. Its length selects the faster of two equivalent methods.
    void sampleRow(int y, std::vector<KeyRun>& runs) const {
        constexpr std::size_t minMeanRunLength = 16;
        const bool hasShortRuns = runs.size() * minMeanRunLength > maskColumns_.size();
        runs.assign(1, {firstColumn_, transparentKey});
        const double ratio = static_cast<double>(overlay_.ids->height()) / overlay_.imageBox.height();
        const double row = std::floor((target_.toImageY(y) - overlay_.imageBox.y0) * ratio);
        if (row >= 0 && row < overlay_.ids->height() && !maskColumns_.empty()) {
            if (hasShortRuns && overlay_.objects != nullptr && overlay_.upperLayer == nullptr) {
                appendSampledRuns(static_cast<int>(row), runs);
            } else {
                appendRowRuns(static_cast<int>(row), runs);
            }
        }
        appendRun(runs, {endColumn_, transparentKey});
    }

private:
    static void appendRun(std::vector<KeyRun>& runs, KeyRun run) {
        if (run.key == runs.back().key) runs.pop_back();
        runs.push_back(run);
    }

    Key makeObjectKey(Key classKey, ObjectId object) const {
        const Key styleId = overlay_.objectStyleIds.empty() ? Overlay::classStyleId : overlay_.objectStyleIds[object];
        if (styleId == Overlay::hiddenStyleId) return transparentKey;
        return (styleId == Overlay::classStyleId ? classKey : styleId | objectStyleBit) | Key{object} << 9U;
    }

    /// Reads only the pixels under the screen columns, for a zoomed-out view of many small objects.
    void appendSampledRuns(int row, std::vector<KeyRun>& runs) const {
        const ClassId* ids = overlay_.ids->row(row);
        const ObjectId* objects = overlay_.objects->row(row);
        const std::span columns(maskColumns_);
        for (std::size_t index = 0; index < columns.size();) {
            const ClassId id = ids[columns[index]];
            const ObjectId object = objects[columns[index]];
            while (index < columns.size() && objects[columns[index]] == object && ids[columns[index]] == id) ++index;
            const Key key = keys_[id];
            const bool isOutlined = key != transparentKey && overlay_.styles[key].outlined;
            appendRun(runs, {firstColumn_ + static_cast<int>(index), isOutlined ? makeObjectKey(key, object) : key});
        }
    }

    /// Masks consist mostly of long runs, so this scans run ends in mask coordinates and reads the optional maps only
    /// where needed.
    void appendRowRuns(int row, std::vector<KeyRun>& runs) const {
        int idsEnd = 0;
        int upperLayerEnd = 0;
        for (int index = 0; index < std::ssize(maskColumns_);) {
            const int x = maskColumns_[index];
            if (x >= idsEnd) idsEnd = findRunEnd(overlay_.ids->row(row), x, maskColumns_.back() + 1);
            int end = idsEnd;
            Key key = keys_[overlay_.ids->at(x, row)];
            if (key != transparentKey && overlay_.upperLayer != nullptr) {
                if (x >= upperLayerEnd) upperLayerEnd = findRunEnd(overlay_.upperLayer->row(row), x, end);
                end = upperLayerEnd;
                if (!overlay_.isTransparentId[overlay_.upperLayer->at(x, row)]) key = transparentKey;
            }
            if (key != transparentKey && overlay_.objects != nullptr && overlay_.styles[key].outlined) {
                end = findRunEnd(overlay_.objects->row(row), x, end);
                key = makeObjectKey(key, overlay_.objects->at(x, row));
            }
            index = screenIndices_[end - maskColumns_.front()];
            appendRun(runs, {firstColumn_ + index, key});
        }
    }

    const RenderTarget& target_;
    const Overlay& overlay_;
    int firstColumn_;  ///< The first screen column that lies on the mask.
    int endColumn_;
    std::vector<int> maskColumns_;  ///< The mask column under each screen column, from `firstColumn_`.
    /// Inverse lookup: mask column - maskColumns_[0] to the first index at or after it.
    std::vector<int> screenIndices_;
    std::array<Key, 256> keys_{};
};

/// Alpha-blends a color into pixels. Works on 16-bit halves, because every SIMD instruction set has 16-bit
/// multiplication.
class AlphaBlender {
public:
    explicit AlphaBlender(const OverlayStyle& style)
        : backgroundWeight_(static_cast<std::uint16_t>(256 - style.fillOpacity - style.fillOpacity / 128)) {
        const auto color = std::bit_cast<Halves>(PixelBlock{} + packArgb(style.color));
        const auto colorWeight = static_cast<std::uint16_t>(256 - backgroundWeight_);
        low_ = (color & 0xff) * colorWeight;
        high_ = (color >> 8) * colorWeight;
    }

    void apply(std::uint32_t* pixels, int count) const {
        for (; count >= blockSize; count -= blockSize, pixels += blockSize) {
            PixelBlock block;
            std::memcpy(&block, pixels, sizeof block);
            block = blendBlock(block);
            std::memcpy(pixels, &block, sizeof block);
        }
        for (; count > 0; --count, ++pixels) *pixels = blendBlock(PixelBlock{*pixels})[0];
    }

private:
    // Explicit vectors, because the compiler's own vectorization of these loops is three times slower.
    static constexpr int blockSize = 4;
    using PixelBlock [[gnu::vector_size(4 * blockSize)]] = std::uint32_t;
    using Halves [[gnu::vector_size(4 * blockSize)]] = std::uint16_t;

    PixelBlock blendBlock(PixelBlock block) const {
        const auto halves = std::bit_cast<Halves>(block);
        const Halves low = (halves & 0xff) * backgroundWeight_ + low_;
        const Halves high = (halves >> 8) * backgroundWeight_ + high_;
        return std::bit_cast<PixelBlock>((low >> 8) | (high & 0xff00));
    }

    std::uint16_t backgroundWeight_;
    /// The premultiplied color added to each half's low and high byte, times 256.
    Halves low_{};
    Halves high_{};
};

void fillRun(std::uint32_t* row, Span run, const OverlayStyle& style) {
    const AlphaBlender blender(style);
    if (!style.hatched) return blender.apply(row + run.x0, run.x1 - run.x0);
    for (int stripe = run.x0 - (run.x0 + run.y) % (2 * stripeWidth); stripe < run.x1; stripe += 2 * stripeWidth) {
        const int start = std::max(stripe, run.x0);
        blender.apply(row + start, std::min(stripe + stripeWidth, run.x1) - start);
    }
}

void drawOutlineSpan(std::uint32_t* row, Span span, const OverlayStyle& style) {
    const std::uint32_t color = packArgb(style.color);
    // The two periods differ, so that diagonal edges are dashed too.
    for (int x = span.x0; x < span.x1; ++x)
        row[x] = style.dashed && (x / 4 + span.y / 6) % 2 != 0 ? packArgb({}) : color;
}

/// Outlines the pixels of `span` where the adjacent row has a different key. Returns the last run visited in that row.
const KeyRun* drawHorizontalOutline(const KeyRun* adjacentRun, Key key, Span span, std::uint32_t* row,
                                    const OverlayStyle& style) {
    for (int x = span.x0; x < span.x1; x = adjacentRun->end) {
        while (adjacentRun->end <= x) ++adjacentRun;
        if (adjacentRun->key != key) drawOutlineSpan(row, {span.y, x, std::min(adjacentRun->end, span.x1)}, style);
    }
    return adjacentRun;
}

void drawOverlayRows(const RenderTarget& target, const Overlay& overlay, const KeySampler& sampler, const Box& area) {
    std::vector<KeyRun> previousRuns;
    std::vector<KeyRun> currentRuns;
    std::vector<KeyRun> nextRuns;
    sampler.sampleRow(area.y0 - 1, currentRuns);
    sampler.sampleRow(area.y0, nextRuns);
    for (int y = area.y0; y < area.y1; ++y) {
        previousRuns.swap(currentRuns);
        currentRuns.swap(nextRuns);
        sampler.sampleRow(y + 1, nextRuns);
        std::uint32_t* row = target.row(y);
        const KeyRun* runAbove = previousRuns.data();
        const KeyRun* runBelow = nextRuns.data();
        for (std::size_t i = 1; i < currentRuns.size(); ++i) {
            const int start = currentRuns[i - 1].end;
            const auto [end, key] = currentRuns[i];
            const Span span{y, std::max(start, area.x0), std::min(end, area.x1)};
            if (key == transparentKey || span.x0 >= span.x1) continue;
            const OverlayStyle& style = getKeyStyle(overlay, key);
            if (style.fillOpacity != 0) fillRun(row, span, style);
            if (!style.outlined) continue;
            if (start == span.x0) drawOutlineSpan(row, {y, start, start + 1}, style);
            if (end == span.x1) drawOutlineSpan(row, {y, end - 1, end}, style);
            runAbove = drawHorizontalOutline(runAbove, key, span, row, style);
            runBelow = drawHorizontalOutline(runBelow, key, span, row, style);
        }
    }
}

}  // namespace

void drawOverlay(const RenderTarget& target, const Overlay& overlay) {
    const Box area = target.mapToScreenArea(overlay.imageBox);
    if (area.empty() || overlay.ids == nullptr || overlay.ids->empty()) return;
    const KeySampler sampler(target, overlay, area);
    drawInBands(area, [&](const Box& band) { drawOverlayRows(target, overlay, sampler, band); });
}

}  // namespace dn
