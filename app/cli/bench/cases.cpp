#include "app/cli/bench/cases.h"

#include <array>

#include "app/cli/bench/gpu_cases.h"
#include "core/image/resample.h"
#include "core/inference/pipeline.h"
#include "core/inference/probabilities.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"

namespace dn::cli {
namespace {

// tests/reference/compare_speed.py runs the reference implementations with the same values.
constexpr Size benchSize{500, 375};
constexpr Box benchBox{100, 75, 400, 300};
constexpr int benchBoxCount = 50;
constexpr CrfOptions releaseCrfOptions{3, 3, 20, 3, 5, 10, false};
constexpr CrfOptions deepLabCrfOptions{1, 3, 67, 3, 4, 10, true};

BenchWorkload makeWorkload(const Model& model, std::function<void()> run) {
    return {std::move(run), model.info().device, model.info().precision};
}

BenchWorkload benchSegment(BenchContext& benchContext) {
    const Model& model = *benchContext.model();
    return makeWorkload(model, [&] {
        const auto image = std::make_shared<const Image>(readImage(benchContext.imageFile()));
        const LabelMap labels =
            segmentImage(model, image, {.boxes = benchBoxCount, .forceCrf = true}, benchContext.task());
        writeLabelMap(benchContext.directory() / "segment.png", labels, model.info().classes);
    });
}

BenchWorkload benchPaperNetwork(BenchContext& benchContext) {
    const auto model = createRandomModel("deconvnet-vgg16", benchContext.options());
    std::vector<Box> boxes(benchBoxCount);
    for (int i = 0; i < benchBoxCount; ++i) boxes[i] = Box::fromSize({120 + 2 * i, 120}).translated(5 * i, 4 * i);
    return makeWorkload(*model, [&benchContext, model, boxes] {
        encodeImage(*model, benchContext.image(), benchContext.task())
            .encoding->boxScorer->scoreBoxes(boxes, benchContext.task());
    });
}

/// Gives each class a probability near 1 in one square: the worst case for a CRF that skips absent classes.
void injectAllClasses(ScoreMap& probabilities) {
    const int classCount = probabilities.channels();
    const int side = std::max(1, std::min(probabilities.width() / classCount, probabilities.height()));
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < std::min(side * classCount, probabilities.width()); ++x) {
            std::fill_n(probabilities.at(x, y), classCount, 1e-5F);
            probabilities.at(x, y)[x / side] = 1 - 1e-5F * (classCount - 1);
        }
    }
}

/// Writes the input probabilities in row-major order to <name>.f32, and the argmax of the result to <name>.png.
BenchWorkload benchCrf(BenchContext& benchContext, const std::string& name, const CrfOptions& options,
                       bool useAllClasses) {
    Pipeline pipeline(encodeImage(*benchContext.model(), benchContext.image(), benchContext.task()), {.crf = false});
    ScoreMap input = *pipeline.computeProbabilities(pipeline.finalStage(), benchContext.task());
    if (input.size() != benchSize) throw Error("the model has too many classes for the CRF benchmark cases");
    if (useAllClasses) injectAllClasses(input);
    writeAtomically(benchContext.directory() / (name + ".f32"),
                    std::string_view(reinterpret_cast<const char*>(input.data()), input.values().size_bytes()));
    const ClassTable channels = makeClassTable(std::vector<std::string>(input.channels()));
    const ScoreMap result = runDenseCrf(*benchContext.image(), input, options, benchContext.task());
    writeLabelMap(benchContext.directory() / (name + ".png"), computeArgmaxLabels(result, channels, benchSize),
                  channels);
    return {[&benchContext, options, input = std::move(input)] {
        runDenseCrf(*benchContext.image(), input, options, benchContext.task());
    }};
}

BenchWorkload benchPromptEncoder(BenchContext& benchContext) {
    const PromptModel& model = *benchContext.promptModel();
    return {[&] { model.encode(benchContext.image(), benchContext.image()->bounds(), benchContext.task()); },
            model.info().device, model.info().precision};
}

BenchWorkload benchPrompt(BenchContext& benchContext, const Prompt& prompt) {
    const PromptModel& model = *benchContext.promptModel();
    const PromptEncoding source =
        encodeWindow(model, benchContext.image(), benchContext.image()->bounds(), benchContext.task());
    return {[source, prompt] { segmentPromptedObject(source, prompt); }, model.info().device, model.info().precision};
}

constexpr std::array caseTable{
    BenchCase{"segment", "a 500×375 file to its mask file: proposals, 50 boxes, ensemble and CRF", 7, benchSegment},
    BenchCase{"vgg16-inference", "the paper's network on 50 boxes, with random weights", 3, benchPaperNetwork},
    BenchCase{"crf", "ten iterations on the model's map, with the settings of DeconvNet's release", 9,
              [](BenchContext& benchContext) { return benchCrf(benchContext, "crf", releaseCrfOptions, false); }},
    BenchCase{"crf-wide", "the same with DeepLab's settings", 9,
              [](BenchContext& benchContext) { return benchCrf(benchContext, "crf-wide", deepLabCrfOptions, false); }},
    BenchCase{
        "crf-every-class", "the same as crf-wide, with every class present in the image", 9,
        [](BenchContext& benchContext) { return benchCrf(benchContext, "crf-every-class", deepLabCrfOptions, true); }},
    BenchCase{"prompt-encode", "an image to the prompt model's embedding", 5, benchPromptEncoder},
    BenchCase{"prompt-box", "a box to the prompt model's first mask, with the image encoded", 21,
              [](BenchContext& benchContext) { return benchPrompt(benchContext, {.box = benchBox}); }},
    BenchCase{"prompt-click", "the same for one click", 21,
              [](BenchContext& benchContext) {
                  return benchPrompt(benchContext, {.include = {{benchSize.width / 2, benchSize.height / 2}}});
              }},
    BenchCase{"vgg16-forward", "for a GPU: the paper's network on 50 crops already on the device", 9, benchForwardPass,
              true},
    BenchCase{"vgg16-training", "for a GPU: its training step on 64 crops", 9, benchTrainingStep, true},
    BenchCase{"segment-folder", "for a GPU: the segment command on 100 such files", 3, benchSegmentDirectory, true},
};

}  // namespace

BenchContext::BenchContext(const CommandContext& context, ModelOptions options,
                           const std::filesystem::path& sourceImageFile, std::filesystem::path directory, int batchSize)
    : context_(&context),
      task_(context.task.withoutProgress()),
      options_(std::move(options)),
      directory_(std::move(directory)),
      batchSize_(batchSize) {
    const Image original = readImage(sourceImageFile);
    writeImage(imageFile(), resampleImage(original, original.bounds(), benchSize));
    image_ = std::make_shared<const Image>(readImage(imageFile()));
    writeImage(directory_ / "image.png", *image_);  // Lossless copy, since JPEG decoders differ.
}

const std::shared_ptr<const Model>& BenchContext::model() {
    if (!model_) model_ = context_->loadModel(options_, context_->task);
    return model_;
}

const std::shared_ptr<const PromptModel>& BenchContext::promptModel() {
    ModelOptions options = options_;
    options.useEmbeddingCache = false;
    if (!promptModel_) promptModel_ = context_->loadPromptModel(defaultPromptModelName, options, context_->task);
    return promptModel_;
}

std::span<const BenchCase> listBenchCases() { return caseTable; }

}  // namespace dn::cli
