#include <QComboBox>
#include <QCoreApplication>
#include <QDockWidget>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QVBoxLayout>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/images/notice_box.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

constexpr QSize maxThumbnailSize(64, 48);

/// Draws one row of the image list: the thumbnail, the name and the color-coded status.
class ImageItemDelegate : public QStyledItemDelegate {
    Q_DECLARE_TR_FUNCTIONS(ImageItemDelegate)

public:
    ImageItemDelegate(Workspace& workspace, QObject* parent) : QStyledItemDelegate(parent), workspace_(workspace) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, option.palette.highlight().color().darker(isDarkTheme() ? 135 : 100));
        const QRect thumbnailArea(option.rect.topLeft() + QPoint(6, 4), maxThumbnailSize);
        const auto thumbnail = index.data(Qt::DecorationRole).value<QPixmap>();
        QRect thumbnailRect({}, thumbnail.size().scaled(maxThumbnailSize, Qt::KeepAspectRatio));
        thumbnailRect.moveCenter(thumbnailArea.center());
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        if (thumbnail.isNull()) {
            painter->fillRect(thumbnailArea, option.palette.window());
        } else {
            painter->drawPixmap(thumbnailRect, thumbnail);
        }

        const QRect textRect(thumbnailArea.right() + 9, thumbnailArea.top() + 3,
                             option.rect.right() - thumbnailArea.right() - 12, thumbnailArea.height() - 6);
        painter->setPen(option.palette.text().color());
        painter->drawText(textRect, Qt::AlignTop,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, textRect.width()));
        const std::string& name = workspace_.navigator().images().getName(index.row());
        const ImageRecord record = workspace_.navigator().images().record(name);
        const bool saveFailed = workspace_.session().autoSaver().hasSaveError(name);
        painter->setPen(saveFailed ? getErrorColor() : getImageStatusColor(record.status));
        const QString status = record.hasApprovedBoxes ? tr("Partly approved") : formatImageStatus(record.status);
        painter->drawText(textRect, Qt::AlignBottom,
                          "● " + (saveFailed ? tr("Not saved") : status + formatScore(record)));
        painter->restore();
    }

private:
    QString formatScore(const ImageRecord& record) const {
        const ImageListModel::SortOrder order = workspace_.navigator().images().viewOptions().sortOrder;
        if (!record.prediction || order == ImageListModel::SortOrder::name) return {};
        const double score = order == ImageListModel::SortOrder::uncertainty ? record.prediction->uncertainty
                                                                             : record.prediction->disagreement;
        return QString("  %1%").arg(qRound(100 * score));
    }

    Workspace& workspace_;
};

class ImagePanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ImagePanel)

public:
    explicit ImagePanel(const FeatureContext& context)
        : workspace_(context.workspace), images_(workspace_.navigator().images()) {
        buildFilters();
        buildTable();
        summaryLabel_->setProperty("role", "quiet");
        summaryLabel_->setObjectName("imageSummary");
        auto* filterLayout = new QHBoxLayout;
        filterLayout->addWidget(statusFilterCombo_);
        filterLayout->addWidget(sortOrderCombo_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(6, 4, 2, 4);
        column->setSpacing(4);
        column->addWidget(searchEdit_);
        column->addLayout(filterLayout);
        column->addWidget(table_);
        column->addWidget(summaryLabel_);
        column->addWidget(makeNoticeBox(context));

        connect(searchEdit_, &QLineEdit::textEdited, this, &ImagePanel::applyFilters);
        connect(searchEdit_, &QLineEdit::returnPressed, this, [this, &context] {
            if (images_.rowCount() > 0) workspace_.navigator().showImage(images_.getName(0));
            context.canvas.setFocus();
        });
        for (const QComboBox* comboBox : {statusFilterCombo_, sortOrderCombo_})
            connect(comboBox, &QComboBox::activated, this, &ImagePanel::applyFilters);
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& rows) {
                    if (!rows.isEmpty()) workspace_.navigator().showImage(images_.getName(rows.first().top()));
                });
        connect(&images_, &ImageListModel::modelReset, this, &ImagePanel::updateFilterControls);
        connect(&images_, &ImageListModel::dataChanged, this, &ImagePanel::updateSummary);
        connect(&workspace_.navigator(), &ImageNavigator::revisionChanged, this, &ImagePanel::updateSummary);
        connect(&workspace_.navigator(), &ImageNavigator::currentImageNameChanged, this, &ImagePanel::updateSelection);
        connect(&workspace_.session().autoSaver(), &AutoSaver::stateChanged, table_->viewport(),
                qOverload<>(&QWidget::update));
    }

    QSize sizeHint() const override { return {230, 400}; }

private:
    void buildFilters() {
        searchEdit_->setObjectName("imageSearch");
        searchEdit_->setPlaceholderText(tr("Find by name"));
        searchEdit_->setAccessibleName(tr("Find by name"));
        searchEdit_->setToolTip(tr("List only the images whose names hold this text"));
        statusFilterCombo_->setAccessibleName(tr("Status"));
        sortOrderCombo_->setAccessibleName(tr("Order"));
        searchEdit_->setClearButtonEnabled(true);
        statusFilterCombo_->setObjectName("imageFilter");
        statusFilterCombo_->addItems({tr("All"), tr("To do")});
        statusFilters_ = {{}, {ImageStatus::untouched, ImageStatus::predicted, ImageStatus::inProgress}};
        for (const auto status :
             {ImageStatus::untouched, ImageStatus::predicted, ImageStatus::inProgress, ImageStatus::approved}) {
            statusFilterCombo_->addItem(formatImageStatus(status));
            statusFilters_.push_back({status});
        }
        statusFilterCombo_->setToolTip(tr("Which images are listed"));
        sortOrderCombo_->setObjectName("imageOrder");
        sortOrderCombo_->addItems({tr("By name"), tr("By doubt"), tr("By conflict")});
        sortOrderCombo_->setToolTip(
            tr("By doubt: where the model is least sure.\nBy conflict: where it most contradicts your labels."));
        for (QComboBox* comboBox : {statusFilterCombo_, sortOrderCombo_}) comboBox->setFocusPolicy(Qt::TabFocus);
    }

    void buildTable() {
        table_->setItemDelegate(new ImageItemDelegate(workspace_, table_));
        table_->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
        table_->verticalHeader()->setDefaultSectionSize(maxThumbnailSize.height() + 8);
    }

    void applyFilters() {
        images_.setViewOptions({searchEdit_->text(), statusFilters_[statusFilterCombo_->currentIndex()],
                                static_cast<ImageListModel::SortOrder>(sortOrderCombo_->currentIndex())});
    }

    void updateFilterControls() {
        const ImageListModel::ViewOptions& view = images_.viewOptions();
        if (searchEdit_->text() != view.nameFilter) searchEdit_->setText(view.nameFilter);
        const auto filter = std::ranges::find(statusFilters_, view.statusFilter);
        statusFilterCombo_->setCurrentIndex(
            filter == statusFilters_.end() ? 1 : static_cast<int>(filter - statusFilters_.begin()));
        sortOrderCombo_->setCurrentIndex(static_cast<int>(view.sortOrder));
        setPlaceholder(*table_,
                       images_.names().empty() ? QString() : tr("No image matches. Clear the name, or choose All."));
        updateSummary();
        updateSelection();
    }

    void updateSummary() {
        summaryLabel_->setText(
            tr("%L1 of %L2 approved").arg(images_.countImages(ImageStatus::approved)).arg(images_.names().size()));
    }

    void updateSelection() {
        const QModelIndex current = images_.index(images_.findRow(workspace_.navigator().currentImageName()));
        table_->setCurrentIndex(current);
        table_->scrollTo(current);
    }

    Workspace& workspace_;
    ImageListModel& images_;
    QLineEdit* searchEdit_ = new QLineEdit;
    QComboBox* statusFilterCombo_ = new QComboBox;
    QComboBox* sortOrderCombo_ = new QComboBox;
    QTableView* table_ = makeRowTable("imageList", tr("Images"), images_);
    QLabel* summaryLabel_ = new QLabel;
    std::vector<std::vector<ImageStatus>> statusFilters_;
};

}  // namespace

void addImagePanel(const FeatureContext& context) {
    context.host.addPanel("images", ImagePanel::tr("Images"), new ImagePanel(context), Qt::LeftDockWidgetArea);
}

}  // namespace dn::ui
