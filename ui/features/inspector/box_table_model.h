#pragma once

#include <QAbstractTableModel>
#include <optional>
#include <vector>

#include "ui/features/inspector/stages/inspection_state.h"

namespace dn::ui {

/// Table model with one row per box of the current image. The statistics are computed off the GUI thread, and only
/// while the model is active. A row's check box enables or disables its box.
class BoxTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        rankColumn,
        objectnessColumn,
        sizeColumn,
        topClassColumn,
        confidenceColumn,
        pixelsWonColumn,
        iouColumn,
        numColumns
    };
    static constexpr int sortRole = Qt::UserRole;

    BoxTableModel(InspectionState& inspection, QObject* parent);

    void setActive(bool active);

    int getBoxId(int row) const { return rows_[row].id; }
    QModelIndex findBoxIndex(int id) const;

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    struct Row {
        int id = 0;
        std::optional<float> objectness;
        Size size;
        bool isInAggregate = true;
        ClassInfo topClass;
        float confidence = 0;
        std::int64_t wonPixelCount = 0;
        std::optional<double> iou;
    };

    static std::vector<Row> computeRows(const Pipeline& pipeline, const ObjectMap& labeledObjects, const Task& task);
    static QVariant getSortKey(const Row& row, int column);
    static QString formatCell(const Row& row, int column);
    void refresh();
    void setRows(std::vector<Row> rows);
    void emitAllDataChanged();

    InspectionState& inspection_;
    bool active_ = false;
    std::vector<Row> rows_;
    JobRunner statisticsJobs_;
};

}  // namespace dn::ui
