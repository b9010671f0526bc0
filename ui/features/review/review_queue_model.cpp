#include "ui/features/review/review_queue_model.h"

#include "ui/common/formatting.h"
#include "ui/common/theme.h"

namespace dn::ui {

ReviewQueueModel::ReviewQueueModel(const ImageListModel& images, QObject* parent)
    : QAbstractTableModel(parent), images_(images) {
    connect(&images, &ImageListModel::modelReset, this, &ReviewQueueModel::rebuild);
}

void ReviewQueueModel::rebuild() {
    std::vector<ReviewItem> items;
    for (const std::string& name : images_.names()) {
        if (auto item = ReviewItem::fromRecord(name, images_.record(name))) items.push_back(std::move(*item));
    }
    std::ranges::sort(items, std::less{});
    if (items == items_) return;
    beginResetModel();
    items_ = std::move(items);
    endResetModel();
}

void ReviewQueueModel::updateItem(const std::string& name) {
    const auto item = ReviewItem::fromRecord(name, images_.record(name));
    if (const int row = findRow(name); row >= 0) {
        if (item == items_[row]) return;
        beginRemoveRows({}, row, row);
        items_.erase(items_.begin() + row);
        endRemoveRows();
    }
    if (!item) return;
    const auto row = static_cast<int>(std::ranges::lower_bound(items_, *item, std::less{}) - items_.begin());
    beginInsertRows({}, row, row);
    items_.insert(items_.begin() + row, *item);
    endInsertRows();
}

int ReviewQueueModel::findRow(const std::string& name) const {
    const auto found = std::ranges::find(items_, name, &ReviewItem::name);
    return found == items_.end() ? -1 : static_cast<int>(found - items_.begin());
}

int ReviewQueueModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(items_.size());
}

QVariant ReviewQueueModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const ReviewItem& item = items_[index.row()];
    const QString name = QString::fromStdString(item.name);
    if (role == Qt::ToolTipRole) {
        return escapeToolTip(name + '\n' +
                             (item.isLabelError
                                  ? tr("Approved, but the model is sure that part of it is something else.")
                                  : tr("How torn the model is in the image's most doubtful region.")));
    }
    if (role == Qt::ForegroundRole && item.isLabelError) return getErrorColor();
    if (role != Qt::DisplayRole) return {};
    if (index.column() == 0) return name;
    return item.isLabelError ? tr("Mistake?") : tr("Doubt %1%").arg(qRound(100 * item.score));
}

}  // namespace dn::ui
