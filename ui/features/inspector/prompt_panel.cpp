#include "ui/features/inspector/prompt_panel.h"

#include <QLabel>
#include <QVBoxLayout>

#include "core/image/cropped_mask.h"
#include "core/image/resample.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/inspector/box_rendering.h"
#include "ui/features/inspector/image_strip.h"
#include "ui/inference/prompt_controller.h"

namespace dn::ui {
namespace {

constexpr Size promptTileSize{224, 224};
constexpr Rgb selectedMaskTint{255, 200, 0};
constexpr Rgb otherMaskTint{80, 160, 255};

/// Renders `mask` over the square `crop` of `image`.
QImage renderPromptTile(const Image& image, const Box& crop, const CroppedMask& mask, Rgb tint) {
    return renderMaskedImage(resampleImage(image, crop, promptTileSize),
                             resampleIds(mask.mask, crop.translated(-mask.box.x0, -mask.box.y0), promptTileSize), tint);
}

std::vector<ImageStrip::Tile> renderPromptTrace(const PromptTrace& trace) {
    const Image& image = *trace.image;
    const std::vector<MaskCandidate>& candidates = trace.candidates->candidates;
    Box bounds;
    for (const MaskCandidate& candidate : candidates) bounds = unite(bounds, computeTightBounds(candidate.mask));
    if (bounds.empty()) return {};

    std::vector<ImageStrip::Tile> tiles;
    tiles.reserve(candidates.size() + 2);
    for (int index = 0; index < std::ssize(candidates); ++index) {
        tiles.push_back({PromptPanel::tr("%1: score %2").arg(index + 1).arg(candidates[index].score, 0, 'f', 2),
                         renderPromptTile(image, makeSquareCrop(bounds), candidates[index].mask,
                                          index == trace.selectedIndex ? selectedMaskTint : otherMaskTint)});
    }
    if (trace.refinedMask) {
        const CroppedMask& selectedMask = candidates[trace.selectedIndex].mask;
        const Box crop =
            makeSquareCrop(unite(computeTightBounds(selectedMask), computeTightBounds(*trace.refinedMask)));
        tiles.push_back(
            {PromptPanel::tr("Before refinement"), renderPromptTile(image, crop, selectedMask, selectedMaskTint)});
        tiles.push_back(
            {PromptPanel::tr("After refinement"), renderPromptTile(image, crop, *trace.refinedMask, selectedMaskTint)});
    }
    return tiles;
}

}  // namespace

PromptPanel::PromptPanel(const PromptController& promptController)
    : promptController_(promptController),
      summaryLabel_(makePlainLabel("prompt-summary")),
      imageStrip_(new ImageStrip) {
    imageStrip_->setObjectName("prompt-masks");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 2);
    column->addWidget(summaryLabel_);
    column->addWidget(imageStrip_, 1);
    connect(&promptController, &PromptController::latestTraceChanged, this, &PromptPanel::updateTiles);
    connect(&renderJobs_, &JobRunner::failed, summaryLabel_, &QLabel::setText);
}

void PromptPanel::showEvent(QShowEvent* /*event*/) { updateTiles(); }

void PromptPanel::updateTiles() {
    if (!isVisible()) return;
    const PromptTrace& trace = promptController_.latestTrace();
    if (!trace.candidates) {
        renderJobs_.cancelJobs();
        summaryLabel_->setText(tr("Prompt SAM with Box and Clicks to see its candidate masks."));
        imageStrip_->setTiles({});
        return;
    }
    summaryLabel_->setText(tr("Candidate %1 of %2 is selected. A score is the model's estimate of the mask's IoU.")
                               .arg(trace.selectedIndex + 1)
                               .arg(trace.candidates->candidates.size()));
    renderJobs_.replaceJobs([this, trace](const JobContext& job) {
        job.postResult([this, tiles = renderPromptTrace(trace)] { imageStrip_->setTiles(tiles); });
    });
}

}  // namespace dn::ui
