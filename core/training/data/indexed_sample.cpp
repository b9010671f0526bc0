#include "core/training/data/indexed_sample.h"

#include <expected>

#include "core/domain/parallel.h"
#include "core/domain/tr.h"
#include "core/image/mat.h"
#include "core/image/resample.h"
#include "core/platform/files.h"
#include "core/training/data/image_groups.h"

namespace dn {
namespace {

constexpr std::int64_t maxCachedSampleBytes = std::int64_t{768} << 20;
constexpr std::size_t maxListedErrors = 20;

template <class T>
std::uint32_t hashThumbnail(const Raster<T>& thumbnail) {
    const std::string digest =
        computeSha256({reinterpret_cast<const char*>(thumbnail.data()), thumbnail.pixels().size_bytes()});
    return static_cast<std::uint32_t>(std::stoul(digest.substr(0, 8), nullptr, 16));
}

std::array<std::int64_t, 256> countClassPixels(const LabelMap& classes, const Box& box) {
    std::array<std::int64_t, 256> counts{};
    for (int y = box.y0; y < box.y1; ++y) {
        for (const ClassId id : std::span(&classes.at(box.x0, y), box.width())) ++counts[id];
    }
    return counts;
}

void updateClassIndices(IndexedSample& sample) {
    std::erase_if(sample.classAreas, [](const ClassArea& entry) { return entry.area == 0; });
    sample.classIndices =
        std::ranges::to<std::vector>(sample.classAreas | std::views::transform(&ClassArea::classIndex));
}

IndexedSample indexSample(const Sample& sample, const ClassTable& classes) {
    IndexedSample indexed{sample};
    indexed.cached = indexed.load();
    const Image& image = *indexed.cached.image;
    const LabelMap& labels = indexed.cached.labels->classes;
    indexed.size = image.size();
    const Image thumbnail = resampleImage(image, image.bounds(), signatureSize);
    indexed.imageHash = hashThumbnail(thumbnail);
    indexed.labelHash = hashThumbnail(resampleIds(labels, labels.bounds(), shrinkToArea(labels.size(), 1 << 16)));
    indexed.signature = computeImageSignature(thumbnail);

    const auto areas = countClassPixels(labels, labels.bounds());
    for (int classIndex = 0; classIndex < std::ssize(classes); ++classIndex)
        indexed.classAreas.push_back({classIndex, areas[classes[classIndex].id]});
    updateClassIndices(indexed);
    for (int bandIndex = 0; bandIndex < bandCount; ++bandIndex) {
        const auto bandAreas = countClassPixels(labels, getBandBox(labels.size(), bandIndex));
        for (ClassArea& entry : indexed.classAreas)
            entry.bandAreas.at(bandIndex) = bandAreas[classes[entry.classIndex].id];
    }
    return indexed;
}

Labels maskLabels(Labels labels, const Box& band, bool isInside) {
    Mask isRemoved(labels.classes.size(), isInside ? 1 : 0);
    isRemoved.paste(Mask(band.size(), isInside ? 0 : 1), {band.x0, band.y0});
    asMat(labels.classes).setTo(ignoreId, asMat(isRemoved));
    if (!labels.objects.empty()) asMat(labels.objects).setTo(0, asMat(isRemoved));
    return labels;
}

}  // namespace

Box getBandBox(Size imageSize, int bandIndex) {
    const auto [width, height] = imageSize;
    return std::array{Box{0, 0, width / 3, height}, Box{width - width / 3, 0, width, height},
                      Box{0, 0, width, height / 3}, Box{0, height - height / 3, width, height}}
        .at(bandIndex);
}

LoadedSample IndexedSample::load() const {
    if (cached.image) return cached;
    LoadedSample loaded{std::make_shared<const Image>(sample.readImage()),
                        std::make_shared<const Labels>(sample.readLabels())};
    const Size imageSize = loaded.image->size();
    if (const Size labelSize = loaded.labels->classes.size(); labelSize != imageSize) {
        throw Error(sample.imageFile, i18n::tr("the image is {}x{}, but its labels are {}x{}", imageSize.width,
                                               imageSize.height, labelSize.width, labelSize.height));
    }
    return loaded;
}

std::vector<IndexedSample> indexSamples(std::span<const Sample> samples, const ClassTable& classes,
                                        const TrainingClock& clock, const Task& task) {
    constexpr std::size_t minReadCount = 4;
    constexpr double readTimeFraction = 0.2;
    // More decoders than this would multiply the peak memory of large images.
    const int threadCount = std::min(getParallelThreadCount(), 4);
    const double deadline = clock.computeDeadline(readTimeFraction);
    std::vector<IndexedSample> indexed;
    std::vector<Message> errorMessages;
    std::int64_t cachedBytes = 0;
    std::size_t readCount = 0;
    while (readCount < samples.size() && (readCount < minReadCount || clock.elapsed() < deadline)) {
        task.reportProgress(i18n::tr("Reading the labels"), static_cast<std::int64_t>(readCount), std::ssize(samples));
        const auto batch = samples.subspan(readCount, std::min<std::size_t>(threadCount, samples.size() - readCount));
        std::vector<std::expected<IndexedSample, Message>> results(batch.size());
        const auto indexOrCaptureError = [&](int index) {
            try {
                results[index] = indexSample(batch[index], classes);
            } catch (const Error& error) {
                results[index] = std::unexpected(error.message());
            }
        };
        parallelFor(static_cast<int>(batch.size()), indexOrCaptureError, threadCount);
        readCount += batch.size();
        for (auto& result : results) {
            if (!result && errorMessages.size() < maxListedErrors) errorMessages.push_back(result.error());
            if (!result || result->classIndices.empty()) continue;
            cachedBytes += result->size.area() * (result->cached.labels->objects.empty() ? 4 : 6);
            if (cachedBytes > maxCachedSampleBytes) result->cached = {};
            indexed.push_back(std::move(*result));
        }
    }
    if (!errorMessages.empty())
        throw Error(joinMessages(
            {i18n::tr("these images cannot be used for training:"), joinMessages(errorMessages, "\n")}, "\n"));
    if (readCount < samples.size())
        task.reportNotice(
            i18n::tr("the time limit allows reading only {} of the {} images", readCount, samples.size()));
    return indexed;
}

IndexedSample restrictToBand(IndexedSample sample, int bandIndex, bool isInside) {
    const Box band = getBandBox(sample.size, bandIndex);
    sample.sample.readLabels = [readLabels = std::move(sample.sample.readLabels), band, isInside] {
        return maskLabels(readLabels(), band, isInside);
    };
    if (sample.cached.labels)
        sample.cached.labels = std::make_shared<const Labels>(maskLabels(*sample.cached.labels, band, isInside));
    for (ClassArea& entry : sample.classAreas)
        entry.area = isInside ? entry.bandAreas.at(bandIndex) : entry.area - entry.bandAreas.at(bandIndex);
    updateClassIndices(sample);
    return sample;
}

std::vector<int> countImagesByClass(std::span<const IndexedSample> samples, std::size_t classCount) {
    std::vector<int> imageCounts(classCount);
    for (const IndexedSample& sample : samples) {
        for (const int classIndex : sample.classIndices) ++imageCounts[classIndex];
    }
    return imageCounts;
}

}  // namespace dn
