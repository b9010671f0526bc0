#include "ui/features/inspector/box_table_model.h"

#include <QGuiApplication>
#include <QPalette>
#include <algorithm>

#include "core/image/resample.h"
#include "core/inference/box_inspection.h"
#include "ui/common/formatting.h"
#include "ui/document/label_edits.h"

namespace dn::ui {

BoxTableModel::BoxTableModel(InspectionState& inspection, QObject* parent)
    : QAbstractTableModel(parent), inspection_(inspection) {
    connect(&inspection.segmentationController(), &SegmentationController::predictionChanged, this,
            &BoxTableModel::refresh);
    connect(&inspection.workspace().navigator(), &ImageNavigator::revisionChanged, this, &BoxTableModel::refresh);
    connect(&inspection.segmentationController(), &SegmentationController::editsChanged, this,
            &BoxTableModel::emitAllDataChanged);
    connect(&inspection.workspace().session(), &ProjectSession::settingsChanged, this,
            &BoxTableModel::emitAllDataChanged);
}

void BoxTableModel::setActive(bool active) {
    if (std::exchange(active_, active) != active) refresh();
}

void BoxTableModel::refresh() {
    const Document* document = inspection_.workspace().navigator().document();
    if (!active_ || document == nullptr || inspection_.boxes().empty()) {
        statisticsJobs_.cancelJobs();
        setRows({});
        return;
    }
    const Pipeline& pipeline = inspection_.segmentationController().prediction()->pipeline;
    const ObjectMap& objects = document->labels().objects;
    statisticsJobs_.replaceJobsKeepingResults(
        [this, pipeline,
         labeledObjects = resampleIds(objects, pipeline.source().window, pipeline.mapSize())](const JobContext& job) {
            job.postResult([this, rows = computeRows(pipeline, labeledObjects, job.task)] { setRows(rows); });
        });
}

std::vector<BoxTableModel::Row> BoxTableModel::computeRows(const Pipeline& pipeline, const ObjectMap& labeledObjects,
                                                           const Task& task) {
    const bool hasLabels = std::ranges::any_of(labeledObjects.pixels(), [](ObjectId id) { return id != 0; });
    const Grid grid(pipeline.source().window, labeledObjects.size());
    const std::vector<std::int64_t> wonPixelCounts = countWinningPixels(pipeline);
    std::vector<Row> rows;
    for (const BoxResult& box : pipeline.boxes()) {
        task.throwIfStopped();
        const BoxClass top = findTopClass(box, pipeline.classes());
        rows.push_back(
            {box.id, box.objectness, box.box.size(), box.isEnabled, pipeline.classes()[top.channel], top.confidence,
             wonPixelCounts[rows.size()],
             hasLabels ? computeBestObjectIou(extractObjectMaskOnGrid(box, pipeline.classes(), grid), labeledObjects)
                       : std::nullopt});
    }
    return rows;
}

void BoxTableModel::setRows(std::vector<Row> rows) {
    // If the box ids are unchanged, avoid a model reset so that the view keeps its state and scroll position.
    if (std::ranges::equal(rows, rows_, {}, &Row::id, &Row::id)) {
        rows_ = std::move(rows);
        emitAllDataChanged();
        return;
    }
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

void BoxTableModel::emitAllDataChanged() {
    if (!rows_.empty()) emit dataChanged(index(0, 0), index(rowCount({}) - 1, numColumns - 1));
}

QModelIndex BoxTableModel::findBoxIndex(int id) const {
    return index(static_cast<int>(std::ranges::find(rows_, id, &Row::id) - rows_.begin()), rankColumn);
}

int BoxTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int BoxTableModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : numColumns; }

QVariant BoxTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::DisplayRole) {
        return QStringList{tr("Rank"), tr("Objectness"), tr("Size"), tr("Class"), tr("Conf."), tr("Won"), tr("IoU")}
            .value(section);
    }
    if (role != Qt::ToolTipRole) return {};
    return QStringList{tr("Its place among the proposals; clear the check to switch the box off"),
                       tr("How likely the box is to hold an object"),
                       tr("Width and height, in pixels"),
                       tr("The class of most of its object"),
                       tr("Confidence: that class's mean probability there"),
                       tr("Pixels at which it gave the highest score to the class that the aggregate chose"),
                       tr("Its object's overlap with the one of yours that it covers most")}
        .value(section);
}

QVariant BoxTableModel::getSortKey(const Row& row, int column) {
    switch (column) {
        case objectnessColumn:
            return double{row.objectness.value_or(-1)};
        case sizeColumn:
            return qint64{row.size.area()};
        case topClassColumn:
            return QString::fromStdString(row.topClass.name);
        case confidenceColumn:
            return double{row.confidence};
        case pixelsWonColumn:
            return qint64{row.wonPixelCount};
        case iouColumn:
            return row.iou.value_or(-1);
        default:
            return row.id;
    }
}

QString BoxTableModel::formatCell(const Row& row, int column) {
    if (column == rankColumn) return formatBoxName(row.id);
    if (column == sizeColumn) return QString("%1×%2").arg(row.size.width).arg(row.size.height);
    const QVariant key = getSortKey(row, column);
    if (key.typeId() != QMetaType::Double) return key.toString();
    return key.toDouble() < 0 ? QString() : QString::number(key.toDouble(), 'f', 2);
}

QVariant BoxTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Row& row = rows_[index.row()];
    const int column = index.column();
    if (role == Qt::DisplayRole) return formatCell(row, column);
    if (role == sortRole) return getSortKey(row, column);
    if (role == Qt::CheckStateRole && column == rankColumn)
        return inspection_.isBoxEnabled(row.id) ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::DecorationRole && column == topClassColumn) {
        return toQColor(getModelClassColor(inspection_.workspace().session().settings(), row.topClass));
    }
    if (role == Qt::TextAlignmentRole && column != topClassColumn) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    if (role == Qt::ForegroundRole && !row.isInAggregate)
        return QGuiApplication::palette().brush(QPalette::Disabled, QPalette::Text);
    return {};
}

Qt::ItemFlags BoxTableModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == rankColumn);
}

bool BoxTableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || index.column() != rankColumn) return false;
    inspection_.setBoxEnabled(getBoxId(index.row()), value.toInt() == Qt::Checked);
    return true;
}

}  // namespace dn::ui
