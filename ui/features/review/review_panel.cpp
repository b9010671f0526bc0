#include "ui/features/review/review_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTableView>

#include "ui/common/widgets/widget_utils.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {

ReviewPanel::ReviewPanel(ReviewController& review, const FeatureContext& context)
    : review_(review),
      context_(context),
      summaryLabel_(new QLabel),
      progressBar_(new QProgressBar),
      table_(makeRowTable("reviewQueue", tr("Review queue"), review.queue())),
      predictButton_(new QPushButton),
      nextButton_(new QPushButton(tr("Next"))),
      dismissButton_(new QPushButton(tr("The Labels Are Right"))) {
    buildTable();
    summaryLabel_->setObjectName("reviewSummary");
    summaryLabel_->setProperty("role", "quiet");
    summaryLabel_->setWordWrap(true);
    progressBar_->setFormat(tr("Predicting: %v of %m"));
    predictButton_->setObjectName("reviewPredict");
    dismissButton_->setObjectName("reviewDismiss");
    predictButton_->setToolTip(tr("Store a prediction for every image, in the background"));
    nextButton_->setToolTip(tr("Go to the most doubtful region of the next image in the queue"));
    dismissButton_->setToolTip(tr("Take this image off the queue, unchanged"));
    for (QPushButton* button : {predictButton_, nextButton_, dismissButton_}) button->setFocusPolicy(Qt::TabFocus);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(predictButton_);
    buttons->addWidget(nextButton_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 4, 2, 4);
    column->setSpacing(4);
    column->addLayout(buttons);
    column->addWidget(progressBar_);
    column->addWidget(table_, 1);
    column->addWidget(dismissButton_);
    column->addWidget(summaryLabel_);

    JobRunner& predictionJobs = review.predictionJobs();
    connect(predictButton_, &QPushButton::clicked, this, [&predictionJobs, &context] {
        if (predictionJobs.isBusy()) return predictionJobs.cancelJobs();
        context.actionRegistry.findAction("review.predict")->trigger();
    });
    connect(nextButton_, &QPushButton::clicked, &review, &ReviewController::openNextItem);
    connect(dismissButton_, &QPushButton::clicked, &review, &ReviewController::dismissLabelError);
    connect(&predictionJobs, &JobRunner::progressChanged, this, [this](const QString&, qint64 done, qint64 total) {
        progressBar_->setMaximum(static_cast<int>(total));
        progressBar_->setValue(static_cast<int>(done));
    });
    connect(&predictionJobs, &JobRunner::busyChanged, this, &ReviewPanel::updateControls);
    connect(&context.workspace.navigator(), &ImageNavigator::currentImageNameChanged, this,
            &ReviewPanel::updateControls);
    connect(&review, &ReviewController::changed, this, &ReviewPanel::updateControls);
    connect(&review.queue(), &ReviewQueueModel::modelReset, this, &ReviewPanel::updateControls);
    for (const auto signal : {&ReviewQueueModel::rowsInserted, &ReviewQueueModel::rowsRemoved}) {
        connect(&review.queue(), signal, this, &ReviewPanel::updateControls);
    }
    updateControls();
}

void ReviewPanel::buildTable() {
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Fixed);
    table_->setColumnWidth(1, fontMetrics().horizontalAdvance(tr("Doubt %1%").arg(100)) + 12);
    // selectionChanged is unsuitable here, because it is also emitted when a row is removed from the queue.
    for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
        connect(table_, signal, this, [this](const QModelIndex& index) { review_.openItem(index.row()); });
    }
}

void ReviewPanel::updateControls() {
    const bool busy = review_.predictionJobs().isBusy();
    const auto& items = review_.queue().items();
    const auto labelErrorCount =
        static_cast<int>(std::ranges::partition_point(items, &ReviewItem::isLabelError) - items.begin());
    predictButton_->setText(busy ? tr("Stop") : tr("Predict All"));
    progressBar_->setVisible(busy);
    nextButton_->setEnabled(!items.empty());
    dismissButton_->setVisible(review_.isCurrentImageLabelError());
    summaryLabel_->setText(
        items.empty()
            ? tr("Once the project is predicted, its most doubtful images are listed here.")
            : tr("To review: %L1\nLikely mistakes: %L2").arg(items.size() - labelErrorCount).arg(labelErrorCount));

    const QModelIndex currentImageIndex =
        review_.queue().index(review_.queue().findRow(context_.workspace.navigator().currentImageName()), 0);
    if (currentImageIndex != table_->currentIndex()) table_->setCurrentIndex(currentImageIndex);
}

}  // namespace dn::ui
