#pragma once

#include <map>

#include "core/image/objects.h"
#include "core/nn/network.h"
#include "core/runs/recipe.h"
#include "core/training/data/decoded_tile.h"
#include "core/training/data/splits.h"
#include "core/training/training_clock.h"

namespace dn {

/// An image, or one tile of it.
struct TrainingImage {
    Sample sample;
    Box window;  ///< In the coordinates of the sample.
    Box bounds;  ///< Bounds of the decoded tile; all other boxes use its coordinates.
    std::vector<ObjectInfo> objects;
    std::vector<int> classIndices;  ///< The classes that occur in it.
    bool hasObjectIds = false;      ///< The labels gave its objects, rather than connected components.
    /// Whole-tile views, the first at the working scale. Empty without a frozen encoder.
    std::vector<View> views;
    std::map<ObjectId, View> closeUps;
    std::shared_ptr<const DecodedTile> cachedTile;  ///< Null if the memory cache is full.
    std::filesystem::path cacheFile;                ///< Disk cache for a tile that is not in memory and slow to decode.
};

/// Returns the entry for `tile`, which is `window` of `sample`, without views and without caching it.
TrainingImage describeTile(const Sample& sample, const Box& window, const DecodedTile& tile);

/// The tiles that examples are sampled from, and the validation tiles. Encoded views are memory-mapped files, so memory
/// use does not grow with their number. With a streamed recipe, the training tiles are those of a ViewStream.
class TrainingSet {
public:
    /// Splits the images into the network's tiles and writes cache files to `cacheDirectory`.
    TrainingSet(const DatasetSplits& splits, const Network& network, const Recipe& recipe,
                std::filesystem::path cacheDirectory, const TrainingClock& clock, const Task& task);

    void replaceTrainingImages(std::vector<TrainingImage> images) { training_ = std::move(images); }

    /// Adds training images without encoding them. Invalidates pointers to the existing training images.
    void addSamples(const std::vector<Sample>& samples, const Task& task);

    // These compute the missing views, reusing the cache files of earlier runs. With a time limit they may stop early,
    // and then drop the images that were not encoded.
    void encodeTrainingImages(const Recipe& recipe, const TrainingClock& clock, const Task& task);
    void encodeValidationImages(const TrainingClock& clock, const Task& task);

    /// Returns the bytes that encoding will write for each image; empty for a network without a frozen encoder.
    std::vector<std::int64_t> estimateEncodedBytes(const Recipe& recipe) const;

    bool isStreamed() const { return isStreamed_; }
    const ClassTable& classes() const { return classes_; }
    const std::vector<TrainingImage>& training() const { return training_; }
    const std::vector<TrainingImage>& validation() const { return validation_; }
    std::shared_ptr<const DecodedTile> loadTile(const TrainingImage& image) const;

    /// Returns the unique sample names of the first `tileCount` entries of validation(), in order.
    std::vector<std::string> getValidationNames(std::size_t tileCount = SIZE_MAX) const;

    /// A hash of the pixels and labels of the first `tileCount` entries of validation(). Scores are comparable only
    /// if their hashes are equal.
    std::string hashValidationSet(std::size_t tileCount) const;

private:
    DecodedTile prepareTile(const LoadedSample& loaded, const Sample& sample, const Box& window) const;
    /// After `maxCount` tiles, returns only those that add a class.
    std::vector<TrainingImage> splitIntoTiles(const IndexedSample& sample, int maxCount, const Task& task);
    std::vector<TrainingImage> readTiles(std::span<const IndexedSample> samples, int maxCountPerImage,
                                         const TrainingClock& clock, const Task& task);
    /// Adds a view to the images that have `viewIndex` views, until `deadline`. Returns the number of images processed.
    std::size_t addViews(std::span<TrainingImage> images, std::size_t viewIndex, const ViewSpec& view, bool addCloseUps,
                         double deadline, const TrainingClock& clock, const Task& task) const;

    const Network& network_;
    std::filesystem::path cacheDirectory_;
    ClassTable classes_;
    bool isStreamed_;
    std::vector<TrainingImage> training_;
    std::vector<TrainingImage> validation_;
    std::int64_t cachedBytes_ = 0;
};

}  // namespace dn
