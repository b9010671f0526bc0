#include "ui/features/inspector/vote_list.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

#include "core/inference/box_inspection.h"
#include "ui/common/formatting.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/label_edits.h"
#include "ui/features/inspector/box_list.h"

namespace dn::ui {

VoteList::VoteList(InspectionState& inspection)
    : inspection_(inspection), winnerLabel_(makePlainLabel("verdict")), voteTable_(new QTreeWidget) {
    voteTable_->setObjectName("votes");
    voteTable_->setAccessibleName(tr("Votes at the picked pixel"));
    voteTable_->setHeaderLabels({tr("Box"), tr("Votes for"), tr("Score"), tr("Prob.")});
    applyTableStyle(*voteTable_);
    voteTable_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(winnerLabel_);
    column->addWidget(voteTable_);

    connect(&inspection, &InspectionState::probeChanged, this, &VoteList::updateVotes);
    connect(&inspection.segmentationController(), &SegmentationController::predictionChanged, this,
            &VoteList::updateVotes);
    connect(voteTable_, &QTreeWidget::itemSelectionChanged, this, [this] {
        for (const QTreeWidgetItem* item : voteTable_->selectedItems())
            inspection_.selectBox(item->data(0, Qt::UserRole).toInt());
    });
    updateVotes();
}

void VoteList::updateVotes() {
    voteTable_->clear();
    const auto& pixel = inspection_.probePixel();
    if (!pixel || inspection_.boxes().empty()) {
        winnerLabel_->setText(tr("In a stage's view, click a pixel to see its votes."));
        return;
    }
    const Prediction& prediction = *inspection_.segmentationController().prediction();
    const ClassTable& classes = prediction.pipeline.classes();
    const QString positionText = QString("%1, %2").arg(pixel->x).arg(pixel->y);
    winnerLabel_->setText(tr("At %1 no box wins.").arg(positionText));
    for (const Vote& vote : collectVotes(prediction.pipeline, *pixel)) {
        const ClassInfo& info = classes[vote.channel];
        auto* item =
            new QTreeWidgetItem({formatBoxName(vote.boxId), QString::fromStdString(info.name),
                                 QString::number(vote.score, 'f', 1), QString::number(vote.probability, 'f', 2)});
        item->setData(0, Qt::UserRole, vote.boxId);
        item->setData(1, Qt::DecorationRole,
                      toQColor(getModelClassColor(inspection_.workspace().session().settings(), info)));
        QFont rowFont = font();
        rowFont.setBold(vote.winningChannel.has_value());
        for (int column = 0; column < item->columnCount(); ++column) {
            item->setFont(column, rowFont);
            if (column != 1) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            if (!vote.isEnabled) item->setForeground(column, palette().brush(QPalette::Disabled, QPalette::Text));
        }
        voteTable_->addTopLevelItem(item);
        if (vote.winningChannel) {
            winnerLabel_->setText(tr("At %1 box %2 wins, for %3.")
                                      .arg(positionText, formatBoxName(vote.boxId),
                                           QString::fromStdString(classes[*vote.winningChannel].name)));
        }
    }
}

}  // namespace dn::ui
