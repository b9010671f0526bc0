#include <QCoreApplication>
#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/document/class_edits.h"
#include "ui/features/classes/attribute_dialog.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/features/objects/object_count_table.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

enum ClassColumn : std::uint8_t { nameColumn, keyColumn, visibilityColumn, lockColumn, numClassColumns };

/// Digits 1-9 select the first nine non-background classes; 0 selects the background, or the tenth class if there is no
/// background.
std::optional<ClassId> findClassByDigit(const ProjectSettings& settings, int digit) {
    const auto background = settings.findBackground();
    if (digit == 0 && background) return background;
    int remaining = digit == 0 ? 10 : digit;
    for (const ClassInfo& info : settings.classes) {
        if (info.id != background && --remaining == 0) return info.id;
    }
    return std::nullopt;
}

QString makeDigitCommandId(int digit) { return QString("class.%1").arg(digit); }

class ClassPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ClassPanel)

public:
    explicit ClassPanel(const FeatureContext& context) : context_(context), workspace_(context.workspace) {
        auto* toolBar = new QToolBar;
        toolBar->setIconSize({16, 16});
        QAction* addClassAction = context.actionRegistry.addAction(
            Menu::classes, {"class.add", tr("&New Class…"), {Qt::Key_N}, "add", Requirement::writableProject},
            [&context] { askForNewClass(context); });
        toolBar->addAction(addClassAction);
        qobject_cast<QToolButton*>(toolBar->widgetForAction(addClassAction))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        addClassEditAction({"class.rename", tr("&Rename…"), {}, "rename"}, askToRenameClass);
        addClassEditAction({"class.recolor", tr("Change &Colour…"), {}, "color"}, askToRecolorClass);
        addClassEditAction({"class.attributes", tr("&Attributes…"), {}, "tag"}, askForAttributes);
        addClassEditAction({"class.retire", tr("&Merge or Delete…"), {}, "delete"}, askToRemoveClass);
        toolBar->addActions(editActions_);
        toolBar->setAccessibleName(tr("Classes"));
        addClassEditAction(
            {"class.hide", tr("&Hide or Show"), {Qt::CTRL | Qt::Key_H}},
            [](const ToolContext& toolContext, ClassId id) { toggleClassHidden(toolContext.workspace, id); });
        addClassEditAction(
            {"class.lock", tr("&Lock or Unlock"), {Qt::CTRL | Qt::Key_L}},
            [](const ToolContext& toolContext, ClassId id) { toggleClassLocked(toolContext.workspace, id); });
        context.actionRegistry.addAction(Menu::classes,
                                         {"class.safeColors", tr("Use Colours for Colour-&Blind People")},
                                         [this] { applyDistinctColors(workspace_); });
        addSelectionCommands();

        buildTree();
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(2, 4, 6, 0);
        column->setSpacing(0);
        column->addWidget(tree_);
        column->addWidget(toolBar);
        column->addWidget(new ObjectCountTable(workspace_));

        connect(&workspace_.session(), &ProjectSession::settingsChanged, this, &ClassPanel::updateClassList);
        connect(&workspace_.session(), &ProjectSession::currentClassChanged, this, [this] {
            updateSelection();
            // Move the current item too, so that arrow key navigation continues from the selected class.
            tree_->setCurrentItem(tree_->selectedItems().value(0), nameColumn, QItemSelectionModel::NoUpdate);
        });
        connect(&context.actionRegistry, &ActionRegistry::shortcutsChanged, this, &ClassPanel::updateClassList);
        updateClassList();
    }

    QSize sizeHint() const override { return {250, 330}; }

private:
    static ClassId getClassId(const QTreeWidgetItem* item) {
        return static_cast<ClassId>(item->data(nameColumn, Qt::UserRole).toInt());
    }

    void addClassEditAction(const ActionRegistry::ActionSpec& spec, void (*handler)(const ToolContext&, ClassId)) {
        editActions_ << context_.actionRegistry.addAction(Menu::classes, spec, [this, handler] {
            if (const auto id = workspace_.session().currentClass()) handler(context_, *id);
        });
    }

    void addSelectionCommands() {
        ActionRegistry& commands = context_.actionRegistry;
        commands.menu(Menu::classes).addSeparator();
        for (const int digit : {1, 2, 3, 4, 5, 6, 7, 8, 9, 0}) {
            const QString text = digit == 0 ? tr("Background, or Class 10") : tr("Class %1").arg(digit);
            commands.addAction(Menu::classes, {makeDigitCommandId(digit), text, {QKeySequence(Qt::Key_0 + digit)}},
                               [this, digit] {
                                   if (const auto id = findClassByDigit(workspace_.session().settings(), digit))
                                       workspace_.session().selectClass(*id);
                               });
        }
        commands.addAction(Menu::classes, {"class.ignore", tr("&Ignore"), {Qt::Key_X}},
                           [this] { workspace_.session().selectClass(ignoreId); });
        commands.menu(Menu::classes).addSeparator();
    }

    void buildTree() {
        tree_->setObjectName("classList");
        tree_->setAccessibleName(tr("Classes"));
        tree_->setColumnCount(numClassColumns);
        tree_->setHeaderHidden(true);
        tree_->setRootIsDecorated(false);
        tree_->setFocusPolicy(Qt::TabFocus);
        tree_->setSelectionMode(QAbstractItemView::NoSelection);
        tree_->header()->setStretchLastSection(false);
        tree_->header()->setMinimumSectionSize(24);
        tree_->header()->setDefaultSectionSize(26);
        tree_->header()->setSectionResizeMode(nameColumn, QHeaderView::Stretch);
        tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
        tree_->addActions(editActions_);
        connect(tree_, &QTreeWidget::itemPressed, this, [this](const QTreeWidgetItem* item, int column) {
            if (column < visibilityColumn) workspace_.session().selectClass(getClassId(item));
        });
        connect(tree_, &QTreeWidget::itemClicked, this, &ClassPanel::toggleClassFlag);
        connect(tree_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item, int column) {
            if (column < visibilityColumn) workspace_.session().selectClass(getClassId(item));
        });
        connect(tree_, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* item, int column) {
            if (column == nameColumn) editActions_.first()->trigger();
            toggleClassFlag(item, column);
        });
    }

    void toggleClassFlag(const QTreeWidgetItem* item, int column) {
        if (column < visibilityColumn || getClassId(item) == ignoreId) return;
        (column == visibilityColumn ? toggleClassHidden : toggleClassLocked)(workspace_, getClassId(item));
    }

    /// Reuses existing items, because this may run inside the click handler of one of them.
    QTreeWidgetItem* updateRow(int row, ClassId id, const QString& name, const QString& commandId) {
        QTreeWidgetItem* item =
            row < tree_->topLevelItemCount() ? tree_->topLevelItem(row) : new QTreeWidgetItem(tree_);
        const ProjectSettings& settings = workspace_.session().settings();
        const QAction* selectAction = commandId.isEmpty() ? nullptr : context_.actionRegistry.findAction(commandId);
        item->setData(nameColumn, Qt::UserRole, int{id});
        item->setText(nameColumn, name);
        item->setIcon(nameColumn, makeSwatchIcon(toQColor(getLabelColor(settings, id))));
        item->setText(keyColumn, selectAction != nullptr ? selectAction->shortcut().toString(QKeySequence::NativeText)
                                                         : QString());
        item->setIcon(visibilityColumn,
                      id == ignoreId ? QIcon() : loadThemedIcon(settings.hidden.contains(id) ? "hidden" : "shown"));
        item->setIcon(lockColumn,
                      id == ignoreId ? QIcon() : loadThemedIcon(settings.locked.contains(id) ? "locked" : "unlocked"));
        item->setToolTip(visibilityColumn, tr("Show or hide"));
        item->setToolTip(lockColumn, tr("Lock: no tool changes its pixels"));
        return item;
    }

    void updateClassList() {
        const ProjectSettings& settings = workspace_.session().settings();
        std::map<ClassId, QString> commandIds;
        for (int digit = 0; digit < 10; ++digit) {
            if (const auto id = findClassByDigit(settings, digit)) commandIds[*id] = makeDigitCommandId(digit);
        }
        int row = 0;
        for (const ClassInfo& info : settings.classes) {
            const QString name = QString::fromStdString(info.name);
            updateRow(row++, info.id, name, commandIds[info.id])
                ->setToolTip(nameColumn, escapeToolTip(tr("%1 (id %2)").arg(name, QString::number(info.id))));
        }
        updateRow(row++, ignoreId, tr("ignore"), "class.ignore")
            ->setToolTip(nameColumn, tr("Pixels that training skips"));
        while (tree_->topLevelItemCount() > row) delete tree_->topLevelItem(row);
        updateSelection();
    }

    void updateSelection() {
        const auto current = workspace_.session().currentClass();
        for (int row = 0; row < tree_->topLevelItemCount(); ++row) {
            QTreeWidgetItem* item = tree_->topLevelItem(row);
            item->setSelected(getClassId(item) == current);
        }
        for (QAction* action : editActions_) action->setEnabled(current && *current != ignoreId);
    }

    const FeatureContext& context_;
    Workspace& workspace_;
    QTreeWidget* tree_ = new QTreeWidget;
    QList<QAction*> editActions_;
};

}  // namespace

void addClassPanel(const FeatureContext& context) {
    context.host.addPanel("classes", ClassPanel::tr("Classes"), new ClassPanel(context), Qt::RightDockWidgetArea);
}

}  // namespace dn::ui
