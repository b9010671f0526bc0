#include "ui/shell/shortcuts_dialog.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <map>

#include "ui/common/formatting.h"
#include "ui/shell/action_registry.h"

namespace dn::ui {
namespace {

class ShortcutsDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(ShortcutsDialog)

public:
    ShortcutsDialog(ActionRegistry& commands, QWidget* parent) : QDialog(parent), commands_(commands) {
        setObjectName("keysDialog");
        setWindowTitle(tr("Keys"));
        resize(560, 620);
        tree_->setHeaderLabels({tr("Command"), tr("Keys")});
        tree_->header()->resizeSection(0, 330);
        addMouseRows();
        addCommandRows();
        tree_->expandAll();
        updateShortcutColumn();

        auto* clearButton = new QPushButton(tr("No Key"));
        clearButton->setToolTip(tr("Leave the chosen command without a key"));
        tree_->setAccessibleName(tr("Commands"));
        shortcutEdit_->setAccessibleName(tr("New key"));
        shortcutEdit_->setToolTip(tr("Press the key for the chosen command"));
        clearButton->setAutoDefault(false);
        auto* row = new QHBoxLayout;
        row->addWidget(new QLabel(tr("New key")));
        row->addWidget(shortcutEdit_, 1);
        row->addWidget(clearButton);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::RestoreDefaults | QDialogButtonBox::Close);
        buttons->button(QDialogButtonBox::Close)->setDefault(true);
        auto* column = new QVBoxLayout(this);
        column->addWidget(tree_);
        column->addLayout(row);
        column->addWidget(statusLabel_);
        column->addWidget(buttons);
        buttons->setFocusProxy(nullptr);  // With a focus proxy, Tab skips a button in Qt 6.4.
        tree_->setFocus();

        connect(tree_, &QTreeWidget::itemClicked, shortcutEdit_, qOverload<>(&QWidget::setFocus));
        connect(shortcutEdit_, &QKeySequenceEdit::editingFinished, this, [this] {
            if (!shortcutEdit_->keySequence().isEmpty())
                rebindSelectedCommand({QKeySequence(shortcutEdit_->keySequence()[0])});
        });
        connect(clearButton, &QPushButton::clicked, this, [this] { rebindSelectedCommand({}); });
        connect(&commands, &ActionRegistry::shortcutsChanged, this, &ShortcutsDialog::updateShortcutColumn);
        connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, &commands,
                &ActionRegistry::restoreDefaultShortcuts);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

private:
    QTreeWidgetItem* addGroup(const QString& title) {
        auto* group = new QTreeWidgetItem(tree_, {title});
        QFont boldFont = font();
        boldFont.setBold(true);
        group->setFont(0, boldFont);
        group->setFlags(Qt::ItemIsEnabled);
        return group;
    }

    void addMouseRows() {
        QTreeWidgetItem* group = addGroup(tr("Mouse"));
        for (const QStringList& row : {QStringList{tr("Zoom"), tr("Wheel")},
                                       {tr("Pan"), tr("Space+drag, middle drag, Ctrl+arrows")},
                                       {tr("Move the cursor without a mouse"), tr("Arrows, Shift+arrows")},
                                       {tr("Click or drag at the cursor"), tr("Space")},
                                       {tr("Include in the mask"), tr("Click")},
                                       {tr("Exclude from the mask"), tr("Right click, Shift+click")}}) {
            (new QTreeWidgetItem(group, row))->setFlags(Qt::ItemIsEnabled);
        }
    }

    void addCommandRows() {
        std::map<Menu, QTreeWidgetItem*> groups;
        for (const Menu menu : {Menu::tools, Menu::image})
            groups[menu] = addGroup(removeMnemonic(commands_.menu(menu).title()));
        for (const ActionRegistry::Entry& entry : commands_.entries()) {
            QTreeWidgetItem*& group = groups[entry.menu];
            if (group == nullptr) group = addGroup(removeMnemonic(commands_.menu(entry.menu).title()));
            actions_[new QTreeWidgetItem(group, {removeMnemonic(entry.action->text())})] = entry.action;
        }
    }

    void updateShortcutColumn() {
        for (const auto& [item, action] : actions_) {
            item->setText(1, QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText));
        }
    }

    void rebindSelectedCommand(const QList<QKeySequence>& keys) {
        shortcutEdit_->clear();
        const auto selected = actions_.find(tree_->currentItem());
        if (selected == actions_.end()) return;
        const QAction* conflictingAction = commands_.rebindShortcuts(selected->second, keys);
        statusLabel_->setText(
            conflictingAction == nullptr
                ? tr("Changed.")
                : tr("Changed. \"%1\" has lost that key.").arg(removeMnemonic(conflictingAction->text())));
        tree_->setFocus();
    }

    ActionRegistry& commands_;
    QTreeWidget* tree_ = new QTreeWidget;
    QKeySequenceEdit* shortcutEdit_ = new QKeySequenceEdit;
    QLabel* statusLabel_ = new QLabel(tr("Click a command, or choose it and press Tab; then press its new key."));
    std::map<QTreeWidgetItem*, QAction*> actions_;
};

}  // namespace

void showShortcutsDialog(ActionRegistry& commands, QWidget* parent) {
    auto* dialog = parent->findChild<QDialog*>("keysDialog");
    if (dialog == nullptr) dialog = new ShortcutsDialog(commands, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
    dialog->activateWindow();
}

}  // namespace dn::ui
