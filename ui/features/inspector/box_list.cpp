#include "ui/features/inspector/box_list.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QSortFilterProxyModel>
#include <QTreeView>

#include "ui/common/widgets/widget_utils.h"
#include "ui/features/inspector/box_table_model.h"

namespace dn::ui {

void applyTableStyle(QTreeView& view) {
    view.setRootIsDecorated(false);
    view.setUniformRowHeights(true);
    view.setAllColumnsShowFocus(true);
    view.setIconSize({10, 10});
    view.header()->setStretchLastSection(false);
    view.header()->setMinimumSectionSize(24);
    view.header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    view.header()->setResizeContentsPrecision(50);
}

BoxList::BoxList(InspectionState& inspection)
    : inspection_(inspection),
      tableModel_(new BoxTableModel(inspection, this)),
      sortModel_(new QSortFilterProxyModel(this)),
      tableView_(new QTreeView),
      largestBoxesSlider_(new QSlider(Qt::Horizontal)),
      countLabel_(new QLabel),
      tileNoteLabel_(makePlainLabel(
          "tile-note", tr("These are one tile's boxes. Edits change its stages, not the prediction that you accept."))),
      resetButton_(new QPushButton(tr("Reset boxes"))) {
    sortModel_->setSourceModel(tableModel_);
    sortModel_->setSortRole(BoxTableModel::sortRole);
    tableView_->setObjectName("box-table");
    tableView_->setAccessibleName(tr("Boxes"));
    tableView_->setModel(sortModel_);
    applyTableStyle(*tableView_);
    tableView_->header()->setSectionResizeMode(BoxTableModel::topClassColumn, QHeaderView::Stretch);
    tableView_->setSortingEnabled(true);
    tableView_->sortByColumn(BoxTableModel::rankColumn, Qt::AscendingOrder);
    setPlaceholder(*tableView_, tr("The boxes are listed here once the image is segmented."));
    largestBoxesSlider_->setObjectName("largest-boxes");
    largestBoxesSlider_->setToolTip(tr("Add boxes to the aggregate, from the largest to the smallest"));
    largestBoxesSlider_->setAccessibleName(tr("Largest boxes"));
    countLabel_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Largest %1").arg(888)));
    resetButton_->setObjectName("reset-boxes");
    resetButton_->setToolTip(tr("Go back to the boxes as they were proposed"));

    auto* controls = new QHBoxLayout;
    controls->addWidget(countLabel_);
    controls->addWidget(largestBoxesSlider_, 1);
    controls->addWidget(resetButton_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(controls);
    column->addWidget(tileNoteLabel_);
    column->addWidget(tableView_);

    SegmentationController* segmentation = &inspection.segmentationController();
    connect(tableView_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        for (const QModelIndex& row : tableView_->selectionModel()->selectedRows()) {
            inspection_.selectBox(tableModel_->getBoxId(sortModel_->mapToSource(row).row()));
        }
    });
    connect(tableView_, &QTreeView::activated, this, [this] { inspection_.setView(View::boxMask); });
    connect(&inspection, &InspectionState::selectionChanged, this, &BoxList::updateSelection);
    connect(sortModel_, &QAbstractItemModel::modelReset, this, &BoxList::updateSelection);
    connect(largestBoxesSlider_, &QSlider::valueChanged, this, &BoxList::limitToLargest);
    connect(resetButton_, &QPushButton::clicked, segmentation, [segmentation] { segmentation->setEdits({}); });
    connect(segmentation, &SegmentationController::editsChanged, this, &BoxList::updateEditControls);
    connect(segmentation, &SegmentationController::editsChanged, this, [this, segmentation] {
        if (segmentation->isTiled() && segmentation->edits() != BoxEdits() && !isVisible())
            emit inspection_.workspace().statusMessage(tileNoteLabel_->text());
    });
    connect(segmentation, &SegmentationController::predictionChanged, this, &BoxList::updateEditControls);
    updateEditControls();
}

void BoxList::showEvent(QShowEvent* /*event*/) {
    inspection_.setInspectorOpen(true);
    tableModel_->setActive(true);
}

void BoxList::hideEvent(QHideEvent* /*event*/) {
    inspection_.setInspectorOpen(false);
    tableModel_->setActive(false);
}

void BoxList::updateSelection() {
    const BoxResult* box = inspection_.selectedBox();
    const QModelIndex row =
        box != nullptr ? sortModel_->mapFromSource(tableModel_->findBoxIndex(box->id)) : QModelIndex();
    if (row.isValid() && tableView_->selectionModel()->isRowSelected(row.row())) return;
    tableView_->setCurrentIndex(row);
    tableView_->scrollTo(row);
}

void BoxList::updateEditControls() {
    const BoxEdits& edits = inspection_.segmentationController().edits();
    const int count = static_cast<int>(inspection_.boxes().size());
    const QSignalBlocker signalBlocker(largestBoxesSlider_);
    largestBoxesSlider_->setEnabled(count > 0);
    largestBoxesSlider_->setMaximum(count);
    largestBoxesSlider_->setValue(edits.largestBoxLimit.value_or(count));
    countLabel_->setText(edits.largestBoxLimit ? tr("Largest %1").arg(largestBoxesSlider_->value()) : tr("All sizes"));
    resetButton_->setEnabled(edits != BoxEdits());
    tileNoteLabel_->setVisible(inspection_.segmentationController().isTiled());
}

void BoxList::limitToLargest(int count) {
    BoxEdits edits = inspection_.segmentationController().edits();
    edits.largestBoxLimit = count < largestBoxesSlider_->maximum() ? std::optional(count) : std::nullopt;
    if (inspection_.view() != View::boxes && inspection_.view() != View::ensemble && inspection_.view() != View::crf) {
        inspection_.setView(View::aggregate);  // This view shows the slider's effect.
    }
    inspection_.segmentationController().setEdits(edits);
}

}  // namespace dn::ui
