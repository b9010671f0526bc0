#pragma once

#include <QDialog>
#include <functional>
#include <memory>

#include "tests/support/fake_model.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "ui/shell/main_window.h"

namespace dn::test {

/// Runs the real MainWindow on a temporary directory, with FakeModel and isolated QSettings, and drives it with mouse
/// and key events. The directory initially holds 1.png, 2.png and 3.png, each makeFakeScene(). A wait that times out
/// throws, which fails the test.
class MainWindowFixture {
public:
    MainWindowFixture();

    /// Creates a new window. If `paths` is not empty, opens them and waits for the first image.
    void start(const QStringList& paths);
    void start() { start({QString::fromStdString(imageDirectory().string())}); }

    /// Like start(), with the classes "red" (id 1, the current class) and "green" (id 2).
    void startWithClasses();

    /// Sets the executable that windows created afterwards launch instead of `deconvnet`.
    void setCliExecutable(std::filesystem::path file) { cliExecutable_ = std::move(file); }

    /// Sets Backend::loadPromptModel for windows created afterwards. It is null by default.
    void setPromptModelLoader(ui::PromptModelLoader loader) { promptModelLoader_ = std::move(loader); }

    /// Like setPromptModelLoader(). By default model() is loaded for any name, and there is no similarity model.
    void setModelLoader(decltype(ui::Backend::loadModel) loader) { modelLoader_ = std::move(loader); }
    void setSimilarityModelLoader(ui::SimilarityModelLoader loader) { similarityModelLoader_ = std::move(loader); }

    std::filesystem::path imageDirectory() const { return tempDirectory_ / "images"; }
    FakeModel& model() const { return *model_; }
    ui::MainWindow& window() const { return *window_; }
    ui::Workspace& workspace() const { return window_->workspace(); }
    ui::Document& document() const { return *workspace().navigator().document(); }
    PixelLabel getPixelLabel(Point pixel) const { return dn::getPixelLabel(document().labels(), pixel); }

    /// Returns the center of image pixel `pixel` in canvas widget coordinates.
    QPoint mapToCanvas(Point pixel) const;
    QColor grabScreenColor(Point pixel) const;

    void pressKey(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    void hover(Point pixel) const;
    void click(Point pixel, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers modifiers = {}) const;
    void drag(const std::vector<Point>& path, Qt::MouseButton button = Qt::LeftButton,
              Qt::KeyboardModifiers modifiers = {}) const;
    void triggerCommand(const QString& commandId) const;

    /// Paints a rectangle as a new object of the current class, with the polygon tool.
    void drawBox(const Box& box) const;

    /// Calls `handler` on the next modal dialog. Call this before the action that opens the dialog.
    void handleNextDialog(const std::function<void(QDialog&)>& handler) const;
    void clickInNextDialog(const QString& buttonText) const;
    void typeInNextDialog(const QString& text) const;

    static void waitUntil(const std::function<bool()>& condition, const char* description);
    void waitForImage(const std::string& name) const;
    /// Until the prediction has been on screen long enough to be accepted.
    void waitForPrediction() const;
    void waitForExposure() const;
    void waitForPrompt() const;

    /// Waits for autosave to finish and returns the annotation of image `name` from disk.
    Annotation waitForSavedAnnotation(const std::string& name) const;
    /// Like waitForSavedAnnotation, for the flat label maps.
    Labels waitForSavedLabels(const std::string& name) const;

private:
    TemporaryDirectory tempDirectory_;
    std::filesystem::path cliExecutable_ = getProgramPath("deconvnet");
    std::shared_ptr<FakeModel> model_ = std::make_shared<FakeModel>();
    decltype(ui::Backend::loadModel) modelLoader_ = [model = model_](const ModelOptions&, const Task&) {
        return model;
    };
    ui::PromptModelLoader promptModelLoader_;
    ui::SimilarityModelLoader similarityModelLoader_;
    std::unique_ptr<ui::MainWindow> window_;
};

}  // namespace dn::test
