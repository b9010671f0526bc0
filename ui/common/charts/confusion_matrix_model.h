#pragma once

#include <QAbstractTableModel>
#include <vector>

#include "core/runs/run_directory.h"

namespace dn::ui {

/// Table model of a validation's confusion matrix. Rows are ground-truth classes and columns are predicted classes;
/// each cell is shaded by its fraction of the row total.
class ConfusionMatrixModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Counts with an out-of-range class index are ignored.
    void setCounts(ClassTable classes, std::vector<ConfusionCount> counts);

    /// Returns the per-image counts that sum to `cell`, in descending pixel count.
    std::vector<ConfusionCount> getPerImageCounts(const QModelIndex& cell) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override { return rowCount(parent); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString getClassName(int classIndex) const { return QString::fromStdString(classes_[classIndex].name); }

    ClassTable classes_;
    std::vector<ConfusionCount> counts_;
    Raster<std::int64_t> cells_;
    std::vector<std::int64_t> rowTotals_;
};

}  // namespace dn::ui
