#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string_view>

#include "core/domain/model.h"

namespace dn::test {

/// Pixel colors of FakeModel's classes: background (0), red (1), green (2) and blue (3).
inline constexpr Rgb fakeBackground{40, 40, 40};
inline constexpr Rgb fakeRed{220, 30, 30};
inline constexpr Rgb fakeGreen{30, 220, 30};
inline constexpr Rgb fakeBlue{30, 30, 220};

/// Bounding boxes of the three objects in makeFakeScene().
inline constexpr Box fakeRedBox{10, 10, 70, 60};
inline constexpr Box fakeGreenBox{100, 20, 140, 50};
inline constexpr Box fakeBlueBox{60, 80, 84, 104};

/// Returns a 160 × 120 image with a red, a green and a blue rectangle.
Image makeFakeScene();

/// Returns the ground truth for `image`: each pixel's class, derived from its color.
LabelMap computeFakeLabels(const Image& image);

/// A Model without a network: a pixel's class is its dominant color channel, and an object is a connected component of
/// one class. It proposes each object's box, largest first, and then the whole window. A prompt returns the object that
/// covers most of the box and the objects under the included points, minus those under the excluded points.
class FakeModel : public Model {
public:
    struct CallTracker {
        std::atomic<int> encodeCount = 0;
        std::atomic<int> proposeCount = 0;
        std::atomic<int> scoredBoxCount = 0;
        std::atomic<int> scoredImageCount = 0;
        std::atomic<int> promptCount = 0;

        /// Hook called on entry to "encode", "propose", "scoreBoxes", "scoreImage", "trace" and "prompt", so that a
        /// test can block or throw.
        std::function<void(std::string_view methodName)> beforeCall;
    };

    FakeModel();

    const ModelInfo& info() const override { return info_; }
    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override;

    /// Lets a test disable roles in later encodings, or rename the four classes.
    ModelInfo& mutableInfo() { return info_; }
    CallTracker& calls() const { return *calls_; }

private:
    ModelInfo info_;
    std::shared_ptr<CallTracker> calls_ = std::make_shared<CallTracker>();
};

}  // namespace dn::test
