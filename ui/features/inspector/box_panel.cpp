#include "ui/features/inspector/box_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "core/inference/box_inspection.h"
#include "core/inference/probabilities.h"
#include "ui/document/image_conversion.h"
#include "ui/document/label_edits.h"
#include "ui/features/inspector/box_rendering.h"
#include "ui/features/inspector/image_strip.h"

namespace dn::ui {

BoxPanel::BoxPanel(InspectionState& inspection)
    : inspection_(inspection),
      imageStrip_(new ImageStrip),
      heatMapClassCombo_(new QComboBox),
      acceptButton_(new QPushButton(tr("Accept mask"))),
      saveButton_(new QPushButton(tr("Save…"))) {
    heatMapClassCombo_->setObjectName("heat-class");
    heatMapClassCombo_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    heatMapClassCombo_->setMinimumContentsLength(8);
    heatMapClassCombo_->setToolTip(tr("The class whose scores the heat map shows"));
    heatMapClassCombo_->setAccessibleName(tr("Heat map"));
    acceptButton_->setObjectName("accept-box");
    acceptButton_->setToolTip(tr("Add this box's object to your labels"));
    saveButton_->setToolTip(tr("Save these pictures as one"));
    auto* label = new QLabel(tr("Heat map"));
    label->setBuddy(heatMapClassCombo_);
    auto* controls = new QHBoxLayout;
    controls->addWidget(label);
    controls->addWidget(heatMapClassCombo_);
    controls->addStretch();
    controls->addWidget(acceptButton_);
    controls->addWidget(saveButton_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(controls);
    imageStrip_->setObjectName("box-activations");
    column->addWidget(imageStrip_);

    connect(&inspection, &InspectionState::selectionChanged, this, &BoxPanel::traceSelectedBox);
    connect(&inspection.segmentationController(), &SegmentationController::predictionChanged, this,
            &BoxPanel::traceSelectedBox);
    connect(&traceJobs_, &JobRunner::failed, &inspection.workspace(), &Workspace::statusMessage);
    connect(heatMapClassCombo_, &QComboBox::currentIndexChanged, this, &BoxPanel::updateTiles);
    connect(acceptButton_, &QPushButton::clicked, this, &BoxPanel::acceptMask);
    connect(saveButton_, &QPushButton::clicked, this,
            [this] { emit saveRequested(imageStrip_->renderContactSheet()); });
    updateTiles();
}

void BoxPanel::showEvent(QShowEvent* /*event*/) { traceSelectedBox(); }

void BoxPanel::traceSelectedBox() {
    const BoxResult* selected = isVisible() ? inspection_.selectedBox() : nullptr;
    if (selected == nullptr) {
        traceJobs_.cancelJobs();
        requestedScores_.reset();
        box_ = {};
        updateTiles();
        return;
    }
    if (std::exchange(requestedScores_, selected->scores) == selected->scores) return;
    // Until the trace arrives, `box_` is not the box that the canvas and the table mark as selected.
    acceptButton_->setEnabled(false);
    traceJobs_.replaceJobs(
        [this, box = *selected,
         source = inspection_.segmentationController().prediction()->pipeline.source()](const JobContext& job) {
            job.postResult(
                [this, box, classes = source.info.classes, trace = source.encoding->boxScorer->traceBox(box.box)] {
                    box_ = box;
                    trace_ = trace;
                    if (std::exchange(classes_, classes) != classes) {
                        const QSignalBlocker signalBlocker(heatMapClassCombo_);
                        heatMapClassCombo_->clear();
                        heatMapClassCombo_->addItem(tr("Top class"));
                        for (const ClassInfo& info : classes)
                            heatMapClassCombo_->addItem(QString::fromStdString(info.name));
                    }
                    updateTiles();
                });
        });
}

void BoxPanel::updateTiles() {
    for (QWidget* control : std::initializer_list<QWidget*>{heatMapClassCombo_, saveButton_}) {
        control->setEnabled(box_.scores != nullptr);
    }
    acceptButton_->setEnabled(box_.scores != nullptr && box_.scores == requestedScores_);
    if (!box_.scores) {
        imageStrip_->setTiles({});
        return;
    }
    const int topChannel = findTopClass(box_, classes_).channel;
    const int channel = heatMapClassCombo_->currentIndex() > 0 ? heatMapClassCombo_->currentIndex() - 1 : topChannel;
    const ScoreMap probabilities = softmax(box_.scores->scores);
    FloatMap heatMap(probabilities.size());
    for (int y = 0; y < heatMap.height(); ++y) {
        for (int x = 0; x < heatMap.width(); ++x) heatMap.at(x, y) = probabilities.at(x, y)[channel];
    }
    const Mask object = extractObjectMaskOnGrid(box_, classes_, Grid(box_.scores->crop, trace_.crop.size())).mask;

    std::vector<ImageStrip::Tile> tiles{{tr("Crop %1").arg(formatBoxName(box_.id)), toQImage(trace_.crop)}};
    for (const LayerActivation& activation : trace_.activations) {
        tiles.push_back({QString::fromStdString(activation.layer), renderActivationMap(activation.values), false});
    }
    tiles.push_back({QString::fromStdString(classes_[channel].name), renderHeatMap(heatMap, 1)});
    tiles.push_back({tr("Mask"), renderMaskedImage(trace_.crop, object,
                                                   getModelClassColor(inspection_.workspace().session().settings(),
                                                                      classes_[topChannel]))});
    imageStrip_->setTiles(std::move(tiles));
}

void BoxPanel::acceptMask() {
    Workspace& workspace = inspection_.workspace();
    const Document* document = workspace.navigator().document();
    if (document == nullptr || !box_.scores) return;
    const Region region =
        maskToRegion(extractObjectMask(box_, classes_, Box::fromSize(document->size())), document->size());
    const int topChannel = findTopClass(box_, classes_).channel;
    if (region.empty() || topChannel == findBackgroundIndex(classes_)) {
        emit workspace.statusMessage(tr("The model sees nothing that it knows in this box."));
    } else if (acceptObject(workspace, region, classes_[topChannel])) {
        emit workspace.statusMessage(
            tr("Added to your labels: %1").arg(QString::fromStdString(classes_[topChannel].name)));
    }
}

}  // namespace dn::ui
