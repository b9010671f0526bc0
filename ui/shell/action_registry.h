#pragma once

#include <QAction>
#include <QKeySequence>
#include <QObject>
#include <array>
#include <functional>
#include <map>

class QActionGroup;
class QMainWindow;
class QMenu;

namespace dn::ui {

enum class Menu : std::uint8_t { file, edit, view, image, tools, objects, classes, model, train, help };

/// What must be open for an action to be enabled. `writableProject` is a project that this window may modify.
enum class Requirement : std::uint8_t { none, project, writableProject, image };

/// The main window's menus and actions. Every action added here is listed with its shortcuts, which can be rebound.
class ActionRegistry : public QObject {
    Q_OBJECT

public:
    struct ActionSpec {
        QString id;  ///< For example "image.next": the action's object name and its settings key.
        QString text;
        QList<QKeySequence> shortcuts;
        QString iconName;  ///< A name under resources/icons.
        Requirement requirement = Requirement::project;
    };

    struct Entry {
        QAction* action;
        Menu menu;
        QList<QKeySequence> defaultShortcuts;
    };

    explicit ActionRegistry(QMainWindow& window);

    /// Appends an action to `menu`. An exception from `handler` is reported through `failed`.
    QAction* addAction(Menu menu, const ActionSpec& spec, std::function<void()> handler);

    /// Like addAction(), for a checkable action.
    QAction* addToggleAction(Menu menu, const ActionSpec& spec, bool checked,
                             const std::function<void(bool)>& onToggled);

    /// Sets the requirement of an action created elsewhere. QAction::setEnabled still applies while it is satisfied.
    void setRequirement(QAction* action, Requirement requirement);
    void setRequirementSatisfied(Requirement requirement, bool satisfied);

    /// The action `id` runs only if `precondition`, which is called first, returns true.
    void setPrecondition(const QString& id, std::function<bool()> precondition);

    /// For adding separators and submenus. A menu stays hidden until it has an entry.
    QMenu& menu(Menu menu) const;

    const std::vector<Entry>& entries() const { return entries_; }
    QAction* findAction(const QString& id) const;

    /// Returns the current primary shortcut of the action `id`, for hints.
    QString getShortcutText(const QString& id) const;

    /// Assigns `shortcuts` to `action` and saves them. Returns the action that had one of them before, or null.
    QAction* rebindShortcuts(QAction* action, const QList<QKeySequence>& shortcuts);
    void restoreDefaultShortcuts();

signals:
    void shortcutsChanged();
    void failed(const QString& reason);

private:
    std::vector<QMenu*> menus_;
    std::vector<Entry> entries_;
    std::map<QString, std::function<bool()>> preconditions_;
    std::array<QActionGroup*, 4> requirementGroups_{};
};

}  // namespace dn::ui
