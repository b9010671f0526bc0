#include <QActionGroup>
#include <QFormLayout>
#include <QFrame>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QToolBar>

#include "ui/common/theme.h"
#include "ui/shell/main_window.h"
#include "ui/shell/prediction_guard.h"

namespace dn::ui {
namespace {

void addZoomCommands(MainWindow& window) {
    ActionRegistry& registry = window.actionRegistry();
    Canvas& canvas = window.canvas();
    window.toolBar().addAction(registry.addAction(
        Menu::view, {"view.fit", MainWindow::tr("&Fit to Window"), {Qt::CTRL | Qt::Key_F}, "fit", Requirement::image},
        [&canvas] { canvas.fitToView(); }));
    registry.addAction(Menu::view,
                       {"view.actual", MainWindow::tr("&Actual Size"), {Qt::CTRL | Qt::Key_0}, {}, Requirement::image},
                       [&canvas] { canvas.zoomBy(1 / canvas.viewport().scale); });
    registry.addAction(Menu::view,
                       {"view.zoomIn",
                        MainWindow::tr("Zoom &In"),
                        {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
                        {},
                        Requirement::image},
                       [&canvas] { canvas.zoomBy(1.5); });
    registry.addAction(
        Menu::view, {"view.zoomOut", MainWindow::tr("Zoom &Out"), {Qt::CTRL | Qt::Key_Minus}, {}, Requirement::image},
        [&canvas] { canvas.zoomBy(1 / 1.5); });
    registry.menu(Menu::view).addSeparator();
}

QSlider* addPercentSlider(QFormLayout& form, const char* objectName, const QString& label, int minValue) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(objectName);
    slider->setRange(minValue, 100);
    slider->setMinimumWidth(180);
    slider->setToolTip(MainWindow::tr("Changes the screen, and never what the model sees"));
    form.addRow(label, slider);
    return slider;
}

/// A popup frame instead of a QMenu, in which keyboard focus cannot move between sliders.
QWidget* makeDisplayPopup(MainWindow& window) {
    Canvas& canvas = window.canvas();
    MaskStyle& style = window.maskStyle();
    auto* popup = new QFrame(&window, Qt::Popup);
    popup->setFrameShape(QFrame::StyledPanel);
    popup->setAttribute(Qt::WA_NoMouseReplay);
    auto* form = new QFormLayout(popup);
    QSlider* opacitySlider = addPercentSlider(*form, "opacity", MainWindow::tr("Mask opacity"), 0);
    QSlider* brightnessSlider = addPercentSlider(*form, "brightness", MainWindow::tr("Brightness"), -100);
    QSlider* contrastSlider = addPercentSlider(*form, "contrast", MainWindow::tr("Contrast"), -100);
    auto* resetButton = new QPushButton(MainWindow::tr("Reset brightness and contrast"));
    resetButton->setToolTip(MainWindow::tr("Show the image as the model sees it"));
    form->addRow(resetButton);
    popup->setFocusProxy(opacitySlider);

    const auto updateOpacitySlider = [opacitySlider, &style] {
        opacitySlider->setValue(qRound(style.opacity() * 100));
    };
    updateOpacitySlider();
    QObject::connect(&style, &MaskStyle::changed, opacitySlider, updateOpacitySlider);
    QObject::connect(opacitySlider, &QSlider::valueChanged, &style,
                     [&style](int percent) { style.setOpacity(percent / 100.0); });
    for (QSlider* slider : {brightnessSlider, contrastSlider}) {
        QObject::connect(slider, &QSlider::valueChanged, &canvas, [&canvas, brightnessSlider, contrastSlider] {
            canvas.setTone({brightnessSlider->value() / 100.0, contrastSlider->value() / 100.0});
        });
        QObject::connect(resetButton, &QPushButton::clicked, slider, [slider] { slider->setValue(0); });
    }
    return popup;
}

void addDisplayButton(MainWindow& window) {
    QWidget* popup = makeDisplayPopup(window);
    QToolBar& toolBar = window.toolBar();
    toolBar.addAction(window.actionRegistry().addAction(
        Menu::view, {"view.display", MainWindow::tr("Opacity, Brightness and &Contrast…"), {}, "contrast"},
        [&window, &toolBar, popup] {
            popup->move(toolBar.mapToGlobal(
                toolBar.actionGeometry(window.actionRegistry().findAction("view.display")).bottomLeft()));
            popup->show();
            popup->setFocus();
        }));
}

void addThemeMenu(MainWindow& window) {
    QMenu* menu = window.actionRegistry().menu(Menu::view).addMenu(MainWindow::tr("&Theme"));
    auto* group = new QActionGroup(menu);
    for (const QString& text : {MainWindow::tr("As the &System"), MainWindow::tr("&Light"), MainWindow::tr("&Dark")}) {
        const auto theme = static_cast<Theme>(group->actions().size());
        QAction* action = group->addAction(menu->addAction(text, menu, [theme] { setThemeSetting(theme); }));
        action->setObjectName(QString("theme.%1").arg(static_cast<int>(theme)));
        action->setCheckable(true);
        action->setChecked(theme == getThemeSetting());
    }
}

}  // namespace

void addViewCommands(MainWindow& window) {
    MaskStyle& style = window.maskStyle();
    style.setOpacity(QSettings().value("masks/opacity", style.opacity()).toDouble());
    style.setFilled(QSettings().value("masks/filled", style.filled()).toBool());
    QObject::connect(&style, &MaskStyle::changed, &window, [&style] {
        QSettings().setValue("masks/opacity", style.opacity());
        QSettings().setValue("masks/filled", style.filled());
    });

    ActionRegistry& registry = window.actionRegistry();
    window.toolBar().addSeparator();
    addZoomCommands(window);
    window.toolBar().addActions(
        {registry.addToggleAction(Menu::view,
                                  {"view.outlines", MainWindow::tr("Out&lines Only"), {Qt::Key_O}, "outline"},
                                  !style.filled(), [&style](bool checked) { style.setFilled(!checked); }),
         registry.addToggleAction(Menu::view, {"view.hide", MainWindow::tr("&Hide Masks"), {Qt::Key_H}, "hidden"},
                                  false, [&style](bool checked) { style.setHidden(checked); })});
    QObject::connect(&window.predictionGuard(), &PredictionGuard::revealRequested, &registry,
                     [&registry] { registry.findAction("view.hide")->setChecked(false); });
    addDisplayButton(window);
    addThemeMenu(window);
    registry.menu(Menu::view).addSeparator();
}

}  // namespace dn::ui
