#include "ui/canvas/object_colors.h"

#include <bitset>
#include <ranges>

namespace dn::ui {
namespace {

constexpr int defaultColorCount = 12;

struct ObjectRun {
    int begin = 0;
    int end = 0;
    ObjectId index = 0;
};

/// Calls `visit(ObjectId, ObjectId)` at least once for each pair of different objects that are 8-connected in `box`.
template <class Visitor>
void forEachTouchingPair(const ObjectMap& objects, const Box& box, Visitor visit) {
    std::vector<ObjectRun> previousRuns;
    std::vector<ObjectRun> runs;
    for (int y = box.y0; y < box.y1; ++y) {
        previousRuns.swap(runs);
        runs.clear();
        auto first = previousRuns.begin();
        scanRuns(objects.row(y), box.x0, box.x1, [&](int begin, int end, ObjectId index) {
            if (index == 0) return;
            if (!runs.empty() && runs.back().end == begin) visit(runs.back().index, index);
            runs.push_back({begin, end, index});
            while (first != previousRuns.end() && first->end < begin) ++first;
            for (auto above = first; above != previousRuns.end() && above->begin <= end; ++above) {
                if (above->index != index) visit(above->index, index);
            }
        });
    }
}

}  // namespace

Rgb getObjectColor(std::uint8_t styleId) {
    // The first colors are the most distinct; further ones serve objects with many neighbors.
    static constexpr std::array<Rgb, defaultColorCount> colors{{{230, 159, 0},
                                                                {86, 180, 233},
                                                                {0, 190, 120},
                                                                {240, 120, 190},
                                                                {240, 228, 66},
                                                                {60, 100, 255},
                                                                {235, 60, 50},
                                                                {160, 235, 70},
                                                                {165, 90, 245},
                                                                {60, 235, 225},
                                                                {255, 200, 165},
                                                                {215, 215, 255}}};
    return styleId <= defaultColorCount ? colors.at(styleId - 1) : getDistinctColor(styleId);
}

void ObjectColors::reset(const LabelEditor& editor, bool colorsByObject) {
    colorsByObject_ = colorsByObject;
    for (std::size_t index = 1; index < styleIds_.size(); ++index) {
        if (const ObjectPtr& object = editor.objects().findByIndex(index)) assignDefaultStyle(*object);
    }
    resolveConflicts(editor, Box::fromSize(editor.size()));
}

void ObjectColors::applyChange(const LabelChange& change) {
    for (const auto& [before, after] : change.objects() | std::views::values) {
        const bool keepsStyle = before && after && before->isHidden == after->isHidden &&
                                (before->classId == ignoreId) == (after->classId == ignoreId);
        if (after && !keepsStyle) assignDefaultStyle(*after);
    }
}

bool ObjectColors::resolveConflicts(const LabelEditor& editor, const Box& box) {
    if (!colorsByObject_ || box.empty()) return false;
    const ObjectMap& objects = editor.labels().objects;
    std::vector<bool> isReassigned(styleIds_.size());
    bool hasChanged = false;
    forEachTouchingPair(objects, intersect(box.expanded(1), objects.bounds()), [&](ObjectId a, ObjectId b) {
        const std::uint8_t styleId = styleIds_[a];
        if (styleId != styleIds_[b] || styleId == Overlay::classStyleId || styleId == Overlay::hiddenStyleId) return;
        const ObjectId index = std::max(a, b);
        if (!isReassigned[index]) assignUnusedStyle(editor, index);
        isReassigned[index] = hasChanged = true;
    });
    return hasChanged;
}

void ObjectColors::assignDefaultStyle(const ObjectRecord& object) {
    const bool hasOwnColor = colorsByObject_ && object.classId != ignoreId;
    const auto visibleStyleId =
        static_cast<std::uint8_t>(hasOwnColor ? 1 + (object.id - 1) % defaultColorCount : Overlay::classStyleId);
    styleIds_[object.index] = object.isHidden ? Overlay::hiddenStyleId : visibleStyleId;
}

void ObjectColors::assignUnusedStyle(const LabelEditor& editor, ObjectId index) {
    const ObjectMap& objects = editor.labels().objects;
    std::bitset<256> isUsed;
    for (const Span& span : editor.objects().findByIndex(index)->region) {
        const Box neighborhood = intersect(Box{span.x0, span.y, span.x1, span.y + 1}.expanded(1), objects.bounds());
        for (int y = neighborhood.y0; y < neighborhood.y1; ++y) {
            scanRuns(objects.row(y), neighborhood.x0, neighborhood.x1,
                     [&](int /*begin*/, int /*end*/, ObjectId other) { isUsed.set(styleIds_[other]); });
        }
    }
    for (std::uint8_t styleId = 1; styleId < Overlay::hiddenStyleId; ++styleId) {
        if (isUsed[styleId]) continue;
        styleIds_[index] = styleId;
        return;
    }
}

}  // namespace dn::ui
