#include "core/training/data/training_set.h"

#include <climits>
#include <format>

#include "core/domain/parallel.h"
#include "core/domain/tr.h"
#include "core/nn/hints.h"
#include "core/platform/files.h"
#include "core/training/data/core_targets.h"
#include "core/training/data/view_cache.h"

namespace dn {
namespace {

constexpr std::int64_t maxCachedTileBytes = std::int64_t{2} << 30;
/// Several times the working area, which preserves detail for close-ups. Larger tiles would slow down sampling.
constexpr std::int64_t maxTrainingTilePixels = 1'000'000;
/// Smaller fragments, left by thresholding or occlusion, are not treated as objects.
constexpr int minTrainingObjectArea = 30;

// The fraction of the remaining time that each preparation phase may use.
constexpr double readTimeFraction = 0.1;
constexpr double firstViewsTimeFraction = 0.35;
constexpr double extraViewsTimeFraction = 0.25;

/// Close-ups only train the prompt decoder.
bool needsCloseUps(const Recipe& recipe) {
    return std::ranges::any_of(recipe.stages, [](const TrainingStage& stage) { return stage.objects > 0; });
}

/// Orders tiles round-robin by image, so that a prefix cut off by the time limit is a representative sample. Tiles with
/// objects are taken three times as often as tiles without.
std::vector<TrainingImage> interleaveTiles(std::vector<TrainingImage> tiles) {
    std::map<std::pair<std::string, bool>, int> counters;
    std::multimap<int, TrainingImage> orderedTiles;
    for (TrainingImage& tile : tiles) ++counters[{tile.sample.name, false}];
    const auto tileCounts = std::exchange(counters, {});
    for (TrainingImage& tile : tiles) {
        const bool isBackgroundOnly = tile.objects.empty() && tileCounts.at({tile.sample.name, false}) > 1;
        const int position = counters[{tile.sample.name, isBackgroundOnly}]++;
        orderedTiles.emplace(isBackgroundOnly ? 3 * position + 2 : position, std::move(tile));
    }
    tiles.clear();
    for (auto& [position, tile] : orderedTiles) tiles.push_back(std::move(tile));
    return tiles;
}

}  // namespace

TrainingImage describeTile(const Sample& sample, const Box& window, const DecodedTile& tile) {
    TrainingImage image{sample, window, tile.image.bounds(), listObjects(tile.labels)};
    std::erase_if(image.objects, [](const ObjectInfo& object) {
        return object.area < minTrainingObjectArea || object.classId == ignoreId;
    });
    std::array<bool, 256> isPresent{};
    for (const ClassId classIndex : tile.labels.classes.pixels()) isPresent[classIndex] = true;
    for (int classIndex = 0; classIndex < ignoreId; ++classIndex) {
        if (isPresent.at(classIndex)) image.classIndices.push_back(classIndex);
    }
    return image;
}

TrainingSet::TrainingSet(const DatasetSplits& splits, const Network& network, const Recipe& recipe,
                         std::filesystem::path cacheDirectory, const TrainingClock& clock, const Task& task)
    : network_(network),
      cacheDirectory_(std::move(cacheDirectory)),
      classes_(splits.classes),
      isStreamed_(recipe.isStreamed()) {
    const std::span<const IndexedSample> validationSamples = splits.holdOut.validation;
    if (splits.isHeldOut) {
        const auto samples =
            validationSamples.first(std::min<std::size_t>(validationSamples.size(), maxValidationCount));
        // Twice each image's part of the total, since interleaveTiles prefers the tiles with objects.
        validation_ =
            readTiles(samples, 2 * maxValidationCount / std::max(1, static_cast<int>(samples.size())), clock, task);
    } else {
        validation_ = readTiles(validationSamples, INT_MAX, clock, task);
    }
    orderByClassCoverage(validation_);
    if (splits.isHeldOut && validation_.size() > maxValidationCount) validation_.resize(maxValidationCount);
    if (recipe.isStreamed()) return;
    training_ = readTiles(splits.holdOut.training, INT_MAX, clock, task);
    if (clock.isLimited()) orderByClassCoverage(training_);
}

std::vector<TrainingImage> TrainingSet::readTiles(std::span<const IndexedSample> samples, int maxCountPerImage,
                                                  const TrainingClock& clock, const Task& task) {
    const double deadline = clock.computeDeadline(readTimeFraction);
    std::vector<TrainingImage> tiles;
    for (std::int64_t done = 0; done < std::ssize(samples); ++done) {
        constexpr int minReadCount = 4;
        if (done >= minReadCount && clock.elapsed() > deadline) {
            task.reportNotice(i18n::tr("the time limit allows reading only {} of the {} images", done, samples.size()));
            break;
        }
        task.reportProgress(i18n::tr("Reading the labels"), done, std::ssize(samples));
        std::ranges::move(splitIntoTiles(samples[done], maxCountPerImage, task), std::back_inserter(tiles));
    }
    return interleaveTiles(std::move(tiles));
}

void TrainingSet::addSamples(const std::vector<Sample>& samples, const Task& task) {
    for (std::int64_t done = 0; done < std::ssize(samples); ++done) {
        task.reportProgress(i18n::tr("Reading the labels"), done, std::ssize(samples));
        std::ranges::move(splitIntoTiles({samples[done]}, INT_MAX, task), std::back_inserter(training_));
    }
}

std::shared_ptr<const DecodedTile> TrainingSet::loadTile(const TrainingImage& image) const {
    if (image.cachedTile) return image.cachedTile;
    return std::make_shared<const DecodedTile>(
        image.cacheFile.empty() ? prepareTile(IndexedSample{image.sample}.load(), image.sample, image.window)
                                : readDecodedTile(image.cacheFile));
}

std::vector<std::string> TrainingSet::getValidationNames(std::size_t tileCount) const {
    std::vector<std::string> names;
    for (const TrainingImage& image : std::span(validation_).first(std::min(tileCount, validation_.size()))) {
        if (!std::ranges::contains(names, image.sample.name)) names.push_back(image.sample.name);
    }
    return names;
}

std::string TrainingSet::hashValidationSet(std::size_t tileCount) const {
    const auto hashPixels = [](const auto& raster) {
        return computeSha256({reinterpret_cast<const char*>(raster.data()), raster.pixels().size_bytes()});
    };
    std::string hashes;
    for (const TrainingImage& image : std::span(validation_).first(tileCount)) {
        const auto tile = loadTile(image);
        hashes +=
            std::format("{} {} {}\n", tile->image.width(), hashPixels(tile->image), hashPixels(tile->labels.classes));
    }
    return computeSha256(hashes);
}

DecodedTile TrainingSet::prepareTile(const LoadedSample& loaded, const Sample& sample, const Box& window) const {
    try {
        DecodedTile tile =
            extractTrainingTile(loaded, window, shrinkToArea(window.size(), maxTrainingTilePixels), classes_);
        if (network_.capabilities().predictsCores) {
            tile.cores = computeCoreTargets(
                tile.labels, static_cast<double>(tile.image.width()) / network_.computeViewSize(window).width);
        }
        return tile;
    } catch (const Error& error) {
        throw Error(sample.imageFile, error.message());
    }
}

std::vector<TrainingImage> TrainingSet::splitIntoTiles(const IndexedSample& sample, int maxCount, const Task& task) {
    const LoadedSample loaded = sample.load();
    const Tiling tiling(loaded.image->size(), network_.metadata().scale);
    std::vector<TrainingImage> images;
    std::array<bool, 256> isCovered{};
    for (int tileIndex = 0; tileIndex < tiling.count(); ++tileIndex) {
        task.throwIfStopped();
        // Multiplying by a large prime spreads the first tiles over the image.
        const Box window = tiling.getWindow(static_cast<int>(tileIndex * std::int64_t{2'654'435'761} % tiling.count()));
        const auto isNeeded = [&, isFull = std::ssize(images) >= maxCount](ClassId id) {
            return id != ignoreId && (!isFull || !isCovered[id]);
        };
        if (std::ranges::none_of(loaded.labels->classes.cropped(window).pixels(), isNeeded)) continue;
        const auto tile = std::make_shared<const DecodedTile>(prepareTile(loaded, sample.sample, window));
        TrainingImage image = describeTile(sample.sample, window, *tile);
        if (image.classIndices.empty()) continue;
        image.hasObjectIds = !loaded.labels->objects.empty();
        for (const int classIndex : image.classIndices) isCovered[classes_[classIndex].id] = true;
        cachedBytes_ += tile->computeByteSize();
        if (cachedBytes_ <= maxCachedTileBytes) {
            image.cachedTile = tile;
        } else if (image.bounds != loaded.image->bounds()) {
            image.cacheFile = cacheDirectory_ / std::format("piece-{}-{}.safetensors",
                                                            computeSha256(sample.sample.name).substr(0, 24), tileIndex);
            writeDecodedTile(image.cacheFile, *tile);
        }
        images.push_back(std::move(image));
    }
    return images;
}

std::vector<std::int64_t> TrainingSet::estimateEncodedBytes(const Recipe& recipe) const {
    if (network_.backbone() == nullptr) return {};
    // Three bytes of RGB, plus the pixel's share of an fp16 token.
    const int bytesPerPixel =
        3 + static_cast<int>(std::ceil(2.0 * network_.backbone()->channelCount() / std::pow(network_.patchSize(), 2)));
    std::vector<std::int64_t> sizes;
    sizes.reserve(validation_.size() + training_.size());
    for (const TrainingImage& image : validation_)
        sizes.push_back(network_.computeViewSize(image.window).area() * bytesPerPixel);
    if (recipe.isStreamed()) return sizes;
    for (const TrainingImage& image : training_) {
        std::int64_t pixels = 0;
        for (const ViewSpec& view : recipe.views) pixels += network_.computeViewSize(image.window, view.scale).area();
        if (needsCloseUps(recipe)) pixels += std::ssize(image.objects) * getCloseUpSize(network_).area();
        sizes.push_back(pixels * bytesPerPixel);
    }
    return sizes;
}

std::size_t TrainingSet::addViews(std::span<TrainingImage> images, std::size_t viewIndex, const ViewSpec& view,
                                  bool addCloseUps, double deadline, const TrainingClock& clock,
                                  const Task& task) const {
    const auto addView = [&, quietTask = Task{task.stop}](TrainingImage& image) {
        if (image.views.size() != viewIndex) return;
        const auto tile = loadTile(image);
        const Size size = network_.computeViewSize(image.window, view.scale);
        image.views.push_back(
            loadOrCreateView(network_, tile->image, image.bounds, size, view.mirrored, cacheDirectory_, quietTask));
        if (!addCloseUps) return;
        for (const ObjectInfo& object : image.objects) {
            if (const auto window = findCloseUpWindow(network_, object.box, image.bounds, size, image.bounds)) {
                image.closeUps[object.id] = loadOrCreateView(network_, tile->image, *window, getCloseUpSize(network_),
                                                             false, cacheDirectory_, quietTask);
            }
        }
    };
    std::size_t count = 0;
    while (count < images.size()) {
        const auto batch =
            images.subspan(count, std::min<std::size_t>(getParallelThreadCount(), images.size() - count));
        if (batch.back().views.size() == viewIndex) {
            // Every run needs the first view of at least one image.
            if ((count > 0 || viewIndex > 0) && clock.elapsed() > deadline) break;
            task.reportProgress(i18n::tr("Encoding the images"), static_cast<std::int64_t>(count), std::ssize(images));
        }
        parallelFor(static_cast<int>(batch.size()), [&](int index) { addView(batch[index]); });
        count += batch.size();
    }
    return count;
}

void TrainingSet::encodeValidationImages(const TrainingClock& clock, const Task& task) {
    if (network_.backbone() == nullptr) return;
    validation_.resize(addViews(validation_, 0, {}, false, clock.computeDeadline(readTimeFraction), clock, task));
}

void TrainingSet::encodeTrainingImages(const Recipe& recipe, const TrainingClock& clock, const Task& task) {
    if (network_.backbone() == nullptr || recipe.isStreamed()) return;
    const double extraViewsDeadline = clock.computeDeadline(extraViewsTimeFraction);
    const std::size_t encodedCount = addViews(training_, 0, recipe.views.front(), needsCloseUps(recipe),
                                              clock.computeDeadline(firstViewsTimeFraction), clock, task);
    if (encodedCount < training_.size()) {
        task.reportNotice(i18n::tr("the time limit allows learning from only {} of the {} images or tiles",
                                   encodedCount, training_.size()));
        training_.resize(encodedCount);
    }
    for (std::size_t viewIndex = 1; viewIndex < recipe.views.size(); ++viewIndex)
        addViews(training_, viewIndex, recipe.views[viewIndex], false, extraViewsDeadline, clock, task);
}

}  // namespace dn
