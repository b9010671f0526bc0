#include <QComboBox>
#include <QCoreApplication>
#include <QHeaderView>
#include <QLabel>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QTableView>
#include <QVBoxLayout>

#include "ui/common/widgets/widget_utils.h"
#include "ui/document/selection_edits.h"
#include "ui/features/objects/attribute_editor.h"
#include "ui/features/objects/object_list_model.h"
#include "ui/features/objects/object_menu.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

/// The object list with its filter, and the attribute editor. The list's selection mirrors Workspace::selection.
class ObjectPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ObjectPanel)

public:
    explicit ObjectPanel(const FeatureContext& context)
        : context_(context),
          selection_(context.workspace.selection()),
          model_(*new ObjectListModel(context.workspace, this)),
          table_(*makeRowTable("objectList", tr("Objects"), model_)) {
        auto* filterRow = new QHBoxLayout;
        filterRow->addWidget(createFilterComboBox(), 1);
        filterRow->addWidget(countLabel_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(2, 4, 6, 2);
        column->setSpacing(4);
        column->addLayout(filterRow);
        column->addWidget(&table_, 1);
        column->addWidget(new AttributeEditor(context.workspace));
        configureTable();

        connect(table_.selectionModel(), &QItemSelectionModel::selectionChanged, this, &ObjectPanel::selectFromRows);
        connect(&selection_, &ObjectSelection::changed, this, [this] { showSelection(true); });
        connect(&model_, &ObjectListModel::updated, this, [this] {
            countLabel_->setText(locale().toString(model_.rowCount()));
            showSelection(false);
        });
        table_.viewport()->installEventFilter(this);
        connect(&table_, &QTableView::activated, this, &ObjectPanel::bringIntoView);
        connect(&table_, &QWidget::customContextMenuRequested, this,
                [this](QPoint position) { showObjectMenu(context_, table_.viewport()->mapToGlobal(position)); });
    }

    QSize sizeHint() const override { return {minimumSizeHint().width(), 420}; }
    QSize minimumSizeHint() const override {
        return {37 * fontMetrics().horizontalAdvance('0'), QWidget::minimumSizeHint().height()};
    }

protected:
    /// A click on an eye or a padlock bypasses the table, so that the selection and the active tool stay.
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const QEvent::Type type = event->type();
        if (type == QEvent::MouseButtonRelease) return std::exchange(isFlagPressed_, false);
        if (type != QEvent::MouseButtonPress && type != QEvent::MouseButtonDblClick)
            return type == QEvent::MouseMove && isFlagPressed_;
        const auto* mouse = static_cast<QMouseEvent*>(event);
        const QModelIndex index = table_.indexAt(mouse->position().toPoint());
        isFlagPressed_ = mouse->button() == Qt::LeftButton && index.column() >= ObjectListModel::hiddenColumn;
        if (isFlagPressed_) toggleFlag(index);
        return isFlagPressed_;
    }

private:
    QComboBox* createFilterComboBox() {
        auto* comboBox = new QComboBox;
        comboBox->setObjectName("objectFilter");
        comboBox->setAccessibleName(tr("Which objects to list"));
        comboBox->setToolTip(comboBox->accessibleName());
        comboBox->addItems({tr("All objects"), tr("Drawn by a model"), tr("Without a mask"), tr("Hidden or locked")});
        connect(comboBox, &QComboBox::currentIndexChanged, this,
                [this](int index) { model_.setFilter(static_cast<ObjectListModel::Filter>(index)); });
        return comboBox;
    }

    void configureTable() {
        using enum ObjectListModel::Column;
        table_.setSelectionMode(QAbstractItemView::ExtendedSelection);
        table_.setContextMenuPolicy(Qt::CustomContextMenu);
        table_.setMinimumHeight(3 * fontMetrics().height());
        table_.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
        table_.setIconSize({14, 14});
        table_.verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        QHeaderView& header = *table_.horizontalHeader();
        header.show();
        header.setMinimumSectionSize(20);
        // With the table's selection model, the header would test every selected row whenever it is painted.
        header.setSelectionModel(new QItemSelectionModel(&model_, this));
        header.setSectionResizeMode(QHeaderView::Interactive);
        // The attributes come last, where the default width cuts them off; the form below shows them too.
        header.moveSection(attributesColumn, numColumns - 1);
        header.setStretchLastSection(true);
        for (const auto& [section, digitCount] : {std::pair{idColumn, 4},
                                                  {classColumn, 10},
                                                  {areaColumn, 6},
                                                  {orderColumn, 2},
                                                  {hiddenColumn, 1},
                                                  {lockedColumn, 1},
                                                  {attributesColumn, 16}})
            header.resizeSection(section, digitCount * fontMetrics().horizontalAdvance('0') + 14);
        header.setSortIndicator(idColumn, Qt::AscendingOrder);
        table_.setSortingEnabled(true);
        setPlaceholder(table_, tr("No objects"));
    }

    void selectFromRows() {
        if (isSynchronizing_ || model_.isUpdating()) return;
        const QScopedValueRollback guard(isSynchronizing_, true);
        std::vector<ObjectPtr> objects;
        for (const QItemSelectionRange& range : table_.selectionModel()->selection()) {
            for (int row = range.top(); row <= range.bottom(); ++row) objects.push_back(model_.getObject(row));
        }
        selection_.select(std::move(objects));
    }

    void showSelection(bool scrollsToIt) {
        if (isSynchronizing_) return;
        const QScopedValueRollback guard(isSynchronizing_, true);
        std::vector<int> rows;
        for (const ObjectPtr& object : selection_.objects()) {
            if (const int row = model_.findRow(object); row >= 0) rows.push_back(row);
        }
        std::ranges::sort(rows);
        QItemSelection ranges;
        for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
            while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1) ++last;
            ranges.select(model_.index(rows[first], 0), model_.index(rows[last], model_.columnCount() - 1));
        }
        QItemSelectionModel& selectionModel = *table_.selectionModel();
        selectionModel.clearSelection();  // Replacing a selection would compare each old range with each new one.
        selectionModel.select(ranges, QItemSelectionModel::Select);
        if (!scrollsToIt || rows.empty() || std::ranges::binary_search(rows, table_.currentIndex().row())) return;
        selectionModel.setCurrentIndex(model_.index(rows.front(), 0), QItemSelectionModel::NoUpdate);
        table_.scrollTo(table_.currentIndex());
    }

    void toggleFlag(const QModelIndex& index) {
        const ObjectPtr object = model_.getObject(index.row());
        if (index.column() == ObjectListModel::hiddenColumn)
            setObjectsHidden(context_.workspace, {object}, !object->isHidden);
        if (index.column() == ObjectListModel::lockedColumn)
            setObjectsLocked(context_.workspace, {object}, !object->isLocked);
    }

    /// Centers the object. Zooms only if it would be too small to see, or would not fit.
    void bringIntoView(const QModelIndex& index) {
        if (!index.isValid()) return;
        constexpr double minScreenSide = 48;
        constexpr double maxViewFraction = 0.9;
        Canvas& canvas = context_.canvas;
        const Box box = model_.getObject(index.row())->computeBounds();
        if (box.empty()) return;
        const double maxScale =
            maxViewFraction * std::min(1.0 * canvas.width() / box.width(), 1.0 * canvas.height() / box.height());
        const double scale = std::min(std::max(canvas.viewport().scale, minScreenSide / box.longerSide()), maxScale);
        const QPointF center = QPointF(box.x0 + box.x1, box.y0 + box.y1) / 2;
        canvas.setViewport({scale, center - QRectF(canvas.rect()).center() / scale});
    }

    const FeatureContext& context_;
    ObjectSelection& selection_;
    ObjectListModel& model_;
    QTableView& table_;
    QLabel* countLabel_ = new QLabel;
    bool isSynchronizing_ = false;
    bool isFlagPressed_ = false;
};

}  // namespace

void addObjectPanel(const FeatureContext& context) {
    context.host.addPanel("objects", ObjectPanel::tr("Objects"), new ObjectPanel(context), Qt::RightDockWidgetArea);
}

}  // namespace dn::ui
