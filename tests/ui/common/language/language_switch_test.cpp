#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTabBar>
#include <QTimer>

#include "app/gui/features/features.h"
#include "core/io/image_file.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"
#include "tests/ui/common/language/language_fixture.h"
#include "ui/shell/localized_window.h"

namespace dn::test {
namespace {

/// Returns the static UI text of `root` and all its descendants.
QStringList collectCaptions(const QWidget& root) {
    QStringList texts{root.windowTitle()};
    for (const QAction* action : root.findChildren<QAction*>()) texts << action->text() << action->toolTip();
    for (const QWidget* widget : root.findChildren<QWidget*>()) {
        texts << widget->toolTip() << widget->accessibleName() << widget->windowTitle();
        if (const auto* label = qobject_cast<const QLabel*>(widget)) texts << label->text();
        if (const auto* button = qobject_cast<const QAbstractButton*>(widget)) texts << button->text();
        if (const auto* lineEdit = qobject_cast<const QLineEdit*>(widget)) texts << lineEdit->placeholderText();
        if (const auto* spinBox = qobject_cast<const QAbstractSpinBox*>(widget)) texts << spinBox->text();
        if (const auto* comboBox = qobject_cast<const QComboBox*>(widget)) texts << comboBox->currentText();
        if (const auto* tabBar = qobject_cast<const QTabBar*>(widget)) {
            for (int tab = 0; tab < tabBar->count(); ++tab) texts << tabBar->tabText(tab);
        }
        if (const auto* header = qobject_cast<const QHeaderView*>(widget)) {
            for (int section = 0; header->isVisibleTo(&root) && section < header->count(); ++section)
                texts << header->model()->headerData(section, header->orientation()).toString();
        }
    }
    return texts;
}

/// Returns the `texts` that contain no Chinese characters and at least one Latin word other than a proper name or path.
QStringList filterUntranslated(QStringList texts) {
    static const QRegularExpression properNamePattern(
        R"(<[^>]*>|/\S+|\S+\.png|DeconvNet Workbench|deconvnet-fast|English|CRF|IoU|quick|Ctrl|Shift|Alt|pictures)");
    static const QRegularExpression latinWordPattern("[A-Za-z]{2}");
    static const QRegularExpression hanPattern(R"(\p{Han})");
    texts.removeIf([](QString text) {
        return text.contains(hanPattern) || !text.remove(properNamePattern).contains(latinWordPattern);
    });
    texts.removeDuplicates();
    return texts;
}

class LanguageSwitchTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        languageFixture_.emplace("en");
        tempDirectory_.emplace();
        for (const char* name : {"1.png", "2.png", "3.png"}) writeImage(imageDirectory() / name, makeFakeScene());
        auto model = std::make_shared<FakeModel>();
        localizedWindow_.emplace(ui::Backend{.loadModel = [model](const ModelOptions&, const Task&) { return model; },
                                             .describeModel = [model](const std::string&) { return model->info(); },
                                             .cliExecutable = getProgramPath("deconvnet")},
                                 ui::installFeatures);
        window().show();
    }

    void cleanup() { localizedWindow_.reset(); }

    void translatesEveryCaption() {
        QVERIFY(filterUntranslated(collectCaptions(window())).size() > 100);
        window().open({toQString(imageDirectory())});
        switchLanguage("zh_CN");
        QTRY_VERIFY(window().workspace().navigator().document() != nullptr);

        QStringList captions = collectCaptions(window());
        for (const ui::ActionRegistry::Entry& entry : window().actionRegistry().entries()) {
            if (entry.menu != ui::Menu::tools || !entry.action->isCheckable()) continue;
            entry.action->trigger();
            captions << collectCaptions(window());
        }
        for (const char* command : {"file.import", "file.export", "image.reading", "train.options", "help.keys"}) {
            bool dialogWasShown = false;
            QTimer::singleShot(0, &window(), [&] {
                for (QDialog* dialog : window().findChildren<QDialog*>()) {
                    if (!dialog->isVisible()) continue;
                    dialogWasShown = true;
                    captions << collectCaptions(*dialog);
                    dialog->reject();
                }
            });
            window().actionRegistry().findAction(command)->trigger();
            QTRY_VERIFY2(dialogWasShown, command);
        }
        const QStringList untranslated = filterUntranslated(captions);
        QVERIFY2(untranslated.isEmpty(), qUtf8Printable(untranslated.join('\n')));
    }

    void languageSwitchPreservesSessionAndSettings() {
        window().open({toQString(imageDirectory() / "1.png"), toQString(imageDirectory() / "2.png")});
        QTRY_VERIFY(window().workspace().navigator().document() != nullptr);
        window().actionRegistry().findAction("image.next")->trigger();
        QTRY_COMPARE(window().workspace().navigator().currentImageName(), "2.png");
        const QKeySequence key(Qt::CTRL | Qt::Key_Space);
        window().actionRegistry().rebindShortcuts(window().actionRegistry().findAction("view.fit"), {key});
        window().addDockWidget(Qt::LeftDockWidgetArea, window().findChild<QDockWidget*>("panel.classes"));
        window().findChild<QComboBox*>("aggregation")->setCurrentIndex(1);

        for (const auto& [language, expectedFitText, expectedSumText] :
             {std::tuple("zh_CN", "适应窗口(&F)", "求和"), std::tuple("en", "&Fit to Window", "sum")}) {
            switchLanguage(language);
            QVERIFY(window().isVisible());
            QTRY_VERIFY(window().workspace().navigator().document() != nullptr);
            QCOMPARE(window().workspace().navigator().currentImageName(), "2.png");
            QVERIFY(!window().workspace().navigator().advanceImage(1));  // 3.png was not opened.
            QCOMPARE(window().actionRegistry().findAction("view.fit")->text(), expectedFitText);
            QCOMPARE(window().actionRegistry().findAction("view.fit")->shortcut(), key);
            QCOMPARE(window().dockWidgetArea(window().findChild<QDockWidget*>("panel.classes")),
                     Qt::LeftDockWidgetArea);
            QCOMPARE(window().findChild<QComboBox*>("aggregation")->currentText(), expectedSumText);
        }

        switchLanguage("zh_CN");
        window().findChild<QComboBox*>("path")->setCurrentIndex(2);
        QCOMPARE(QSettings().value("method/path").toString(), "image");
    }

private:
    std::filesystem::path imageDirectory() const { return *tempDirectory_ / "pictures"; }
    ui::MainWindow& window() const { return localizedWindow_->window(); }

    void switchLanguage(const QString& language) const {
        window().findChild<QAction*>("language." + language)->trigger();
        QTRY_COMPARE(ui::getLanguageSetting(), language);
    }

    std::optional<LanguageFixture> languageFixture_;
    std::optional<TemporaryDirectory> tempDirectory_;
    std::optional<ui::LocalizedWindow> localizedWindow_;
};

DN_TEST(LanguageSwitchTest);

}  // namespace
}  // namespace dn::test

#include "language_switch_test.moc"
