#pragma once

#include <QWidget>

#include "ui/features/inspector/stages/inspection_state.h"

class QLabel;
class QTreeWidget;

namespace dn::ui {

/// Lists each box's class vote at the selected pixel, with the winning box in bold. Clicking a vote selects its box.
class VoteList : public QWidget {
    Q_OBJECT

public:
    explicit VoteList(InspectionState& inspection);

private:
    void updateVotes();

    InspectionState& inspection_;
    QLabel* winnerLabel_;
    QTreeWidget* voteTable_;
};

}  // namespace dn::ui
