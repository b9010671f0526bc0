#include "ui/common/charts/confusion_matrix_model.h"

#include <QLocale>
#include <cmath>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"

namespace dn::ui {

void ConfusionMatrixModel::setCounts(ClassTable classes, std::vector<ConfusionCount> counts) {
    beginResetModel();
    classes_ = std::move(classes);
    counts_ = std::move(counts);
    cells_ = Raster<std::int64_t>({rowCount(), rowCount()});
    rowTotals_.assign(classes_.size(), 0);
    for (const ConfusionCount& count : counts_) {
        if (!cells_.bounds().contains({count.predictedClass, count.trueClass})) continue;
        cells_.at(count.predictedClass, count.trueClass) += count.pixelCount;
        rowTotals_[count.trueClass] += count.pixelCount;
    }
    endResetModel();
}

std::vector<ConfusionCount> ConfusionMatrixModel::getPerImageCounts(const QModelIndex& cell) const {
    std::vector<ConfusionCount> result;
    std::ranges::copy_if(counts_, std::back_inserter(result), [&](const ConfusionCount& count) {
        return count.trueClass == cell.row() && count.predictedClass == cell.column();
    });
    std::ranges::stable_sort(result, std::greater{}, &ConfusionCount::pixelCount);
    return result;
}

int ConfusionMatrixModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(classes_.size());
}

QVariant ConfusionMatrixModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const std::int64_t pixels = cells_.at(index.column(), index.row());
    if (pixels <= 0) return {};
    const double fraction = std::clamp(static_cast<double>(pixels) / rowTotals_[index.row()], 0.0, 1.0);
    switch (role) {
        case Qt::DisplayRole:
            return fraction < 0.001 ? tr("<%L1%").arg(0.1) : tr("%L1%").arg(100 * fraction, 0, 'f', 1);
        case Qt::TextAlignmentRole:
            return Qt::AlignCenter;
        case Qt::BackgroundRole: {
            // The square root makes error rates of a few percent visible. The light theme halves the alpha so that its
            // dark text stays readable.
            QColor cellColor = index.row() == index.column() ? QColor(0, 114, 178) : QColor(213, 94, 0);
            cellColor.setAlphaF(static_cast<float>(std::sqrt(fraction) * (isDarkTheme() ? 1 : 0.5)));
            return cellColor;
        }
        case Qt::ToolTipRole:
            return escapeToolTip(
                tr("%1 pixels labelled “%2” were predicted as “%3”.\nClick to open their images.")
                    .arg(QLocale().toString(pixels), getClassName(index.row()), getClassName(index.column())));
        default:
            return {};
    }
}

QVariant ConfusionMatrixModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (section < 0 || section >= rowCount()) return {};
    if (role == Qt::DisplayRole)
        return orientation == Qt::Vertical ? getClassName(section) : "→ " + getClassName(section);
    if (role != Qt::ToolTipRole) return {};
    return escapeToolTip(
        (orientation == Qt::Vertical ? tr("Labelled “%1”") : tr("Predicted as “%1”")).arg(getClassName(section)));
}

}  // namespace dn::ui
