#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTabBar>

#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/common/theme.h"

using namespace dn;
using test::MainWindowFixture;

/// Accessibility, shortcut, layout and theme requirements that apply to the whole window.
class UiConventionsTest : public QObject {
    Q_OBJECT

    template <class... Types>
    static bool isInstanceOfAny(const QObject* object) {
        return ((qobject_cast<const Types*>(object) != nullptr) || ...);
    }

    /// Returns false for Qt's internal child widgets.
    static bool isApplicationControl(const QWidget* widget) {
        if (widget->objectName().startsWith("qt_") || isInstanceOfAny<QScrollBar, QHeaderView>(widget)) return false;
        for (const QObject* ancestor = widget->parent(); ancestor != nullptr; ancestor = ancestor->parent()) {
            if (isInstanceOfAny<QComboBox, QAbstractSpinBox, QLineEdit, QTabBar, QAbstractItemView, QDialogButtonBox>(
                    ancestor))
                return false;
        }
        return isInstanceOfAny<QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit,
                               QAbstractItemView>(widget);
    }

private slots:
    void everyControlHasAccessibleNameAndToolTip() {
        MainWindowFixture fixture;
        fixture.setSimilarityModelLoader([](const ModelOptions&, const Task&) { return nullptr; });
        fixture.startWithClasses();
        for (const char* command : {"file.import", "file.export", "help.keys", "image.reading"})
            fixture.triggerCommand(command);
        QStringList problems;
        int controlCount = 0;
        for (QWidget* widget : QApplication::allWidgets()) {
            if (!isApplicationControl(widget)) continue;
            ++controlCount;
            const QString name = QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
            const QString description = QString("%1 \"%2\" %3 in %4")
                                            .arg(widget->metaObject()->className(), name, widget->objectName(),
                                                 widget->window()->windowTitle());
            // Qt uses a combo box's current item as its accessible name and finds its label automatically.
            if (name.trimmed().isEmpty() && !isInstanceOfAny<QComboBox>(widget)) problems << "no name: " + description;
            if (widget->toolTip().isEmpty() && !isInstanceOfAny<QAbstractItemView>(widget))
                problems << "no tip: " + description;
        }
        QVERIFY(controlCount > 60);
        for (const QString& problem : problems) qWarning("%s", qPrintable(problem));
        QCOMPARE(problems.size(), 0);
    }

    void defaultShortcutsAreUnique() {
        MainWindowFixture fixture;
        fixture.setSimilarityModelLoader([](const ModelOptions&, const Task&) { return nullptr; });
        fixture.start();
        std::set<QKeySequence> keys;
        for (const ui::ActionRegistry::Entry& entry : fixture.window().actionRegistry().entries()) {
            for (const QKeySequence& key : entry.defaultShortcuts)
                QVERIFY2(keys.insert(key).second, qPrintable(key.toString()));
        }
    }

    void allPanelsFitSmallScreen() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        for (QDockWidget* dock : fixture.window().findChildren<QDockWidget*>()) dock->show();
        QApplication::processEvents();
        const QSize minSize = fixture.window().minimumSizeHint();
        QVERIFY2(minSize.width() <= 1366 && minSize.height() <= 700,
                 qPrintable(QString("%1 x %2").arg(minSize.width()).arg(minSize.height())));
    }

    void disablesProjectCommandsWithoutProject() {
        MainWindowFixture fixture;
        fixture.start(QStringList());
        const auto listEnabledCommands = [&fixture] {
            QStringList ids;
            for (const ui::ActionRegistry::Entry& entry : fixture.window().actionRegistry().entries()) {
                if (entry.action->isEnabled()) ids << entry.action->objectName();
            }
            return ids;
        };
        const QStringList alwaysEnabled{"file.openFolder", "file.openImages", "file.sampleProject",
                                        "file.quit",       "help.keys",       "help.about"};
        QCOMPARE(listEnabledCommands(), alwaysEnabled);
        QVERIFY(qobject_cast<QAbstractButton*>(QApplication::focusWidget()) != nullptr);
        fixture.window().open({QString::fromStdString(fixture.imageDirectory().string())});
        fixture.waitForImage("1.png");
        QVERIFY(listEnabledCommands().contains("image.approve") && !listEnabledCommands().contains("image.withdraw"));
        fixture.triggerCommand("file.close");
        QCOMPARE(listEnabledCommands(), alwaysEnabled);
    }

    void reloadsSystemThemeOnThemeChange() {
        MainWindowFixture fixture;
        fixture.start();
        ui::setThemeSetting(ui::Theme::system);
        const bool systemIsDark = ui::isDarkTheme();
        QApplication::setPalette(QPalette(systemIsDark ? Qt::white : Qt::black));  // Simulate a stale theme.
        QEvent themeChangeEvent(QEvent::ThemeChange);
        QApplication::sendEvent(fixture.window().windowHandle(), &themeChangeEvent);
        QTRY_COMPARE(ui::isDarkTheme(), systemIsDark);
        qApp->setStyleSheet({});
        QApplication::setPalette({});
    }

    void iconsFollowThemeAndSupportHighDpi() {
        const MainWindowFixture fixture;
        const QPalette originalPalette = QApplication::palette();
        const QIcon icon = ui::loadThemedIcon("add");
        for (const ui::Theme theme : {ui::Theme::dark, ui::Theme::light}) {
            ui::setThemeSetting(theme);
            QCOMPARE(ui::getThemeSetting(), theme);
            QCOMPARE(ui::isDarkTheme(), theme == ui::Theme::dark);
            const QImage highDpiImage = icon.pixmap(QSize(24, 24), 2).toImage();
            QCOMPARE(highDpiImage.width(), 48);
            QVERIFY(std::abs(highDpiImage.pixelColor(24, 24).lightness() -
                             QApplication::palette().window().color().lightness()) > 150);
        }
        qApp->setStyleSheet({});
        QApplication::setPalette(originalPalette);
    }
};

DN_TEST(UiConventionsTest);
#include "ui_conventions_test.moc"
