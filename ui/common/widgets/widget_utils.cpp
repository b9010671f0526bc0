#include "ui/common/widgets/widget_utils.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDockWidget>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QTableView>
#include <QToolBar>
#include <QToolButton>

namespace dn::ui {
namespace {

constexpr const char* placeholderProperty = "placeholder";

class PlaceholderPainter : public QObject {
public:
    explicit PlaceholderPainter(QAbstractItemView& view) : QObject(view.viewport()), view_(view) {
        view.viewport()->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::Paint || view_.model()->rowCount() > 0) return false;
        QPainter painter(view_.viewport());
        painter.setPen(view_.palette().color(QPalette::PlaceholderText));
        painter.drawText(view_.viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         view_.property(placeholderProperty).toString());
        return false;
    }

private:
    QAbstractItemView& view_;
};

}  // namespace

QLabel* makePlainLabel(const QString& objectName, const QString& text) {
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QTableView* makeRowTable(const QString& objectName, const QString& accessibleName, QAbstractItemModel& model) {
    auto* table = new QTableView;
    table->setObjectName(objectName);
    table->setAccessibleName(accessibleName);
    table->setModel(&model);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setFocusPolicy(Qt::TabFocus);
    table->setTabKeyNavigation(false);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->horizontalHeader()->hide();
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->verticalHeader()->hide();
    return table;
}

void setPlaceholder(QAbstractItemView& view, const QString& text) {
    if (!view.property(placeholderProperty).isValid()) new PlaceholderPainter(view);
    view.setProperty(placeholderProperty, text);
    view.viewport()->update();
}

QLayout* makePathRow(QLineEdit* field, const std::vector<PathChooser>& choosers) {
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    for (const PathChooser& chooser : choosers) {
        auto* button = new QPushButton(chooser.first);
        button->setToolTip(QCoreApplication::translate("PathRow", "Browse for it"));
        button->setAutoDefault(false);
        QObject::connect(button, &QPushButton::clicked, field, [field, choosePath = chooser.second] {
            const QString path = choosePath();
            if (path.isEmpty()) return;
            field->setText(path);
            emit field->editingFinished();
        });
        row->addWidget(button);
    }
    return row;
}

void showWarning(QWidget* parent, const QString& title, const QString& text) {
    auto* messageBox = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
    messageBox->setTextFormat(Qt::PlainText);
    messageBox->setAttribute(Qt::WA_DeleteOnClose);
    messageBox->open();
}

QToolButton* addCaptionedToolButton(QToolBar& toolBar, QAction* action, const QString& caption) {
    action->setIconText(caption);
    action->setAutoRepeat(false);
    toolBar.addAction(action);
    auto* button = qobject_cast<QToolButton*>(toolBar.widgetForAction(action));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

void showAndRaiseDock(QDockWidget* dock) {
    dock->show();
    dock->raise();
}

}  // namespace dn::ui
