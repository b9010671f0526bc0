#include <map>
#include <ranges>

#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/nn/load_model.h"
#include "core/nn/similarity/load_similarity_model.h"
#include "core/nn/similarity/object_finder.h"
#include "core/nn/similarity/pixel_classifier.h"

namespace dn {
namespace {

/// Returns the geometric mean, over the classes, of the square root of their median area.
double computeTypicalSide(std::span<const ClassMask> examples) {
    std::map<ClassId, std::vector<std::int64_t>> areasByClass;
    for (const auto& [classId, mask] : examples) {
        if (const std::int64_t area = countPixels(mask); area > 0) areasByClass[classId].push_back(area);
    }
    if (areasByClass.empty()) throw Error(i18n::tr("finding similar objects needs at least one labeled object"));
    double logAreaSum = 0;
    for (auto& areas : areasByClass | std::views::values) {
        std::ranges::sort(areas);
        logAreaSum += std::log(areas[areas.size() / 2]);
    }
    return std::exp(logAreaSum / static_cast<double>(2 * areasByClass.size()));
}

/// Rounds to a power of the fourth root of 2, so that similar inputs share a scale, and many need no resampling.
FeatureScale quantizeZoom(double zoom) { return {std::exp2(std::round(4 * std::log2(zoom)) / 4)}; }

class TokenSimilarityModel : public SimilarityModel {
public:
    TokenSimilarityModel(const Runtime& runtime, std::shared_ptr<const PromptModel> promptModel, const Task& task)
        : encoder_(std::make_shared<TokenEncoder>(runtime, task)), promptModel_(std::move(promptModel)) {}

    FeatureScale selectObjectScale(std::span<const ClassMask> examples,
                                   std::optional<FeatureScale> current) const override {
        constexpr double maxZoom = 2;
        const double zoom = std::min(maxZoom, std::sqrt(unitZoomObjectSide / computeTypicalSide(examples)));
        return current && std::abs(std::log2(zoom / current->zoom)) <= 0.5 ? *current : quantizeZoom(zoom);
    }

    FeatureScale selectScribbleScale(Size imageSize) const override {
        constexpr double cellCount = 500'000;
        return quantizeZoom(std::min(1.0, std::sqrt(cellCount / static_cast<double>(imageSize.area()))));
    }

    std::shared_ptr<const ImageFeatures> computeFeatures(std::shared_ptr<const Image> image, FeatureScale scale,
                                                         const Task& task) const override {
        return translateTorchErrors(
            [&] { return std::make_shared<TiledFeatures>(encoder_, promptModel_, std::move(image), scale, task); });
    }

    std::shared_ptr<const ObjectFinder> fitObjectFinder(std::span<const ExampleImage> images,
                                                        const ObjectFinder* previous, const Task& task) const override {
        return translateTorchErrors([&] { return fitCellObjectFinder(images, previous, task); });
    }

    std::shared_ptr<const PixelClassifier> fitPixelClassifier(std::span<const ExampleImage> images,
                                                              const Task& task) const override {
        return translateTorchErrors([&] { return fitScribbleClassifier(images, task); });
    }

private:
    std::shared_ptr<const TokenEncoder> encoder_;
    std::shared_ptr<const PromptModel> promptModel_;
};

}  // namespace

std::shared_ptr<const SimilarityModel> createSimilarityModel(const ModelOptions& options,
                                                             std::shared_ptr<const PromptModel> promptModel,
                                                             const Task& task) {
    return translateTorchErrors([&] {
        const Runtime runtime = selectRuntime(options.device, options.precision, task);
        return std::make_shared<TokenSimilarityModel>(runtime, std::move(promptModel), task);
    });
}

std::shared_ptr<const SimilarityModel> loadSimilarityModel(const ModelOptions& options, const Task& task) {
    std::shared_ptr<const PromptModel> promptModel;
    try {
        promptModel = loadPromptModel(defaultPromptModelName, options, task);
    } catch (const ModelUnavailable& error) {
        task.reportNotice(i18n::tr("Similar objects get less accurate outlines without SAM. {}", error.message()));
    }
    return createSimilarityModel(options, std::move(promptModel), task);
}

}  // namespace dn
