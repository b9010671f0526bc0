#pragma once

#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QtTest/QTest>

#include "app/gui/features/features.h"
#include "core/nn/load_model.h"
#include "core/nn/similarity/load_similarity_model.h"
#include "core/platform/qt_path.h"
#include "tests/benchmarks/window/scenes.h"
#include "tests/benchmarks/window/timing.h"
#include "tests/support/paths.h"
#include "ui/features/import_export/import_export_dialog.h"
#include "ui/features/similar/similarity_controller.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/main_window.h"
#include "ui/shell/prediction_guard.h"

namespace dn {

/// Times operations in the real MainWindow with the default segmentation and prompt models.
class WindowBenchmark {
public:
    /// `prefix` is prepended to the name of each reported measurement.
    explicit WindowBenchmark(std::string prefix = {}) : prefix_(std::move(prefix)) {
        window_.resize(1920, 1080);
        window_.show();
    }

    void openProject(const std::filesystem::path& directory) {
        if (!window_.open({toQString(directory)})) throw Error(directory, "did not open");
        processEventsUntil([this] { return workspace_.navigator().document() != nullptr; });
        canvas_.repaint();
    }

    void waitForPrediction() {
        processEventsUntil(
            [this] { return !workspace_.navigator().isLoading() && !window_.segmentationController().isBusy(); });
        if (!window_.segmentationController().isUpToDate()) throw Error("the default model did not segment the image");
        processEventsUntil([this] {
            const auto& prediction = workspace_.navigator().document()->prediction();
            return prediction && prediction->classes == window_.modelManager().model()->info().classes;
        });
    }

    void timeStalls(const std::filesystem::path& directory) {
        timeStall(prefix_ + "open-and-segment", [&] {
            openProject(directory);
            waitForPrediction();
        });
        processEventsUntil(
            [this] { return window_.predictionGuard().wasSeen(workspace_.navigator().document()->image()->bounds()); });
        for (const char* command : {"image.accept", "edit.undo"}) {
            const std::size_t oldChangeCount = workspace_.navigator().document()->revision().changes.size();
            timeStall(prefix_ + "save-" + command, [&] {
                triggerCommand(command);
                processEventsUntil([this] { return workspace_.editor().queuedEditCount() == 0; });
                if (workspace_.navigator().document()->revision().changes.size() == oldChangeCount)
                    throw Error(std::string(command) + " changed nothing");
                processEventsUntil([this] { return workspace_.session().autoSaver().isFullySaved(); });
            });
        }
        timeStall(prefix_ + "next-image", [this] {
            triggerCommand("image.next");
            waitForPrediction();
        });
    }

    void timeImport(const std::filesystem::path& source, const std::filesystem::path& directory) {
        writeSyntheticImage(directory / "small.jpg", makeRandomDiskLabels({500, 375}, 4));
        openProject(directory);
        waitForPrediction();
        triggerCommand("file.import");
        auto* dialog = window_.findChild<ui::ImportExportDialog*>();
        timeStall(prefix_ + "import", [&] {
            auto* field = dialog->findChild<QLineEdit*>();
            field->setText(toQString(source));
            QTest::keyClick(field, Qt::Key_Return);
            processEventsUntil([dialog] { return !dialog->isBusy(); });
            dialog->findChild<QPushButton*>("action")->click();
            processEventsUntil([this] {
                return workspace_.navigator().images().countImages(ImageStatus::untouched) <
                       std::ssize(workspace_.navigator().images().names());
            });
        });
    }

    void timeFrames(const std::filesystem::path& directory) {
        openProject(directory);
        waitForPrediction();
        auto storedPrediction =
            workspace_.session().project()->readPrediction(workspace_.navigator().currentImageName());
        workspace_.navigator().document()->setPrediction(
            std::make_shared<StoredPrediction>(std::move(storedPrediction.value())));
        processEventsUntil([deadline = QDeadlineTimer(1500)] { return deadline.hasExpired(); });

        timeViewFrames({});
        triggerCommand("tool.brush");
        for (int step = 0; step < 12; ++step) triggerCommand("brush.larger");
        timeDrag("frame-brush", Qt::LeftButton);

        QElapsedTimer saveTimer;
        saveTimer.start();
        processEventsUntil([this] { return workspace_.session().autoSaver().isFullySaved(); });
        reportTiming(prefix_ + "stroke-to-disk", getElapsedMilliseconds(saveTimer));
    }

    void timeObjectEdits(const std::filesystem::path& directory) {
        timeStall(prefix_ + "open", [&] {
            openProject(directory);
            waitForPrediction();
        });
        timeViewFrames({});
        const auto timeCommands = [this](const std::string& name, std::initializer_list<const char*> commands) {
            for (const char* command : commands) {
                timeStall(prefix_ + name + command, [&] { triggerCommand(command); });
                processEventsUntil([this] { return workspace_.session().autoSaver().isFullySaved(); });
            }
        };
        canvas_.fitToView();
        timeCommands({}, {"view.objectColors"});
        timeViewFrames("-colored");
        triggerCommand("view.objectColors");
        timeStall(prefix_ + "sort",
                  [this] { window_.findChild<QTableView*>("objectList")->sortByColumn(1, Qt::AscendingOrder); });
        triggerCommand("tool.select");
        timeStall(prefix_ + "click", [this] { QTest::mouseClick(&canvas_, Qt::LeftButton); });
        timeCommands("one-", {"class.1", "class.2", "object.back", "object.cut", "edit.undo", "object.paste"});
        timeCommands("all-", {"object.selectAll", "object.delete", "edit.undo"});
        triggerCommand("tool.brush");
        for (int step = 0; step < 12; ++step) triggerCommand("brush.larger");
        timeDrag("frame-brush", Qt::LeftButton);
        for (int step = 0; step < 12; ++step) triggerCommand("brush.smaller");
    }

    /// Prompts the first image while it is being encoded and afterwards, and then the prefetched second image.
    void timePrompts(const std::filesystem::path& directory) {
        ui::PromptController& promptController = window_.promptController();
        timeStall(prefix_ + "load-both-models", [&] {
            openProject(directory);
            waitForPrediction();
            processEventsUntil([&manager = promptController.promptModelManager()] {
                if (!manager.errorMessage().isEmpty()) throw Error(manager.errorMessage().toStdString());
                return manager.model() != nullptr;
            });
        });
        timeStall(prefix_ + "prompt-before-encoding", [this] { acceptClicks(0, 1); });
        timeStall(prefix_ + "hover-100-moves", [this] {
            for (int index = 0; index < 100; ++index) {
                const QPoint position = getPromptPosition(index);
                QMouseEvent moveEvent(QEvent::MouseMove, position, position, Qt::NoButton, {}, {});
                QApplication::sendEvent(&canvas_, &moveEvent);
                processEventsUntil([deadline = QDeadlineTimer(10)] { return deadline.hasExpired(); });
            }
        });
        timeStall(prefix_ + "10-queued-prompts", [this] { acceptClicks(1, 10); });
        timeStall(prefix_ + "prompt-in-next-image", [this] {
            triggerCommand("image.next");
            waitForPrediction();
            acceptClicks(0, 1);
        });
        reportPeakMemory(prefix_ + "both-models-memory");
    }

    /// Finds objects like those that are labeled in the first image.
    void timeSimilarObjects(const std::filesystem::path& directory) {
        openProject(directory);
        processEventsUntil([this] { return !window_.modelManager().isLoading(); });
        const auto& similarity = *window_.findChild<ui::SimilarityController*>();
        const auto timeCommand = [&](const std::string& name, const char* command) {
            using State = ui::SimilarityController::State;
            timeStall(prefix_ + name, [&] {
                bool isReady = false;
                const QObject receiver;
                QObject::connect(&similarity, &ui::SimilarityController::stateChanged, &receiver,
                                 [&] { isReady = similarity.state() == State::ready; });
                triggerCommand(command);
                processEventsUntil([&] {
                    if (similarity.state() == State::failed) throw Error(similarity.errorMessage().toStdString());
                    return isReady;
                });
            });
        };
        timeCommand("similar-find", "similar.find");
        timeCommand("similar-threshold", "similar.more");
        processEventsUntil(
            [this] { return window_.predictionGuard().wasSeen(workspace_.navigator().document()->image()->bounds()); });
        timeCommand("similar-accept", "image.accept");
        timeCommand("similar-update", "edit.undo");
        processEventsUntil([&] { return similarity.isIdle(); });
        timeCommand("similar-next-image", "image.next");
        timeCommand("class-map", "similar.scribbles");
        reportPeakMemory(prefix_ + "similar-memory");
    }

private:
    /// The default model under another name, so that it is run in a project with other classes.
    struct RenamedModel : Model {
        explicit RenamedModel(std::shared_ptr<const Model> source)
            : model(std::move(source)), modelInfo(model->info()) {
            modelInfo.name = "benchmark";
        }

        const ModelInfo& info() const override { return modelInfo; }

        std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                               const Task& task) const override {
            return model->encode(std::move(image), window, task);
        }

        std::shared_ptr<const Model> model;
        ModelInfo modelInfo;
    };

    static std::shared_ptr<const Model> loadRenamedModel(const ModelOptions& options, const Task& task) {
        return std::make_shared<RenamedModel>(loadModel(options, task));
    }

    /// Without the disk cache, so that every run encodes its images.
    static std::shared_ptr<const PromptModel> loadUncachedPromptModel(const std::string& name, ModelOptions options,
                                                                      const Task& task) {
        options.useEmbeddingCache = false;
        return loadPromptModel(name, options, task);
    }

    /// Returns a point of a fixed sequence that is spread over the image, in canvas coordinates.
    QPoint getPromptPosition(int index) const {
        const Size size = workspace_.navigator().document()->size();
        const PointF position{size.width * (0.5 + 0.4 * std::sin(index * 2.4)),
                              size.height * (0.5 + 0.4 * std::sin(index * 1.1))};
        return canvas_.viewport().mapToWidget(position).toPoint();
    }

    /// Queues a prompt for each click, and waits until all are saved.
    void acceptClicks(int firstIndex, int count) {
        for (int index = firstIndex; index < firstIndex + count; ++index) {
            QTest::mouseClick(&canvas_, Qt::LeftButton, {}, getPromptPosition(index));
            triggerCommand("tool.finish");
            QApplication::processEvents();
        }
        processEventsUntil([this] {
            return workspace_.editor().queuedEditCount() == 0 && workspace_.session().autoSaver().isFullySaved();
        });
        if (!isLabeled(workspace_.navigator().document()->status())) throw Error("the prompts added no object");
    }

    void timeViewFrames(const std::string& suffix) {
        const QPoint center = canvas_.rect().center();
        timeFrame(prefix_ + "frame-zoom" + suffix, [&](int frame) {
            const QPoint angleDelta(0, frame / 30 % 2 == 0 ? 60 : -60);
            QWheelEvent wheel(center, center, {}, angleDelta, {}, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(&canvas_, &wheel);
        });
        canvas_.zoomBy(1.5);
        timeDrag("frame-pan" + suffix, Qt::MiddleButton);
    }

    void triggerCommand(const QString& command) { window_.actionRegistry().findAction(command)->trigger(); }

    void timeDrag(const std::string& name, Qt::MouseButton button) {
        const auto getDragPosition = [this](int frame) {
            return canvas_.rect().center() + (QPointF(std::cos(frame / 9.0), std::sin(frame / 7.0)) * 200).toPoint();
        };
        QTest::mousePress(&canvas_, button, {}, getDragPosition(0));
        timeFrame(prefix_ + name, [&](int frame) {
            QMouseEvent moveEvent(QEvent::MouseMove, getDragPosition(frame + 1), getDragPosition(frame + 1),
                                  Qt::NoButton, button, {});
            QApplication::sendEvent(&canvas_, &moveEvent);
        });
        QTest::mouseRelease(&canvas_, button, {}, getDragPosition(120));
    }

    std::string prefix_;
    ui::MainWindow window_{{loadRenamedModel, readModelInfo, listModels, listDevices, test::getProgramPath("deconvnet"),
                            listArchitectures, loadUncachedPromptModel, loadSimilarityModel},
                           ui::installFeatures};
    ui::Workspace& workspace_ = window_.workspace();
    ui::Canvas& canvas_ = window_.canvas();
};

}  // namespace dn
