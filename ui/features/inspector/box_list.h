#pragma once

#include <QWidget>

#include "ui/features/inspector/stages/inspection_state.h"

class QLabel;
class QPushButton;
class QSlider;
class QSortFilterProxyModel;
class QTreeView;

namespace dn::ui {

class BoxTableModel;

/// A sortable table of boxes whose selection is synchronized with the canvas, and a slider that limits the aggregate to
/// the N largest boxes.
class BoxList : public QWidget {
    Q_OBJECT

public:
    explicit BoxList(InspectionState& inspection);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void updateSelection();
    void updateEditControls();
    void limitToLargest(int count);

    InspectionState& inspection_;
    BoxTableModel* tableModel_;
    QSortFilterProxyModel* sortModel_;
    QTreeView* tableView_;
    QSlider* largestBoxesSlider_;
    QLabel* countLabel_;
    QLabel* tileNoteLabel_;
    QPushButton* resetButton_;
};

/// Configures `view` as a compact table with full-row focus. Used by both tables of the inspector.
void applyTableStyle(QTreeView& view);

}  // namespace dn::ui
