#include "tests/ui/main_window_fixture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QSettings>
#include <QTimer>
#include <QtTest/QTest>

#include "app/gui/features/features.h"
#include "core/io/image_file.h"
#include "core/platform/qt_path.h"
#include "ui/canvas/exposure.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"

namespace dn::test {

MainWindowFixture::MainWindowFixture() {
    QApplication::setOrganizationName("deconvnet-tests");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(tempDirectory_ / "settings"));
    for (const char* name : {"1.png", "2.png", "3.png"}) writeImage(imageDirectory() / name, makeFakeScene());
}

void MainWindowFixture::start(const QStringList& paths) {
    window_.reset();
    window_ = std::make_unique<ui::MainWindow>(
        ui::Backend{.loadModel = modelLoader_,
                    .describeModel = [model = model_](const std::string&) { return model->info(); },
                    .listModels = [] { return std::vector<std::string>{defaultModelName}; },
                    .listDevices = [] { return std::vector<std::string>{"auto", "cpu"}; },
                    .cliExecutable = cliExecutable_,
                    .listArchitectures = [] { return std::vector<std::string>{defaultModelName}; },
                    .loadPromptModel = promptModelLoader_,
                    .loadSimilarityModel = similarityModelLoader_},
        ui::installFeatures);
    window_->resize(1366, 768);
    window_->show();
    window_->activateWindow();
    waitUntil([this] { return window_->isActiveWindow(); }, "the window");
    if (!window_->open(paths)) return;
    waitUntil([this] { return !workspace().navigator().isLoading(); }, "the first image");
    QApplication::processEvents();
}

void MainWindowFixture::startWithClasses() {
    ProjectSettings settings;
    for (const char* name : {"red", "green"}) settings.addClass(name);
    Project(imageDirectory()).writeSettings(settings);
    start();
}

QPoint MainWindowFixture::mapToCanvas(Point pixel) const {
    return window_->canvas().viewport().mapToWidget(PointF{pixel.x + 0.5, pixel.y + 0.5}).toPoint();
}

QColor MainWindowFixture::grabScreenColor(Point pixel) const {
    return window_->canvas().grab(QRect(mapToCanvas(pixel), QSize(1, 1))).toImage().pixelColor(0, 0);
}

void MainWindowFixture::pressKey(Qt::Key key, Qt::KeyboardModifiers modifiers) const {
    // Without a window manager, focus does not return to the main window after a dialog closes.
    if (QApplication::activeWindow() != window_.get()) {
        window_->activateWindow();
        waitUntil([this] { return QApplication::activeWindow() == window_.get(); }, "the window");
    }
    QWidget* focusTarget = window_->focusWidget();
    QTest::keyClick(focusTarget != nullptr ? focusTarget : window_.get(), key, modifiers);
}

void MainWindowFixture::hover(Point pixel) const {
    QTest::mouseMove(window_->windowHandle(), window_->canvas().mapTo(window_.get(), mapToCanvas(pixel)));
}

void MainWindowFixture::click(Point pixel, Qt::MouseButton button, Qt::KeyboardModifiers modifiers) const {
    drag({pixel}, button, modifiers);
}

void MainWindowFixture::drag(const std::vector<Point>& path, Qt::MouseButton button,
                             Qt::KeyboardModifiers modifiers) const {
    ui::Canvas* canvas = &window_->canvas();
    canvas->setFocus();
    QTest::mousePress(canvas, button, modifiers, mapToCanvas(path.front()));
    for (const Point pixel : std::span(path).subspan(1)) QTest::mouseMove(canvas, mapToCanvas(pixel));
    QTest::mouseRelease(canvas, button, modifiers, mapToCanvas(path.back()));
}

void MainWindowFixture::triggerCommand(const QString& commandId) const {
    QAction* action = window_->actionRegistry().findAction(commandId);
    if (action == nullptr || !action->isEnabled()) throw Error("no enabled command " + commandId.toStdString());
    action->trigger();
}

void MainWindowFixture::drawBox(const Box& box) const {
    pressKey(Qt::Key_P);
    // Click on pixel corners: with vertices at pixel centers, the edge pixels would depend on zoom rounding.
    ui::Canvas* canvas = &window_->canvas();
    for (const Point corner : {Point{box.x0, box.y0}, {box.x1, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}}) {
        const QPointF position = canvas->viewport().mapToWidget(PointF{corner.x + 0.0, corner.y + 0.0});
        canvas->setFocus();
        QTest::mouseClick(canvas, Qt::LeftButton, {}, position.toPoint());
    }
    pressKey(Qt::Key_Return);
}

void MainWindowFixture::handleNextDialog(const std::function<void(QDialog&)>& handler) const {
    auto* pollTimer = new QTimer(window_.get());
    QObject::connect(pollTimer, &QTimer::timeout, pollTimer, [pollTimer, handler] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr) return;
        // Until the dialog is the active window, key events would trigger the main window's shortcuts.
        if (QApplication::activeWindow() != dialog) {
            dialog->activateWindow();
            return;
        }
        pollTimer->stop();
        handler(*dialog);
    });
    pollTimer->start(1);
}

void MainWindowFixture::clickInNextDialog(const QString& buttonText) const {
    handleNextDialog([buttonText](QDialog& dialog) {
        for (QAbstractButton* candidate : dialog.findChildren<QAbstractButton*>()) {
            if (!candidate->text().remove('&').contains(buttonText)) continue;
            QTest::mouseClick(candidate, Qt::LeftButton);
            return;
        }
        dialog.reject();
        QFAIL(qPrintable("no button " + buttonText));
    });
}

void MainWindowFixture::typeInNextDialog(const QString& text) const {
    handleNextDialog([text](QDialog& dialog) {
        auto* field = dialog.findChild<QLineEdit*>();
        QTest::keyClicks(field, text);
        QTest::keyClick(field, Qt::Key_Return);
    });
}

void MainWindowFixture::waitUntil(const std::function<bool()>& condition, const char* description) {
    if (!QTest::qWaitFor(condition, 15'000)) throw Error(std::string("timed out waiting for ") + description);
}

void MainWindowFixture::waitForImage(const std::string& name) const {
    waitUntil([&] { return workspace().navigator().document() != nullptr && document().name() == name; }, name.c_str());
}

void MainWindowFixture::waitForPrediction() const {
    window_->modelManager().loadModelIfMissing();
    waitUntil([this] { return window_->segmentationController().isUpToDate() && document().prediction() != nullptr; },
              "the prediction");
    waitForExposure();
}

void MainWindowFixture::waitForExposure() const {
    window_->canvas().repaint();
    QTest::qWait(static_cast<int>(ui::Exposure::minDuration.count()) + 10);
}

void MainWindowFixture::waitForPrompt() const {
    waitUntil([this] { return !window_->promptController().hasPendingRequests(); }, "the prompt");
}

Annotation MainWindowFixture::waitForSavedAnnotation(const std::string& name) const {
    waitUntil([this] { return workspace().session().autoSaver().isFullySaved(); }, "saving");
    return Project(imageDirectory()).readAnnotation(name);
}

Labels MainWindowFixture::waitForSavedLabels(const std::string& name) const {
    waitForSavedAnnotation(name);
    return readStoredLabelMaps(Project(imageDirectory()), name);
}

}  // namespace dn::test
