#include "ui/features/inspector/stages/stage_bar.h"

#include <QMenu>
#include <QToolButton>

#include "ui/shell/action_registry.h"

namespace dn::ui {

StageBar::StageBar(InspectionState& inspection, ActionRegistry& registry) : inspection_(inspection) {
    setObjectName("stage-bar");
    setToolButtonStyle(Qt::ToolButtonTextOnly);
    setStyleSheet(
        "QToolBar { spacing: 1px; } QToolButton { padding: 5px 3px; }"
        "QToolButton[popupMode=\"1\"] { padding-right: 14px; }"
        "QToolButton::menu-button { border: none; background: transparent; width: 14px; }");
    registry.menu(Menu::model).addSeparator();
    addViewActions(registry);
    registry.menu(Menu::model).addSeparator();
    addSeparator();
    addComparisonActions(registry);
    connect(&inspection, &InspectionState::viewChanged, this, &StageBar::updateActions);
    updateActions();
}

void StageBar::addViewActions(ActionRegistry& registry) {
    for (const ViewInfo& info : listViews()) {
        const QString id = QString("stage.") + info.id;
        QAction* action =
            registry.addAction(Menu::model, {id, info.title(), {info.shortcut}}, [this, view = info.view] {
                inspection_.setView(view);
                updateActions();
            });
        action->setCheckable(true);
        const auto updateToolTip = [action, &registry, id, help = info.help()] {
            action->setToolTip(QString("%1 (%2)").arg(help, registry.getShortcutText(id)));
        };
        connect(&registry, &ActionRegistry::shortcutsChanged, action, updateToolTip);
        updateToolTip();
        viewActions_ << action;
        addAction(action);
        if (info.view == View::labels) addSeparator();
    }
}

void StageBar::addComparisonActions(ActionRegistry& registry) {
    compareAction_ = registry.addAction(Menu::model, {"stage.compare", tr("Compare"), {Qt::Key_C}}, [this] {
        setComparisonView(inspection_.comparison() ? std::nullopt : std::optional(getDefaultComparisonView()));
    });
    compareAction_->setCheckable(true);
    QMenu* compareWithMenu = registry.menu(Menu::model).addMenu(tr("Compare With"));
    registry.setRequirement(compareWithMenu->menuAction(), Requirement::project);
    for (const ViewInfo& info : listViews()) {
        compareWithActions_ << compareWithMenu->addAction(info.title(), this,
                                                          [this, view = info.view] { setComparisonView(view); });
        compareWithActions_.last()->setObjectName(QString("compare.") + info.id);
        compareWithActions_.last()->setCheckable(true);
    }
    addAction(compareAction_);
    auto* button = qobject_cast<QToolButton*>(widgetForAction(compareAction_));
    button->setMenu(compareWithMenu);
    button->setPopupMode(QToolButton::MenuButtonPopup);

    differenceAction_ =
        registry.addAction(Menu::model, {"stage.difference", tr("Difference"), {Qt::SHIFT | Qt::Key_C}}, [this] {
            setComparisonView(differenceAction_->isChecked() || inspection_.comparison()
                                  ? std::optional(getDefaultComparisonView())
                                  : std::nullopt);
        });
    differenceAction_->setCheckable(true);
    addAction(differenceAction_);
}

View StageBar::getDefaultComparisonView() const {
    const Document* document = inspection_.workspace().navigator().document();
    const bool hasLabels = document != nullptr && isLabeled(document->status());
    return lastComparisonView_ == View::labels && !hasLabels && !inspection_.comparison() ? View::crf
                                                                                          : lastComparisonView_;
}

void StageBar::setComparisonView(std::optional<View> otherView) {
    // A view cannot be compared with itself, so substitute another.
    if (otherView == inspection_.view()) otherView = otherView == View::crf ? View::ensemble : View::crf;
    inspection_.setComparison(otherView ? std::optional(Comparison{*otherView, differenceAction_->isChecked()})
                                        : std::nullopt);
    updateActions();
}

void StageBar::updateActions() {
    const auto& comparison = inspection_.comparison();
    for (int i = 0; const ViewInfo& info : listViews()) {
        viewActions_[i]->setChecked(info.view == inspection_.view());
        compareWithActions_[i]->setChecked(comparison && comparison->otherView == info.view);
        compareWithActions_[i++]->setEnabled(info.view != inspection_.view());
    }
    if (comparison) lastComparisonView_ = comparison->otherView;
    compareAction_->setChecked(comparison.has_value());
    differenceAction_->setChecked(comparison && comparison->asDifference);
    differenceAction_->setEnabled(hasClassMap(inspection_.view()) &&
                                  (!comparison || hasClassMap(comparison->otherView)));
}

}  // namespace dn::ui
