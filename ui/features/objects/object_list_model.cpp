#include "ui/features/objects/object_list_model.h"

#include <QLocale>
#include <ranges>

#include "ui/canvas/label_layers.h"
#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/features/objects/attribute_text.h"

namespace dn::ui {

ObjectListModel::ObjectListModel(const Workspace& workspace, QObject* parent)
    : QAbstractTableModel(parent),
      workspace_(workspace),
      hiddenIcons_{loadThemedIcon("shown"), loadThemedIcon("hidden")},
      lockedIcons_{loadThemedIcon("unlocked"), loadThemedIcon("locked")} {
    connect(&workspace.countedObjects(), &CountedObjectTracker::objectsReset, this, &ObjectListModel::rebuildRows);
    connect(&workspace.countedObjects(), &CountedObjectTracker::objectsChanged, this, &ObjectListModel::applyChanges);
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, [this] {
        if (workspace_.session().settings().classes != classes_) rebuildRows();
    });
}

int ObjectListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

void ObjectListModel::setFilter(Filter filter) {
    filter_ = filter;
    rebuildRows();
}

void ObjectListModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    rebuildRows();
}

bool ObjectListModel::isListed(const ObjectPtr& object) const {
    if (!object) return false;
    switch (filter_) {
        case Filter::drawnByModel:
            return object->author == Author::model;
        case Filter::withoutMask:
            return object->region.empty();
        case Filter::hiddenOrLocked:
            return object->isHidden || object->isLocked;
        default:
            return true;
    }
}

ObjectListModel::Row ObjectListModel::makeRow(const ObjectPtr& object) const {
    const auto computeSortValue = [&]() -> std::int64_t {
        switch (sortColumn_) {
            case classColumn:
                return classRanks_[object->classId];
            case areaColumn:
                return computeArea(object->region);
            case attributesColumn:
                return (object->attributes.empty() ? 0 : 1) + (object->isCrowd ? 2 : 0);
            case orderColumn:
                return object->id == 0 ? std::numeric_limits<int>::min() : object->zOrder;
            case hiddenColumn:
                return object->isHidden ? 1 : 0;
            case lockedColumn:
                return object->isLocked ? 1 : 0;
            default:
                return 0;
        }
    };
    return {object, computeSortValue(), getObjectKey(*object)};
}

bool ObjectListModel::isBefore(const Row& a, const Row& b) const {
    std::partial_ordering order = a.sortValue <=> b.sortValue;
    if (std::is_eq(order) && sortColumn_ == attributesColumn) order = a.object->attributes <=> b.object->attributes;
    if (std::is_eq(order)) order = a.key <=> b.key;
    return sortOrder_ == Qt::AscendingOrder ? std::is_lt(order) : std::is_gt(order);
}

int ObjectListModel::findInsertionRow(const Row& row) const {
    return static_cast<int>(std::ranges::lower_bound(rows_, row, std::bind_front(&ObjectListModel::isBefore, this)) -
                            rows_.begin());
}

int ObjectListModel::findRow(const ObjectPtr& object) const {
    const Row row = makeRow(object);
    const int index = findInsertionRow(row);
    return index < rowCount() && rows_[index].key == row.key ? index : -1;
}

void ObjectListModel::rebuildRows() {
    const ProjectSettings& settings = workspace_.session().settings();
    classes_ = settings.classes;
    ClassTable sortedClasses = classes_;
    std::ranges::sort(sortedClasses, {},
                      [](const ClassInfo& info) { return QString::fromStdString(info.name).toCaseFolded(); });
    std::ranges::transform(settings.computeIdRemap(), classRanks_.begin(),
                           [&](ClassId id) { return findClassIndexById(sortedClasses, id).value_or(0); });
    isUpdating_ = true;
    beginResetModel();
    rows_.clear();
    for (const ObjectPtr& object : workspace_.countedObjects().objects() | std::views::values) {
        if (isListed(object)) rows_.push_back(makeRow(object));
    }
    std::ranges::sort(rows_, [this](const Row& a, const Row& b) { return isBefore(a, b); });
    endResetModel();
    isUpdating_ = false;
    emit updated();
}

void ObjectListModel::applyChanges(const CountedObjectTracker::Changes& changes) {
    // Each inserted or removed row shifts the later ones, so above this count a rebuild is faster.
    constexpr std::size_t maxIncrementalCount = 32;
    if (changes.size() > maxIncrementalCount) return rebuildRows();
    isUpdating_ = true;
    for (const LabelChange::ObjectChange& change : changes) applyChange(change);
    isUpdating_ = false;
    emit updated();
}

void ObjectListModel::applyChange(const LabelChange::ObjectChange& change) {
    const int oldRow = isListed(change.before) ? findRow(change.before) : -1;
    const auto row = isListed(change.after) ? std::optional(makeRow(change.after)) : std::nullopt;
    if (oldRow >= 0) {
        if (const int newRow = row ? findInsertionRow(*row) : -1; newRow == oldRow || newRow == oldRow + 1) {
            rows_[oldRow] = *row;
            emit dataChanged(index(oldRow, 0), index(oldRow, numColumns - 1));
            return;
        }
        beginRemoveRows({}, oldRow, oldRow);
        rows_.erase(rows_.begin() + oldRow);
        endRemoveRows();
    }
    if (!row) return;
    const int newRow = findInsertionRow(*row);
    beginInsertRows({}, newRow, newRow);
    rows_.insert(rows_.begin() + newRow, *row);
    endInsertRows();
}

QString ObjectListModel::formatCell(const ObjectRecord& object, int column) const {
    const ProjectSettings& settings = workspace_.session().settings();
    switch (column) {
        case idColumn:
            return object.id == 0 ? QString() : QString::number(object.id);
        case classColumn: {
            const ClassInfo* info = settings.findClass(settings.computeIdRemap()[object.classId]);
            return info != nullptr ? QString::fromStdString(info->name) : QString();
        }
        case areaColumn:
            if (!object.region.empty()) return QLocale().toString(qint64{computeArea(object.region)});
            if (object.geometry.kind == GeometryKind::box) return tr("box");
            return object.geometry.kind == GeometryKind::points ? tr("points") : tr("line");
        case attributesColumn:
            return formatAttributes(object);
        case orderColumn:
            return object.id == 0 ? QString() : QString::number(object.zOrder);
        case hiddenColumn:
            return object.isHidden ? tr("Hidden") : tr("Visible");
        default:
            return object.isLocked ? tr("Locked") : tr("Unlocked");
    }
}

QVariant ObjectListModel::getIcon(const ObjectRecord& object, int column) const {
    if (column == hiddenColumn) return hiddenIcons_[object.isHidden ? 1 : 0];
    if (column == lockedColumn) return lockedIcons_[object.isLocked ? 1 : 0];
    if (column != classColumn) return {};
    const ProjectSettings& settings = workspace_.session().settings();
    return makeSwatchIcon(toQColor(getLabelColor(settings, settings.computeIdRemap()[object.classId])));
}

QVariant ObjectListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const ObjectRecord& object = *getObject(index.row());
    const int column = index.column();
    const bool isNumeric = column == idColumn || column == areaColumn || column == orderColumn;
    switch (role) {
        case Qt::DisplayRole:
            return column < hiddenColumn ? formatCell(object, column) : QVariant();
        case Qt::AccessibleTextRole:
            return formatCell(object, column);
        case Qt::DecorationRole:
            return getIcon(object, column);
        case Qt::TextAlignmentRole:
            return (Qt::AlignVCenter | (isNumeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
        case Qt::ToolTipRole: {
            QStringList lines{formatCell(object, column)};
            if (object.id == 0) lines << tr("A connected region of its class. It gets an id when you edit it.");
            if (object.author == Author::model) lines << tr("Drawn by a model");
            lines.removeAll(QString());
            return lines.empty() ? QVariant() : escapeToolTip(lines.join('\n'));
        }
        default:
            return {};
    }
}

QVariant ObjectListModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::DisplayRole)
        return QStringList{tr("Id"), tr("Class"), tr("Area"), tr("Attributes"), "Z"}.value(section);
    if (role != Qt::ToolTipRole && role != Qt::AccessibleTextRole) return {};
    return QStringList{tr("Id"),
                       tr("Class"),
                       tr("Area in pixels, with the covered ones"),
                       tr("Attributes"),
                       tr("Order: a higher value lies on top"),
                       tr("Hidden"),
                       tr("Locked")}
        .value(section);
}

}  // namespace dn::ui
