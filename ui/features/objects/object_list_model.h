#pragma once

#include <QAbstractTableModel>
#include <QIcon>

#include "ui/document/workspace.h"

namespace dn::ui {

/// The counted objects of the current image, filtered and sorted. An edit updates only the rows of its objects.
class ObjectListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        idColumn,
        classColumn,
        areaColumn,
        attributesColumn,
        orderColumn,
        hiddenColumn,
        lockedColumn,
        numColumns
    };
    enum class Filter : std::uint8_t { all, drawnByModel, withoutMask, hiddenOrLocked };

    explicit ObjectListModel(const Workspace& workspace, QObject* parent = nullptr);

    const ObjectPtr& getObject(int row) const { return rows_[row].object; }
    /// Returns -1 if `object` is not listed.
    int findRow(const ObjectPtr& object) const;
    void setFilter(Filter filter);

    /// True while rows change; a view's selection then changes without user input.
    bool isUpdating() const { return isUpdating_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : numColumns; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

signals:
    void updated();

private:
    struct Row {
        ObjectPtr object;
        std::int64_t sortValue = 0;
        ObjectKey key = 0;
    };

    bool isListed(const ObjectPtr& object) const;
    Row makeRow(const ObjectPtr& object) const;
    bool isBefore(const Row& a, const Row& b) const;
    int findInsertionRow(const Row& row) const;
    void rebuildRows();
    void applyChanges(const CountedObjectTracker::Changes& changes);
    void applyChange(const LabelChange::ObjectChange& change);
    QString formatCell(const ObjectRecord& object, int column) const;
    QVariant getIcon(const ObjectRecord& object, int column) const;

    const Workspace& workspace_;
    ClassTable classes_;
    ClassLookupTable<int> classRanks_{};  ///< By stored id: the position of the class's name in alphabetical order.
    std::vector<Row> rows_;
    Filter filter_ = Filter::all;
    int sortColumn_ = idColumn;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    bool isUpdating_ = false;
    std::array<QIcon, 2> hiddenIcons_;  ///< Indexed by the flag.
    std::array<QIcon, 2> lockedIcons_;
};

}  // namespace dn::ui
