#include "ui/shell/action_registry.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"

namespace dn::ui {
namespace {

QString makeShortcutSettingsKey(const QAction* action) { return "keys/" + action->objectName(); }

void applyShortcuts(QAction* action, const QList<QKeySequence>& shortcuts) {
    action->setShortcuts(shortcuts);
    const QString name = removeMnemonic(action->text()).remove(u'…');
    action->setToolTip(shortcuts.isEmpty()
                           ? name
                           : QString("%1  (%2)").arg(name, shortcuts.first().toString(QKeySequence::NativeText)));
}

void applyAndSaveShortcuts(QAction* action, const QList<QKeySequence>& shortcuts) {
    applyShortcuts(action, shortcuts);
    QSettings().setValue(makeShortcutSettingsKey(action), QKeySequence::listToString(shortcuts));
}

}  // namespace

ActionRegistry::ActionRegistry(QMainWindow& window) : QObject(&window) {
    for (const QString& title : {tr("&File"), tr("&Edit"), tr("&View"), tr("&Image"), tr("&Tools"), tr("&Objects"),
                                 tr("&Classes"), tr("&Model"), tr("T&rain"), tr("&Help")}) {
        menus_.push_back(window.menuBar()->addMenu(title));
        menus_.back()->menuAction()->setVisible(false);
    }
    for (QActionGroup*& group : requirementGroups_) {
        group = new QActionGroup(this);
        group->setExclusive(false);
    }
}

QAction* ActionRegistry::addAction(Menu menu, const ActionSpec& spec, std::function<void()> handler) {
    auto* action = new QAction(loadThemedIcon(spec.iconName), spec.text, this);
    action->setObjectName(spec.id);
    action->setIconText(removeMnemonic(spec.text));
    const QVariant savedShortcuts = QSettings().value(makeShortcutSettingsKey(action));
    QList<QKeySequence> shortcuts =
        savedShortcuts.isValid() ? QKeySequence::listFromString(savedShortcuts.toString()) : spec.shortcuts;
    shortcuts.removeAll(QKeySequence());
    applyShortcuts(action, shortcuts);
    connect(action, &QAction::triggered, this, [this, id = spec.id, handler = std::move(handler)] {
        try {
            if (preconditions_.contains(id) && !preconditions_.at(id)()) return;
            if (handler) handler();
        } catch (const std::exception& error) {
            emit failed(QString::fromUtf8(error.what()));
        }
    });
    setRequirement(action, spec.requirement);
    this->menu(menu).addAction(action);
    entries_.push_back({action, menu, spec.shortcuts});
    return action;
}

QAction* ActionRegistry::addToggleAction(Menu menu, const ActionSpec& spec, bool checked,
                                         const std::function<void(bool)>& onToggled) {
    QAction* action = addAction(menu, spec, {});
    action->setCheckable(true);
    action->setChecked(checked);
    connect(action, &QAction::toggled, this, onToggled);
    return action;
}

void ActionRegistry::setRequirement(QAction* action, Requirement requirement) {
    requirementGroups_[static_cast<std::size_t>(requirement)]->addAction(action);
}

void ActionRegistry::setRequirementSatisfied(Requirement requirement, bool satisfied) {
    requirementGroups_[static_cast<std::size_t>(requirement)]->setEnabled(satisfied);
}

void ActionRegistry::setPrecondition(const QString& id, std::function<bool()> precondition) {
    Q_ASSERT(findAction(id) != nullptr);
    preconditions_[id] = std::move(precondition);
}

QMenu& ActionRegistry::menu(Menu menu) const {
    QMenu* result = menus_[static_cast<std::size_t>(menu)];
    result->menuAction()->setVisible(true);
    return *result;
}

QAction* ActionRegistry::findAction(const QString& id) const { return findChild<QAction*>(id); }

QString ActionRegistry::getShortcutText(const QString& id) const {
    const QAction* action = findAction(id);
    if (action == nullptr) return {};
    if (action->shortcut().isEmpty()) return action->iconText();
    return action->shortcut() == Qt::Key_Return ? tr("Enter") : action->shortcut().toString(QKeySequence::NativeText);
}

QAction* ActionRegistry::rebindShortcuts(QAction* action, const QList<QKeySequence>& shortcuts) {
    QAction* conflictingAction = nullptr;
    for (const Entry& entry : entries_) {
        QList<QKeySequence> remainingShortcuts = entry.action->shortcuts();
        if (entry.action == action ||
            remainingShortcuts.removeIf([&](const QKeySequence& key) { return shortcuts.contains(key); }) == 0)
            continue;
        applyAndSaveShortcuts(entry.action, remainingShortcuts);
        conflictingAction = entry.action;
    }
    applyAndSaveShortcuts(action, shortcuts);
    emit shortcutsChanged();
    return conflictingAction;
}

void ActionRegistry::restoreDefaultShortcuts() {
    QSettings().remove("keys");
    for (const Entry& entry : entries_) applyShortcuts(entry.action, entry.defaultShortcuts);
    emit shortcutsChanged();
}

}  // namespace dn::ui
