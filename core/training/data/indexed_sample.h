#pragma once

#include <array>
#include <memory>
#include <ranges>
#include <span>
#include <utility>

#include "core/domain/dataset.h"
#include "core/domain/task.h"
#include "core/training/training_clock.h"

namespace dn {

/// The regions that can be held out of an image: its left, right, top and bottom thirds.
inline constexpr int bandCount = 4;

Box getBandBox(Size imageSize, int bandIndex);

struct LoadedSample {
    std::shared_ptr<const Image> image;
    std::shared_ptr<const Labels> labels;
};

struct ClassArea {
    int classIndex = 0;
    std::int64_t area = 0;
    std::array<std::int64_t, bandCount> bandAreas{};
};

/// A sample with the properties that splitting and sampling need, so that neither has to decode it.
struct IndexedSample {
    Sample sample;
    LoadedSample cached;  ///< Null if the memory cache is full.
    Size size;
    std::uint32_t imageHash = 0;
    std::uint32_t labelHash = 0;
    std::vector<float> signature;  ///< See computeImageSignature.
    std::vector<ClassArea> classAreas;
    std::vector<int> classIndices;  ///< The classes that occur in it, ascending.

    /// Throws Error if the image and its labels differ in size.
    LoadedSample load() const;
};

/// Decodes each sample once, and omits those without labeled pixels. With a time limit it may omit the last samples,
/// and then sends a notice. Throws Error, listing the invalid files.
std::vector<IndexedSample> indexSamples(std::span<const Sample> samples, const ClassTable& classes,
                                        const TrainingClock& clock, const Task& task);

/// Returns `sample` with only the labels inside the band, or only those outside it. The others become `ignoreId`.
IndexedSample restrictToBand(IndexedSample sample, int bandIndex, bool isInside);

/// Returns the number of `samples` that contain each class.
std::vector<int> countImagesByClass(std::span<const IndexedSample> samples, std::size_t classCount);

/// Moves the items that add a class to the front, so that a short prefix covers every class.
template <class Item>
void orderByClassCoverage(std::vector<Item>& items) {
    std::array<bool, 256> isCovered{};
    std::vector<Item> coveringItems;
    std::vector<Item> otherItems;
    for (Item& item : items) {
        bool addsClass = false;
        for (const int classIndex : item.classIndices)
            addsClass = !std::exchange(isCovered.at(classIndex), true) || addsClass;
        (addsClass ? coveringItems : otherItems).push_back(std::move(item));
    }
    coveringItems.append_range(std::views::as_rvalue(otherItems));
    items = std::move(coveringItems);
}

}  // namespace dn
