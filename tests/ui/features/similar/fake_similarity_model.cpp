#include "tests/ui/features/similar/fake_similarity_model.h"

#include <thread>

#include "core/domain/error.h"
#include "core/image/cropped_mask.h"
#include "core/image/objects.h"
#include "tests/support/fake_model.h"

namespace dn::test {
namespace {

struct FakeImageFeatures : ImageFeatures {
    FakeImageFeatures(std::shared_ptr<const Image> source, FeatureScale scale, const FakeSimilarityModel& model)
        : image(std::move(source)),
          featureScale(scale),
          size(model.featureByteCount),
          liveCount(model.liveFeatureCount) {
        ++*liveCount;
    }
    ~FakeImageFeatures() override { --*liveCount; }

    FeatureScale scale() const override { return featureScale; }
    std::int64_t byteCount() const override { return size; }

    std::shared_ptr<const Image> image;
    FeatureScale featureScale;
    std::int64_t size;
    std::shared_ptr<std::atomic<int>> liveCount;
};

const Image& getFeatureImage(const ImageFeatures& features) {
    return *dynamic_cast<const FakeImageFeatures&>(features).image;
}

Rgb getMaskColor(const Image& image, const CroppedMask& mask) {
    const Point point = findInnermostPoint(mask.mask).value();
    return image.at(mask.box.x0 + point.x, mask.box.y0 + point.y);
}

int computeColorDistance(Rgb a, Rgb b) { return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b); }

void blockWhile(const std::atomic<bool>& isBlocked, const Task& task) {
    while (isBlocked) {
        task.throwIfStopped();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

class NearestColorClassifier : public ObjectFinder, public PixelClassifier {
public:
    explicit NearestColorClassifier(std::span<const ExampleImage> images) : scale_(images.front().features->scale()) {
        for (const ExampleImage& example : images) {
            const Image& image = getCheckedImage(*example.features);
            for (const auto& [id, mask] : example.labels) colors_.emplace_back(id, getMaskColor(image, mask));
            for (const CroppedMask& mask : example.rejected) colors_.emplace_back(ignoreId, getMaskColor(image, mask));
        }
    }

    std::vector<SimilarObject> findObjects(const ExampleImage& example, const Task& /*task*/) const override {
        const Image& image = getCheckedImage(*example.features);
        LabelMap foreground(image.size());
        std::ranges::transform(image.pixels(), foreground.pixels().begin(),
                               [](Rgb color) { return color == fakeBackground ? 0 : 1; });
        std::vector<SimilarObject> objects;
        for (const ObjectInfo& object : listObjects({foreground, labelConnectedComponents(foreground, 0)})) {
            const Point center = object.box.center();
            const auto containsCenter = [center](const CroppedMask& mask) { return containsPixel(mask, center); };
            if (std::ranges::any_of(example.labels, containsCenter, &ClassMask::mask)) continue;
            const Rgb color = image.at(center.x, center.y);
            const auto [id, nearestColor] = findNearestColor(color);
            const float score = std::max(0.F, 1 - 0.01F * computeColorDistance(color, nearestColor));
            if (id != ignoreId) objects.push_back({id, {object.box, Mask(object.box.size(), 255)}, score});
        }
        std::ranges::sort(objects, std::greater{}, &SimilarObject::score);
        return objects;
    }

    LabelMap classifyPixels(const ImageFeatures& features, const Task& /*task*/) const override {
        const Image& image = getCheckedImage(features);
        LabelMap classes(image.size());
        std::ranges::transform(image.pixels(), classes.pixels().begin(),
                               [this](Rgb color) { return findNearestColor(color).first; });
        return classes;
    }

private:
    const Image& getCheckedImage(const ImageFeatures& features) const {
        if (features.scale() != scale_) throw Error("the features have different scales");
        return getFeatureImage(features);
    }

    std::pair<ClassId, Rgb> findNearestColor(Rgb color) const {
        return std::ranges::min(colors_, {},
                                [color](const auto& entry) { return computeColorDistance(color, entry.second); });
    }

    FeatureScale scale_;
    std::vector<std::pair<ClassId, Rgb>> colors_;  ///< Rejected colors have `ignoreId`.
};

}  // namespace

FeatureScale FakeSimilarityModel::selectObjectScale(std::span<const ClassMask> examples,
                                                    std::optional<FeatureScale> /*current*/) const {
    if (examples.empty()) throw Error("`examples` is empty");
    return {objectZoom};
}

std::shared_ptr<const ImageFeatures> FakeSimilarityModel::computeFeatures(std::shared_ptr<const Image> image,
                                                                          FeatureScale scale, const Task& task) const {
    ++encodeCount;
    blockWhile(blocksEncoding, task);
    if (failsEncoding) throw Error("the <b>encoder</b> failed");
    return std::make_shared<FakeImageFeatures>(std::move(image), scale, *this);
}

std::shared_ptr<const ObjectFinder> FakeSimilarityModel::fitObjectFinder(std::span<const ExampleImage> images,
                                                                         const ObjectFinder* /*previous*/,
                                                                         const Task& task) const {
    ++fitCount;
    blockWhile(blocksFitting, task);
    return std::make_shared<NearestColorClassifier>(images);
}

std::shared_ptr<const PixelClassifier> FakeSimilarityModel::fitPixelClassifier(std::span<const ExampleImage> images,
                                                                               const Task& /*task*/) const {
    return std::make_shared<NearestColorClassifier>(images);
}

}  // namespace dn::test
