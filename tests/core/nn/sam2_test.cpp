#include "core/image/cropped_mask.h"
#include "core/image/resample.h"
#include "core/inference/encoded_image.h"
#include "core/io/image_file.h"
#include "core/nn/adapters/sam2_model.h"
#include "core/nn/load_model.h"
#include "core/nn/models/sam2/mask_decoder.h"
#include "core/nn/models/sam2/mask_selection.h"
#include "core/nn/models/sam2/token_order.h"
#include "core/nn/tensors.h"
#include "core/platform/files.h"
#include "core/platform/hub/download.h"
#include "core/platform/locations.h"
#include "tests/support/capture_error.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

class Sam2Test : public QObject {
    Q_OBJECT

    static constexpr Rgb background{200, 210, 190};
    const std::filesystem::path weightFile_ = getHubFilePath(getPretrainedFile(defaultPromptModelName));

    static sam2::ImageEmbedding makeRandomEmbedding() {
        return {32, torch::randn({64, sam2::stride4Width}, torch::kHalf),
                torch::randn({16, sam2::stride8Width}, torch::kHalf),
                torch::randn({4, sam2::tokenWidth}, torch::kHalf)};
    }

    static CroppedMask makeDisk(Point center, int radius) {
        const Box box = Box{center.x, center.y, center.x + 1, center.y + 1}.expanded(radius);
        CroppedMask disk{box, Mask(box.size())};
        for (int y = 0; y < box.height(); ++y) {
            for (int x = 0; x < box.width(); ++x)
                disk.mask.at(x, y) = std::hypot(x - radius, y - radius) <= radius ? 255 : 0;
        }
        return disk;
    }

    static void paintShape(const CroppedMask& shape, Image& image) {
        for (int y = shape.box.y0; y < shape.box.y1; ++y) {
            for (int x = shape.box.x0; x < shape.box.x1; ++x) {
                if (containsPixel(shape, {x, y})) image.at(x, y) = {150, 30, 40};
            }
        }
    }

private Q_SLOTS:
    void zOrderKeepsChildrenConsecutive() {
        constexpr int inputSide = 96;
        for (const int stride : {4, 8, 16}) {
            const Tensor parents = sam2::makeTokenIndexGrid(inputSide, 2 * stride);
            DN_COMPARE_TENSORS(sam2::makeTokenIndexGrid(inputSide, stride).floor_divide(4),
                               parents.repeat_interleave(2, 0).repeat_interleave(2, 1));
            const Tensor rows = torch::randn({4 * parents.numel(), 3});
            DN_COMPARE_TENSORS(sam2::toRowMajorOrder(sam2::toZOrder(rows, inputSide, stride), inputSide, stride), rows);
        }
    }

    void eachStageMatchesTransformersLibrary() {
        DN_NEEDS_ORACLE();
        DN_NEEDS(weightFile_);
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        constexpr int side = 1024;
        const Image image = readImage(getSamplesDirectory() / "chelsea.png");
        const InferenceScope scope({});
        const Weights weights = readWeights(weightFile_);
        const sam2::WeightReader reader(weights, {});
        NamedTensors results{{"pixels", toTensor(resampleImage(image, image.bounds(), {side, side}))}};
        const sam2::ImageEmbedding embedding = sam2::ImageEncoder(reader).encode(results["pixels"], {});
        results["stride4"] = sam2::toRowMajorOrder(embedding.stride4, side, 4);
        results["stride8"] = sam2::toRowMajorOrder(embedding.stride8, side, 8);
        results["stride16"] = sam2::toRowMajorOrder(embedding.stride16, side, 16);

        const sam2::MaskDecoder decoder(reader);
        const auto decode = [&](const std::string& name, std::span<const sam2::PromptPoint> points,
                                const Tensor& previous) {
            const sam2::DecodedMasks masks =
                decoder.decode(embedding, decoder.embedImagePositions(side), points, previous);
            results[name + ".logits"] = sam2::toRowMajorOrder(masks.logits, side, sam2::maskStride);
            results[name + ".iou"] = masks.predictedIou;
            return masks.logits.select(1, 0);
        };
        const auto makePoint = [](double x, double y, sam2::PointRole role) {
            return sam2::PromptPoint{{x / side, y / side}, role};
        };
        using enum sam2::PointRole;
        const std::array points{makePoint(20, 30, boxTopLeft), makePoint(850, 1000, boxBottomRight),
                                makePoint(400, 500, include), makePoint(900, 100, exclude)};
        decode("click", std::span(points).subspan(2, 1), {});
        decode("correction", points, decode("box", std::span(points).first(2), {}));

        const TemporaryDirectory directory;
        writeWeights(directory / "case.safetensors", results, {});
        DN_RUN_ORACLE("check_sam2.py", (directory / "case.safetensors").c_str(), weightFile_.c_str());
    }

    void int16EncoderMatchesFp32() {
        DN_NEEDS(weightFile_);
        DN_NEEDS(getSamplesDirectory() / "chelsea.png");
        const Runtime runtime = enableInt16Gemm({});
        if (!runtime.usesInt16Gemm) QSKIP("The int16 kernels need AVX2, without AVX-512.");
        const Image image = readImage(getSamplesDirectory() / "chelsea.png");
        const InferenceScope scope({});
        const Weights weights = readWeights(weightFile_);
        const Tensor pixels = toTensor(resampleImage(image, image.bounds(), {512, 512}));
        const sam2::ImageEmbedding expected = sam2::ImageEncoder({weights, {}}).encode(pixels, {});
        const sam2::ImageEmbedding actual = sam2::ImageEncoder({weights, runtime}).encode(pixels, {});
        for (const auto map :
             {&sam2::ImageEmbedding::stride4, &sam2::ImageEmbedding::stride8, &sam2::ImageEmbedding::stride16}) {
            DN_COMPARE_TENSORS(actual.*map, expected.*map, {ErrorMetric::maxRelative, 5e-3});
            QVERIFY(!(actual.*map).equal(expected.*map));
        }
    }

    /// The window is neither square nor at the origin.
    void segmentsOneOfTwoDisksWithOrWithoutCache() {
        DN_NEEDS(weightFile_);
        const CroppedMask disk = makeDisk({330, 210}, 40);
        const auto image = std::make_shared<Image>(Size{640, 400}, background);
        paintShape(disk, *image);
        paintShape(makeDisk({480, 250}, 40), *image);
        const TemporaryDirectory directory;
        const auto model = createSam2Model(readWeights(weightFile_), "0", {}, {directory.path(), 20'000'000});
        int progressCount = 0;
        const Task task{.onProgress = [&](const auto&...) { ++progressCount; }};
        const Box window{200, 100, 600, 350};
        const auto segmenter = model->encode(image, window, task);
        QVERIFY(std::exchange(progressCount, 0) > 0);
        const auto cachedSegmenter = model->encode(image, window, task);
        QCOMPARE(progressCount, 0);

        for (const Prompt& prompt : {Prompt{disk.box}, Prompt{.include = {{320, 215}}},
                                     Prompt{.include = {{320, 215}, {350, 200}}, .exclude = {{480, 250}}}}) {
            const CroppedMask mask = segmenter->segmentPrompt(prompt);
            const MaskCandidates masks = segmenter->listCandidates(prompt);
            QCOMPARE_GT(computeIou(mask, disk), 0.95);
            QCOMPARE_GT(computeIou(segmenter->refineMask(prompt, masks.candidates.at(masks.bestIndex), {}).mask, disk),
                        0.95);
            QCOMPARE(cachedSegmenter->listCandidates(prompt).bestMask().mask, mask.mask);
        }
    }

    /// In the whole image the disk is two cells wide, so only the zoomed crop resolves it.
    void zoomResolvesSmallObjectInLargeImage() {
        DN_NEEDS(weightFile_);
        const CroppedMask disk = makeDisk({2900, 410}, 15);
        const auto image = std::make_shared<Image>(Size{4000, 3000}, background);
        paintShape(disk, *image);
        const auto model = loadPromptModel(defaultPromptModelName, {.device = "cpu", .useEmbeddingCache = false}, {});
        const PromptEncoding source = encodeWindow(*model, image, image->bounds(), {});
        const MaskCandidates masks = listPromptCandidates(source, {disk.box});
        const double refinedIou =
            computeIou(refinePromptedObject(source, {disk.box}, masks.candidates.at(masks.bestIndex), {}), disk);
        QCOMPARE_GT(refinedIou, 0.93);
        QCOMPARE_GT(refinedIou, computeIou(masks.bestMask(), disk));
    }

    void clickRanksFragmentOfScatteredMaskLower() {
        const auto makeMask = [](int clickedWidth, int detachedWidth, float predictedIou) {
            sam2::ScoredLogits scored{{ScoreMap({32, 1}, 1, -5), {0, 0, 32, 1}}, predictedIou};
            std::fill_n(scored.mask.logits.data(), clickedWidth, 5.0F);
            std::fill_n(scored.mask.logits.data() + 16, detachedWidth, 5.0F);
            return scored;
        };
        const auto ranked =
            sam2::rankMasks({makeMask(8, 0, 1), makeMask(2, 14, 0.9F), makeMask(6, 0, 0.7F)}, {.include = {{0, 0}}});
        QCOMPARE(ranked.size(), 2U);
        QCOMPARE(ranked[0].mask.countPositiveCells(), 6);
        QCOMPARE(ranked[1].mask.countPositiveCells(), 2);
    }

    void rejectsTruncatedAndForeignWeights() {
        const TemporaryDirectory directory;
        const auto file = directory / "weights.safetensors";
        writeWeights(file, {{"other", torch::zeros(1000)}}, {});
        const auto load = [&] { loadPromptModel(file, {.device = "cpu"}, {}); };
        QVERIFY(!isStandalonePromptModel(file));
        QVERIFY(captureError(load).contains("weights.safetensors: the weights do not match the model"));
        std::filesystem::resize_file(file, 2000);
        QVERIFY(captureError(load).contains("weights.safetensors: "));
    }

    void cacheEvictsLeastRecentlyUsedAndSkipsCorruptEntries() {
        const TemporaryDirectory directory;
        const sam2::ImageEmbedding embedding = makeRandomEmbedding();
        const sam2::EmbeddingCache cache(directory / "cache", 20'000);  // Two entries fit.
        const auto getFile = [&](const std::string& key) {
            return directory / "cache" / (key + ".embedding.safetensors");
        };
        for (const auto& [key, ageInHours] : {std::pair{"a", 2}, {"b", 1}}) {
            cache.store(key, embedding);
            last_write_time(getFile(key),
                            std::filesystem::file_time_type::clock::now() - std::chrono::hours(ageInHours));
        }
        writeAtomically(directory / "cache/notes.txt", std::string(30'000, 'x'));
        DN_COMPARE_TENSORS(cache.load("a", 32).value_or(makeRandomEmbedding()).stride8, embedding.stride8);
        cache.store("c", embedding);
        QCOMPARE(listFiles(directory / "cache"),
                 (std::vector<std::string>{"a.embedding.safetensors", "c.embedding.safetensors", "notes.txt"}));
        QCOMPARE(status(directory / "cache").permissions(), std::filesystem::perms::owner_all);

        QVERIFY(!cache.load("a", 64));
        std::filesystem::resize_file(getFile("c"), 500);
        QVERIFY(!cache.load("c", 32));

        const sam2::EmbeddingCache unwritableCache(directory / "cache/notes.txt/cache", 20'000);
        unwritableCache.store("a", embedding);
        QVERIFY(!unwritableCache.load("a", 32));
    }
};

DN_TEST(Sam2Test);
#include "sam2_test.moc"
