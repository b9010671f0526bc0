#pragma once

#include <QToolBar>

#include "ui/features/inspector/stages/inspection_state.h"

namespace dn::ui {

class ActionRegistry;

/// A toolbar with a button and shortcut for each view, and a menu that compares the current view with another.
class StageBar : public QToolBar {
    Q_OBJECT

public:
    StageBar(InspectionState& inspection, ActionRegistry& registry);

private:
    void addViewActions(ActionRegistry& registry);
    void addComparisonActions(ActionRegistry& registry);
    View getDefaultComparisonView() const;
    void setComparisonView(std::optional<View> otherView);
    void updateActions();

    InspectionState& inspection_;
    QList<QAction*> viewActions_;         ///< In the order of listViews().
    QList<QAction*> compareWithActions_;  ///< In the same order.
    QAction* compareAction_ = nullptr;
    QAction* differenceAction_ = nullptr;
    View lastComparisonView_ = View::labels;
};

}  // namespace dn::ui
