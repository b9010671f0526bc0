#pragma once

#include "tests/support/fake_model.h"

namespace dn::test {

inline constexpr Box fakeLargeBox{100, 100, 900, 700};
inline constexpr Box fakeSmallBox{1300, 900, 1370, 950};

/// Returns a 1.9-megapixel image with a large red rectangle and a small green one.
inline Image makeFakeLargeScene() {
    Image scene({1600, 1200}, fakeBackground);
    scene.paste(Image(fakeLargeBox.size(), fakeRed), {fakeLargeBox.x0, fakeLargeBox.y0});
    scene.paste(Image(fakeSmallBox.size(), fakeGreen), {fakeSmallBox.x0, fakeSmallBox.y0});
    return scene;
}

/// A scale-invariant FakeModel that proposes all objects, but classifies green ones only in a zoomed view.
class FakeZoomModel : public FakeModel {
public:
    FakeZoomModel() {
        mutableInfo().isScaleInvariant = true;
        mutableInfo().benefitsFromCrf = false;
    }

    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override {
        const auto withoutGreen = std::make_shared<Image>(*image);
        std::ranges::replace(withoutGreen->pixels(), fakeGreen, fakeBackground);
        Encoding encoding = *FakeModel::encode(withoutGreen, window, task);
        encoding.boxProposer = FakeModel::encode(std::move(image), window, task)->boxProposer;
        return std::make_shared<const Encoding>(encoding);
    }

    std::shared_ptr<const Encoding> encodeAtSize(std::shared_ptr<const Image> image, const Box& window,
                                                 Size /*viewSize*/, const Task& task) const override {
        ++zoomedViewCount;
        return FakeModel::encode(std::move(image), window, task);
    }

    mutable std::atomic<int> zoomedViewCount = 0;
};

}  // namespace dn::test
