#include "core/training/data/hold_out.h"

#include <format>
#include <random>

#include "core/image/resample.h"
#include "core/training/data/image_groups.h"
#include "tests/support/suite.h"

using namespace dn;

class HoldOutTest : public QObject {
    Q_OBJECT

    const ClassTable classes_ = makeClassTable({"background", "common", "rare", "unique"});

    static Image makeTexture(unsigned seed) {
        std::mt19937 rng(seed);
        Image cells({24, 24});
        for (Rgb& pixel : cells.pixels()) pixel.r = pixel.g = pixel.b = static_cast<std::uint8_t>(rng() % 200);
        return resampleImage(cells, cells.bounds(), {96, 96});
    }

    /// Each class is a horizontal stripe across the image.
    static Sample makeSample(std::string name, const Image& image, const std::vector<ClassId>& classIds = {1}) {
        LabelMap labels(image.size());
        for (const ClassId id : classIds) labels.paste(LabelMap({image.width(), 8}, id), {0, 28 + 10 * id});
        return {std::move(name), {}, [image] { return image; }, [labels] { return Labels{labels}; }};
    }

    HoldOut holdOut(const std::vector<Sample>& samples, const TrainingHistory& history = {}) const {
        return holdOutSamples(indexSamples(samples, classes_, {}, {}), classes_, 0.25, history);
    }

private Q_SLOTS:
    void validatesEachClassAndKeepsMostOfItForTraining() {
        std::mt19937 rng(1);
        for (const int imageCount : {8, 30, 300}) {
            std::vector<std::vector<ClassId>> classIds(imageCount, {1});
            for (int index = 0; index < 4; ++index) classIds[index].push_back(index < 3 ? 2 : 3);
            std::ranges::shuffle(classIds, rng);
            std::vector<Sample> samples;
            samples.reserve(imageCount);
            for (const auto& ids : classIds)
                samples.push_back(makeSample(std::to_string(samples.size()), makeTexture(rng()), ids));
            const HoldOut result = holdOut(samples);
            QCOMPARE(std::ssize(result.training) + std::ssize(result.validation), imageCount);
            QCOMPARE(std::ssize(result.validation), std::min<long>(maxValidationCount, std::lround(imageCount / 4.0)));
            const std::vector<int> counts = countImagesByClass(result.validation, classes_.size());
            QCOMPARE(std::vector(counts.begin() + 2, counts.end()), (std::vector{1, 0}));
        }
    }

    void keepsFramesOfOneSequenceTogether() {
        std::vector<Sample> samples;
        for (unsigned sequence = 0; sequence < 3; ++sequence) {
            const Image scene = makeTexture(sequence);
            for (int frame = 0; frame < 12; ++frame) {
                samples.push_back(makeSample(std::format("clip-{}", 12 * sequence + frame),
                                             scene.cropped(Box{0, 0, 80, 80}.translated(frame, 0))));
            }
        }
        const HoldOut result = holdOut(samples);
        QCOMPARE(result.validation.size(), 12U);
        QCOMPARE(groupSimilarImages(result.validation).size(), 1U);
    }

    void groupsCopiesAtAnotherExposure() {
        Image darker = makeTexture(0);
        for (Rgb& pixel : darker.pixels()) pixel.r = pixel.g = pixel.b = pixel.r / 2;
        const std::vector samples{makeSample("a", makeTexture(0)), makeSample("b", makeTexture(1)),
                                  makeSample("c", makeTexture(2)), makeSample("d", darker)};
        QCOMPARE(groupSimilarImages(indexSamples(samples, classes_, {}, {})),
                 (std::vector<std::vector<int>>{{0, 3}, {1}, {2}}));
    }

    void holdsOutTheSameBandOfIdenticalFrames() {
        for (const int frameCount : {1, 6}) {
            std::vector<Sample> samples;
            while (std::ssize(samples) < frameCount)
                samples.push_back(makeSample(std::to_string(samples.size()), makeTexture(0)));
            const HoldOut result = holdOut(samples);
            QCOMPARE(std::ssize(result.validation), frameCount);
            // The uncached labels must be restricted too.
            for (const LabelMap& trainingLabels : {result.training.front().load().labels->classes,
                                                   result.training.front().sample.readLabels().classes}) {
                const LabelMap validationLabels = result.validation.back().load().labels->classes;
                QVERIFY(std::ranges::equal(trainingLabels.pixels(), validationLabels.pixels(),
                                           [](ClassId a, ClassId b) { return (a == ignoreId) != (b == ignoreId); }));
                QVERIFY(std::ranges::contains(validationLabels.pixels(), 1));
            }
        }
    }

    void neverValidatesOnTrainedImagesAsDatasetGrows() {
        std::vector<Sample> samples{makeSample("0", makeTexture(0))};
        TrainingHistory history;
        for (unsigned seed = 1; seed < 40; ++seed) {
            samples.insert(samples.begin(), makeSample(std::to_string(seed), makeTexture(seed)));
            const HoldOut result = holdOut(samples, history);
            QVERIFY(!result.training.empty() && !result.validation.empty() && result.bandIndex < 0);
            for (const IndexedSample& sample : result.validation)
                QVERIFY(!history.imageHashes.contains(sample.imageHash));
            for (const IndexedSample& sample : result.training) history.imageHashes.insert(sample.imageHash);
        }
        for (const IndexedSample& sample : indexSamples(samples, classes_, {}, {}))
            history.imageHashes.insert(sample.imageHash);
        QVERIFY(holdOut(samples, history).validation.empty());
    }
};

DN_TEST(HoldOutTest);
#include "hold_out_test.moc"
