#pragma once

#include "tests/ui/main_window_fixture.h"
#include "ui/features/inspector/stages/stage_layer.h"

namespace dn::test {

/// A MainWindowFixture with helpers for the stage view and inspector tests.
class StageViewFixture : public MainWindowFixture {
public:
    void openProject() {
        startWithClasses();
        waitForInference();
    }

    template <class T>
    T& getChild(const char* name = nullptr) const {
        T* child = window().findChild<T*>(name);
        if (child == nullptr) throw Error(std::string("the window has no ") + (name != nullptr ? name : "such part"));
        return *child;
    }

    ui::InspectionState& inspection() const { return getChild<ui::InspectionState>(); }

    const ui::ClassOverlay& stageRendering() const { return inspection().findChild<ui::StageLayer*>()->classOverlay(); }

    void waitForInference() const {
        waitUntil([this] { return window().segmentationController().isUpToDate(); }, "the stages");
    }

    void showView(Qt::Key viewKey) const {
        pressKey(viewKey);
        waitForInference();
    }

    /// Returns whether an overlay is drawn at redPixel, greenPixel and bluePixel, in that order.
    std::vector<bool> getOverlayFlags() const {
        const auto hasOverlay = [this](Point pixel, Rgb color) {
            return grabScreenColor(pixel) != QColor(color.r, color.g, color.b);
        };
        return {hasOverlay(redPixel, fakeRed), hasOverlay(greenPixel, fakeGreen), hasOverlay(bluePixel, fakeBlue)};
    }

    static constexpr Point redPixel{55, 45};
    static constexpr Point greenPixel{120, 40};
    static constexpr Point bluePixel{72, 95};
};

}  // namespace dn::test
