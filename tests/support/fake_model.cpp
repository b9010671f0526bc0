#include "tests/support/fake_model.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/image/objects.h"
#include "core/image/resample.h"

namespace dn::test {
namespace {

constexpr float confidentScore = 6;

ScoreMap makeScoreMap(const LabelMap& labels) {
    ScoreMap scores(labels.size(), 4, -1);
    for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x) scores.at(x, y)[labels.at(x, y)] = confidentScore;
    }
    return scores;
}

class FakeRoles : public BoxProposer, public BoxScorer, public ImageScorer, public PromptSegmenter {
public:
    FakeRoles(std::shared_ptr<const Image> image, const Box& window, std::shared_ptr<FakeModel::CallTracker> calls)
        : image_(std::move(image)), window_(window), calls_(std::move(calls)) {
        labels_.classes = computeFakeLabels(*image_);
        // A photograph has too many small fragments to treat as objects, so components are labeled on a coarse grid.
        const LabelMap coarse = resampleIds(labels_.classes, image_->bounds(), shrinkToArea(image_->size(), 250'000));
        labels_.objects = resampleIds(labelConnectedComponents(coarse, 0), coarse.bounds(), image_->size());
    }

    std::vector<Proposal> proposeBoxes(int count) const override {
        invokeHook("propose");
        ++calls_->proposeCount;
        std::vector<ObjectInfo> objects = listObjects(labels_);
        std::ranges::stable_sort(objects, std::greater(), &ObjectInfo::area);
        std::vector<Proposal> proposals;
        for (const ObjectInfo& object : objects) {
            const Box box = intersect(object.box, window_);
            if (!box.empty()) proposals.push_back({box, 1.0F / static_cast<float>(proposals.size() + 1)});
        }
        proposals.push_back({window_, 0});
        proposals.resize(std::min<std::size_t>(count, proposals.size()));
        return proposals;
    }

    std::vector<BoxScores> scoreBoxes(std::span<const Box> boxes, const Task& task) const override {
        invokeHook("scoreBoxes");
        std::vector<BoxScores> results;
        for (const Box& box : boxes) {
            task.throwIfStopped();
            ++calls_->scoredBoxCount;
            const Box crop = makeSquareCrop(box);
            const Size size = shrinkToArea(crop.size(), std::int64_t{200} * 200);
            const ObjectId dominantId = findDominantObject(box);
            FloatMap objectScores(size);
            std::ranges::transform(
                resampleIds(labels_.objects, crop, size).pixels(), objectScores.data(),
                [dominantId](ObjectId id) { return id != 0 && id == dominantId ? confidentScore : -confidentScore; });
            results.push_back({crop, makeScoreMap(resampleIds(labels_.classes, crop, size)), std::move(objectScores)});
        }
        return results;
    }

    ScoreMap scoreImage() const override {
        invokeHook("scoreImage");
        ++calls_->scoredImageCount;
        return makeScoreMap(resampleIds(labels_.classes, window_, shrinkToArea(window_.size(), 250'000)));
    }

    BoxTrace traceBox(const Box& box) const override {
        invokeHook("trace");
        const Box crop = makeSquareCrop(box);
        BoxTrace trace{resampleImage(*image_, crop, {56, 56}), {}};
        for (const int side : {14, 28, 56}) {
            FloatMap values({side, side});
            std::ranges::copy(resampleIds(labels_.classes, crop, values.size()).pixels(), values.data());
            trace.activations.push_back({"deconv" + std::to_string(side), std::move(values)});
        }
        return trace;
    }

    CroppedMask segmentPrompt(const Prompt& prompt) const override {
        invokeHook("prompt");
        ++calls_->promptCount;
        std::set<ObjectId> selectedIds;
        if (prompt.box) selectedIds.insert(findDominantObject(*prompt.box));
        for (const Point point : prompt.include) selectedIds.insert(labels_.objects.at(point.x, point.y));
        for (const Point point : prompt.exclude) selectedIds.erase(labels_.objects.at(point.x, point.y));
        selectedIds.erase(0);

        Box box = intersect(prompt.box.value_or(Box{}), image_->bounds());
        for (const ObjectInfo& object : listObjects(labels_)) {
            if (selectedIds.contains(object.id)) box = unite(box, object.box);
        }
        Mask mask(box.size());
        std::ranges::transform(labels_.objects.cropped(box).pixels(), mask.data(),
                               [&](ObjectId id) { return selectedIds.contains(id) ? 255 : 0; });
        return {box, std::move(mask)};
    }

private:
    void invokeHook(std::string_view methodName) const {
        if (calls_->beforeCall) calls_->beforeCall(methodName);
    }

    ObjectId findDominantObject(const Box& box) const {
        std::map<ObjectId, int> areas{{0, 0}};
        const ObjectMap croppedObjects = labels_.objects.cropped(box);
        for (const ObjectId id : croppedObjects.pixels()) {
            if (id != 0) ++areas[id];
        }
        return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
    }

    std::shared_ptr<const Image> image_;
    Box window_;
    std::shared_ptr<FakeModel::CallTracker> calls_;
    Labels labels_;
};

}  // namespace

Image makeFakeScene() {
    Image scene({160, 120}, fakeBackground);
    for (const auto& [box, color] :
         {std::pair{fakeRedBox, fakeRed}, std::pair{fakeGreenBox, fakeGreen}, std::pair{fakeBlueBox, fakeBlue}}) {
        scene.paste(Image(box.size(), color), {box.x0, box.y0});
    }
    return scene;
}

LabelMap computeFakeLabels(const Image& image) {
    LabelMap labels(image.size());
    std::ranges::transform(image.pixels(), labels.data(), [](Rgb pixel) -> ClassId {
        const auto isDominant = [](int channel, int a, int b) { return channel > std::max(a, b) + 60; };
        if (isDominant(pixel.r, pixel.g, pixel.b)) return 1;
        if (isDominant(pixel.g, pixel.r, pixel.b)) return 2;
        return isDominant(pixel.b, pixel.r, pixel.g) ? 3 : 0;
    });
    return labels;
}

FakeModel::FakeModel()
    : info_{.name = "fake",
            .architecture = "fake",
            .classes = makeClassTable({"background", "red", "green", "blue"}),
            .device = "cpu",
            .precision = "fp32",
            .canProposeBoxes = true,
            .canScoreBoxes = true,
            .canScoreImage = true,
            .supportsPrompts = true} {}

std::shared_ptr<const Encoding> FakeModel::encode(std::shared_ptr<const Image> image, const Box& window,
                                                  const Task& task) const {
    if (calls_->beforeCall) calls_->beforeCall("encode");
    task.throwIfStopped();
    ++calls_->encodeCount;
    const auto roles = std::make_shared<const FakeRoles>(std::move(image), window, calls_);
    return std::make_shared<const Encoding>(Encoding{.boxProposer = info_.canProposeBoxes ? roles : nullptr,
                                                     .boxScorer = info_.canScoreBoxes ? roles : nullptr,
                                                     .imageScorer = info_.canScoreImage ? roles : nullptr,
                                                     .promptSegmenter = info_.supportsPrompts ? roles : nullptr});
}

}  // namespace dn::test
