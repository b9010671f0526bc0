#include "core/datasets/losses.h"

#include <utility>

#include "core/datasets/diagnostics.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

Message describeLoss(Loss loss, std::size_t count) {
    switch (loss) {
        case Loss::boxes:
            return i18n::tr("Boxes without a mask, whose background becomes ignored pixels: {}", count);
        case Loss::objectsWithoutPixels:
            return i18n::tr("Polylines, points and other objects without pixels, which are left out: {}", count);
        case Loss::overlap:
            return i18n::tr("Objects that lose the pixels that other objects overlap: {}", count);
        case Loss::zOrder:
            return i18n::tr("Objects that lose their z-order above a smaller object: {}", count);
        case Loss::holes:
            return i18n::tr("Objects whose holes are filled: {}", count);
        case Loss::vertices:
            return i18n::tr("Polygons, polylines and points that keep their pixels but lose their vertices: {}", count);
        case Loss::boundaryPixels:
            return i18n::tr("Edited polygons whose boundary pixels differ by this format's fill rule: {}", count);
        case Loss::strokeWidth:
            return i18n::tr("Polylines and points whose width other programs do not read: {}", count);
        case Loss::attributes:
            return i18n::tr("Objects that lose their attributes: {}", count);
        case Loss::crowds:
            return i18n::tr("Crowds that become ordinary objects: {}", count);
        case Loss::keypoints:
            return i18n::tr("Objects that lose their keypoints: {}", count);
        case Loss::otherFields:
            return i18n::tr("Objects that lose fields of their source format, such as a score or a group: {}", count);
        case Loss::tags:
            return i18n::tr("Image tags and shapes without a label, which are left out: {}", count);
        case Loss::ids:
            return i18n::tr("Objects that get a new id, because another object has theirs: {}", count);
        case Loss::ignoredPixels:
            return i18n::tr("Areas of ignored (void) pixels that become background: {}", count);
        case Loss::backgroundShapes:
            return i18n::tr("Background shapes, which are subtracted from the objects beneath them: {}", count);
        case Loss::specks:
            return i18n::tr("Specks too small to count as objects, which are left out: {}", count);
    }
    std::unreachable();
}

}  // namespace

void LossCounter::add(Loss loss, const std::string& imageName, std::size_t objectCount) {
    if (objectCount == 0) return;
    const std::scoped_lock lock(mutex_);
    Count& count = counts_[loss];
    count.objectCount += objectCount;
    count.imageNames.insert(imageName);
}

std::vector<Message> LossCounter::listMessages() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Message> messages;
    messages.reserve(counts_.size());
    for (const auto& [loss, count] : counts_)
        messages.push_back(appendImageNames(describeLoss(loss, count.objectCount), count.imageNames));
    return messages;
}

}  // namespace dn
