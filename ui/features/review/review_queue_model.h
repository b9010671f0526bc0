#pragma once

#include <QAbstractTableModel>
#include <vector>

#include "core/review/review_queue.h"
#include "ui/document/image_list_model.h"

namespace dn::ui {

/// Table model of the review queue for an image list. It stays sorted as the image records change.
class ReviewQueueModel : public QAbstractTableModel {
    Q_OBJECT

public:
    ReviewQueueModel(const ImageListModel& images, QObject* parent);

    /// Call when an image's status or prediction has changed.
    void updateItem(const std::string& name);

    const std::vector<ReviewItem>& items() const { return items_; }

    /// Returns -1 if image `name` is not in the queue.
    int findRow(const std::string& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 2; }
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void rebuild();

    const ImageListModel& images_;
    std::vector<ReviewItem> items_;
};

}  // namespace dn::ui
