#include "ui/features/inspector/stages/inference_status.h"

#include <QCoreApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "core/inference/box_inspection.h"
#include "core/inference/probabilities.h"

namespace dn::ui {

InferenceStatus::InferenceStatus(const InspectionState& inspection)
    : inspection_(inspection),
      pixelLabel_(new QLabel),
      progressBar_(new QProgressBar),
      cancelButton_(new QToolButton),
      resumeButton_(new QToolButton) {
    pixelLabel_->setObjectName("reading");
    pixelLabel_->setTextFormat(Qt::PlainText);
    progressBar_->setFixedSize(200, fontMetrics().height() + 2);
    progressBar_->setAccessibleName(tr("Progress of segmentation"));
    cancelButton_->setObjectName("cancel-inference");
    cancelButton_->setText(tr("Cancel"));
    cancelButton_->setToolTip(tr("Stop segmenting this image"));
    resumeButton_->setObjectName("resume-inference");
    resumeButton_->setText(tr("Segment"));
    resumeButton_->setToolTip(tr("This image has no prediction yet"));
    setFixedHeight(fontMetrics().height() + 4);  // Avoids a status bar relayout when a button appears.
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{pixelLabel_, progressBar_, cancelButton_, resumeButton_}) {
        row->addWidget(widget);
    }

    SegmentationController* segmentation = &inspection.segmentationController();
    progressDelayTimer_.setSingleShot(true);
    progressDelayTimer_.setInterval(250);
    connect(&progressDelayTimer_, &QTimer::timeout, this, &InferenceStatus::updateControls);
    connect(cancelButton_, &QToolButton::clicked, segmentation, &SegmentationController::cancel);
    connect(resumeButton_, &QToolButton::clicked, segmentation, &SegmentationController::resume);
    connect(segmentation, &SegmentationController::busyChanged, this, [this](bool busy) {
        if (busy && progressBar_->isHidden()) progressDelayTimer_.start();
        updateControls();
    });
    const auto showProgress = [this](const QString& activity, qint64 done, qint64 total) {
        progressBar_->setFormat(total > 0 ? activity + "  %p%" : activity);
        progressBar_->setValue(total > 0 ? static_cast<int>(100 * done / total) : 0);
    };
    connect(&inspection.modelManager(), &ModelManager::progressChanged, this, showProgress);
    connect(segmentation, &SegmentationController::progressChanged, this, showProgress);
    connect(segmentation, &SegmentationController::predictionChanged, this, &InferenceStatus::updateControls);
    connect(segmentation, &SegmentationController::resultChanged, this, &InferenceStatus::updateControls);
    connect(segmentation, &SegmentationController::predictionChanged, this, &InferenceStatus::updatePixelLabel);
    connect(&inspection, &InspectionState::viewChanged, this, &InferenceStatus::updatePixelLabel);
    connect(&inspection, &InspectionState::viewChanged, this, &InferenceStatus::updateControls);
    updateControls();
}

void InferenceStatus::trackPointer(const Canvas& canvas, bool isComparisonCanvas) {
    connect(&canvas, &Canvas::moved, this, [this, isComparisonCanvas](const PointerEvent& pointer) {
        hoveredPixel_ = pointer.pixel;
        isOverComparisonCanvas_ = isComparisonCanvas;
        updatePixelLabel();
    });
    connect(&canvas, &Canvas::pointerLeft, this, [this] {
        hoveredPixel_.reset();
        updatePixelLabel();
    });
}

void InferenceStatus::updateControls() {
    const SegmentationController& segmentation = inspection_.segmentationController();
    const bool showProgress = segmentation.isBusy() && !progressDelayTimer_.isActive();
    progressBar_->setVisible(showProgress);
    cancelButton_->setVisible(showProgress);
    resumeButton_->setVisible(!segmentation.isBusy() && segmentation.image() && !segmentation.isUpToDate());
}

void InferenceStatus::updatePixelLabel() {
    const auto& comparison = inspection_.comparison();
    const View view = isOverComparisonCanvas_ && comparison ? comparison->otherView : inspection_.view();
    pixelLabel_->setText(hoveredPixel_ ? formatPixelPrediction(*hoveredPixel_, view) : QString());
}

QString InferenceStatus::formatPixelPrediction(Point pixel, View view) const {
    const auto& prediction = inspection_.segmentationController().prediction();
    if (!prediction || inspection_.segmentationController().isSuspended() ||
        !prediction->pipeline.source().window.contains(pixel))
        return {};
    const Pipeline& pipeline = prediction->pipeline;

    ScoreMap values({1, 1}, static_cast<int>(pipeline.classes().size()));
    if (view == View::boxMask) {
        const BoxResult* box = inspection_.selectedBox();
        if (box == nullptr || !box->scores->crop.contains(pixel)) return {};
        std::ranges::copy(sampleScoreMap(box->scores->scores, box->scores->crop, pixel), values.data());
        values = softmax(std::move(values));
    } else {
        const auto probabilityMap =
            pipeline.findCachedProbabilities(inspection_.findStage(view).value_or(pipeline.finalStage()));
        if (!probabilityMap) return {};
        std::ranges::copy(sampleScoreMap(*probabilityMap, pipeline.source().window, pixel), values.data());
    }
    const float* maxProbability = std::max_element(values.data(), values.data() + values.channels());
    if (isUniformDistribution(*maxProbability, values.channels())) return tr("No box votes here");
    return tr("Model: %1 %2%")
        .arg(QString::fromStdString(pipeline.classes()[maxProbability - values.data()].name),
             QString::number(qRound(100 * *maxProbability)));
}

}  // namespace dn::ui
