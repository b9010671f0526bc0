#pragma once

#include <QLabel>
#include <condition_variable>

#include "core/image/objects.h"
#include "tests/support/fake_prompt_model.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/tool_manager.h"

namespace dn::test {

/// Blocks worker threads while it is closed, and can make them throw. A stop request unblocks a thread.
class WorkerGate {
public:
    void setOpen(bool isOpen) {
        const std::scoped_lock lock(mutex_);
        isOpen_ = isOpen;
        condition_.notify_all();
    }

    template <class Exception>
    void setException(const Exception& exception) {
        const std::scoped_lock lock(mutex_);
        exception_ = std::make_exception_ptr(exception);
    }

    void clearException() {
        const std::scoped_lock lock(mutex_);
        exception_ = nullptr;
    }

    void waitUntilOpen(const Task& task) {
        std::unique_lock lock(mutex_);
        ++enteredCount;
        if (!condition_.wait(lock, task.stop, [this] { return isOpen_; })) {
            ++cancelledCount;
            throw Cancelled();
        }
        if (exception_) std::rethrow_exception(exception_);
    }

    std::atomic<int> enteredCount = 0;
    std::atomic<int> cancelledCount = 0;

private:
    std::mutex mutex_;
    std::condition_variable_any condition_;
    bool isOpen_ = true;
    std::exception_ptr exception_;
};

/// A window with FakePromptModel as SAM, and a gate for each of its stages.
class PromptModelFixture : public MainWindowFixture {
public:
    using State = ui::PromptModelManager::State;

    static constexpr Point redPixel{40, 30};
    static constexpr Point greenPixel{120, 35};

    PromptModelFixture() {
        setPromptModelLoader(
            [gate = loadGate, model = promptModel](const std::string&, const ModelOptions&, const Task& task) {
                gate->waitUntilOpen(task);
                return model;
            });
        promptModel->calls().beforeEncode = [gate = encodeGate](const Image&, const Task& task) {
            gate->waitUntilOpen(task);
        };
        promptModel->calls().beforePrompt = [gate = promptGate](const Prompt&) { gate->waitUntilOpen({}); };
        promptModel->calls().beforeRefinement = [gate = refinementGate](const Task& task) {
            gate->waitUntilOpen(task);
        };
    }

    ~PromptModelFixture() { promptGate->setOpen(true); }

    static Box computeWholeBox(const Box& objectBox) {
        return FakePromptModel::computeCandidateBox(objectBox, FakePromptModel::wholeIndex);
    }

    ui::PromptController& promptController() const { return window().promptController(); }

    void waitForState(State state) const {
        waitUntil([&] { return promptController().promptModelManager().state() == state; }, "the prompt model");
    }

    void startWithModels() {
        startWithClasses();
        waitForState(State::ready);
        waitForPrediction();
    }

    void waitForEncoding() const {
        waitUntil([this] { return promptController().prepareClickPreview(redPixel) != nullptr; }, "the encoding");
    }

    void waitForEmptyQueue() const {
        waitUntil([this] { return workspace().editor().queuedEditCount() == 0; }, "the edit queue");
    }

    /// Clicks on `pixel`, waits for the final mask and accepts it.
    void acceptClick(Point pixel) const {
        click(pixel);
        waitForPrompt();
        pressKey(Qt::Key_Return);
    }

    /// The bounding boxes of the stored objects, in the order of their ids.
    std::vector<Box> listStoredBoxes(const std::string& name = "1.png") const {
        std::vector<Box> boxes;
        for (const ObjectInfo& object : listObjects(waitForSavedLabels(name))) boxes.push_back(object.box);
        return boxes;
    }

    /// Draws the active tool's masks alone, on gray, at the image's resolution.
    Raster<std::uint32_t> renderToolLayer() const {
        Raster<std::uint32_t> frame(document().size(), gray);
        window().toolManager().activeTool().blend({frame.data(), frame.width(), frame.bounds()});
        return frame;
    }

    Box findDrawnBounds() const {
        const auto frame = renderToolLayer();
        Box bounds;
        for (int y = 0; y < frame.height(); ++y) {
            for (int x = 0; x < frame.width(); ++x) {
                if (frame.at(x, y) != gray) bounds = unite(bounds, {x, y, x + 1, y + 1});
            }
        }
        return bounds;
    }

    bool hasDashedOutline() const {
        const auto frame = renderToolLayer();
        return std::ranges::contains(frame.pixels(), 0xff000000U);
    }

    /// Returns an empty string if the label is hidden.
    QString getLabelText(const char* objectName) const {
        const auto* label = window().findChild<QLabel*>(objectName);
        return label->isVisible() ? label->text() : QString();
    }

    const std::shared_ptr<FakePromptModel> promptModel = std::make_shared<FakePromptModel>();
    const std::shared_ptr<WorkerGate> loadGate = std::make_shared<WorkerGate>();
    const std::shared_ptr<WorkerGate> encodeGate = std::make_shared<WorkerGate>();
    const std::shared_ptr<WorkerGate> promptGate = std::make_shared<WorkerGate>();
    const std::shared_ptr<WorkerGate> refinementGate = std::make_shared<WorkerGate>();

private:
    static constexpr std::uint32_t gray = 0xff808080U;
};

}  // namespace dn::test
