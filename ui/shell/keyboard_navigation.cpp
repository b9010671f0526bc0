#include <QAbstractItemView>
#include <QApplication>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMenu>
#include <QMenuBar>
#include <QPainter>

#include "ui/canvas/keyboard_cursor.h"
#include "ui/shell/main_window.h"

namespace dn::ui {
namespace {

/// A focus indicator drawn over a widget's border. Qt styles draw a faint one, and none in an empty list or on a
/// canvas.
class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget* target) {
        setAttribute(Qt::WA_NoChildEventsForParent);
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setObjectName("focusRing");
        setParent(target);
        resize(target->size());
        show();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(QPen(QApplication::palette().link(), 4));  // Half of the pen width is clipped.
        painter.drawRect(QRectF(rect()));
    }
};

/// Shows a FocusRing on the focused widget, in the main window and its dialogs, from a keyboard focus change until the
/// mouse is used.
class FocusRingController : public QObject {
public:
    explicit FocusRingController(QObject* parent) : QObject(parent) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (!watched->isWidgetType()) return false;
        auto* widget = static_cast<QWidget*>(watched);
        const bool hasRing = ring_ != nullptr && ring_->parent() == widget;
        if (event->type() == QEvent::KeyPress) {
            const int key = static_cast<QKeyEvent*>(event)->key();
            if (key == Qt::Key_Tab || key == Qt::Key_Backtab) isKeyboardNavigation_ = true;
        } else if (event->type() == QEvent::FocusIn) {
            const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
            isKeyboardNavigation_ =
                reason == Qt::ShortcutFocusReason || (isKeyboardNavigation_ && reason != Qt::MouseFocusReason);
            if (widget->hasFocus() && !hasRing) showRing(widget);
        } else if (event->type() == QEvent::MouseButtonPress && event->spontaneous()) {
            isKeyboardNavigation_ = false;
            hideRing();
        } else if (hasRing && event->type() == QEvent::FocusOut) {
            hideRing();
        } else if (hasRing && event->type() == QEvent::Resize) {
            ring_->resize(widget->size());
        }
        return false;
    }

private:
    void showRing(QWidget* widget) {
        hideRing();
        if (!isKeyboardNavigation_ || widget->isWindow() || qobject_cast<QMenuBar*>(widget) != nullptr) return;
        ring_ = new FocusRing(widget);
        // A tabbed dock can receive focus while another tab covers it, so raise it.
        for (QWidget* ancestor = widget; ancestor != nullptr; ancestor = ancestor->parentWidget()) {
            if (qobject_cast<QDockWidget*>(ancestor) != nullptr) ancestor->raise();
        }
    }

    void hideRing() {
        if (ring_ == nullptr) return;
        ring_->hide();
        std::exchange(ring_, nullptr)->deleteLater();
    }

    QPointer<QWidget> ring_;
    bool isKeyboardNavigation_ = false;
};

/// Returns the item view in `dock`, or else its first focusable control.
QWidget* findDockFocusTarget(const QDockWidget& dock) {
    QWidget* firstFocusable = nullptr;
    for (QWidget* widget : dock.widget()->findChildren<QWidget*>()) {
        if (!widget->isVisible() || !widget->isEnabled() || (widget->focusPolicy() & Qt::TabFocus) == 0) continue;
        if (qobject_cast<QAbstractItemView*>(widget) != nullptr) return widget;
        if (firstFocusable == nullptr) firstFocusable = widget;
    }
    return firstFocusable != nullptr ? firstFocusable : dock.widget();
}

void focusNextPanel(MainWindow& window, int direction) {
    // Sort by dock area (left, right, bottom). The child order is unstable, because raising a dock changes it.
    QList<QDockWidget*> docks = window.findChildren<QDockWidget*>();
    std::ranges::sort(
        docks, {}, [&window](QDockWidget* dock) { return std::pair(window.dockWidgetArea(dock), dock->objectName()); });
    QList<QWidget*> focusTargets{&window.canvas()};
    qsizetype currentIndex = 0;
    for (const QDockWidget* dock : docks) {
        if (dock->isHidden()) continue;
        if (dock->isAncestorOf(QApplication::focusWidget())) currentIndex = focusTargets.size();
        focusTargets << findDockFocusTarget(*dock);
    }
    QWidget* nextTarget = focusTargets[(currentIndex + direction + focusTargets.size()) % focusTargets.size()];
    nextTarget->setFocus(Qt::ShortcutFocusReason);
    nextTarget->activateWindow();
}

}  // namespace

void addKeyboardUse(MainWindow& window) {
    new FocusRingController(&window);
    ActionRegistry& registry = window.actionRegistry();
    registry.addAction(Menu::view, {"focus.next", MainWindow::tr("Go to the Next Panel"), {Qt::Key_F9}},
                       [&window] { focusNextPanel(window, 1); });
    registry.addAction(Menu::view,
                       {"focus.previous", MainWindow::tr("Go to the Previous Panel"), {Qt::SHIFT | Qt::Key_F9}},
                       [&window] { focusNextPanel(window, -1); });
    registry.menu(Menu::view).addSeparator();

    KeyboardCursor* cursor = &window.canvas().keyboardCursor();
    window
        .addCanvasAction({"cursor.hold", MainWindow::tr("Hold or Release the Cursor's Button"), {Qt::Key_Y}},
                         [cursor] { cursor->toggleLeftButton(); })
        ->setAutoRepeat(false);
    window
        .addCanvasAction({"cursor.right", MainWindow::tr("Right-Click at the Cursor"), {Qt::Key_Z}},
                         [cursor] { cursor->sendRightClick(); })
        ->setAutoRepeat(false);
    registry.menu(Menu::edit).addSeparator();
    QObject::connect(cursor, &KeyboardCursor::activated, &window, [&window] {
        emit window.workspace().statusMessage(
            MainWindow::tr("Arrows move the cursor, and with Shift further. Space clicks, and drags while it is held. "
                           "%1 right-clicks.")
                .arg(window.actionRegistry().getShortcutText("cursor.right")));
    });
}

}  // namespace dn::ui
