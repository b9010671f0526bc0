#include <format>
#include <ranges>

#include "app/cli/command.h"
#include "app/cli/shared/decode_flags.h"
#include "app/cli/shared/output_files.h"
#include "app/cli/shared/prompt_models.h"
#include "app/cli/shared/prompt_request.h"
#include "core/image/cropped_mask.h"
#include "core/image/objects.h"
#include "core/image/region.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"

namespace dn::cli {
namespace {

/// Numbers `examples` first, then the `objects` that reach `threshold`. Where masks overlap, the lower id is kept.
ObjectMap drawObjectIds(Size size, std::span<const ClassMask> examples, std::span<const SimilarObject> objects,
                        double threshold) {
    ObjectMap ids(size);
    int count = 0;
    const auto drawObject = [&](const CroppedMask& mask) {
        const ObjectId id = allocateObjectId(count);
        for (const auto [y, x0, x1] : maskToRegion(mask, size))
            std::replace(ids.row(y) + x0, ids.row(y) + x1, ObjectId{0}, id);
    };
    for (const ClassMask& example : examples) drawObject(example.mask);
    for (const SimilarObject& object : objects) {
        if (object.score >= threshold) drawObject(object.mask);
    }
    return ids;
}

class FindSimilarCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("IMAGE", "The image that holds the examples", &exampleFile_, Requirement::required);
        arguments.add("--box", "x0,y0,x1,y1 around an example; may be repeated", &boxes_, Requirement::required);
        arguments.addList("--in", "More images to search, or directories of them", &inputs_);
        arguments.add("-o,--output", "The directory for the object ids; subdirectories are mirrored", &output_,
                      Requirement::required);
        arguments.add({{.name = "threshold",
                        .label = "Threshold",
                        .help = "The minimum score of an object; a lower one finds more",
                        .value = &threshold_,
                        .minValue = 0,
                        .maxValue = 1}});
        arguments.addOverwriteFlag(&overwrite_);
        declarePromptModelFlag(arguments, &promptModelName_);
        arguments.add(modelOptions_.options(), "Model");
        decodeFlags_.declareArguments(arguments);
        arguments.setFooter(
            "Each output is <stem>.png: 16-bit object ids, 0 for none. In IMAGE, the examples have the first ids.\n\n"
            "Example: deconvnet find-similar a.png --box 10,12,34,40 --box 80,60,101,85 --in more/ -o objects/");
    }

    int run(const CommandContext& context) override {
        if (output_.empty()) throw UsageError("--output requires a directory path");
        if (std::filesystem::is_directory(exampleFile_))
            throw UsageError(exampleFile_, "IMAGE must be a file; pass directories to --in");
        const std::vector<Prompt> prompts = parseBoxes();
        OutputPolicy policy("find-similar", overwrite_);  // Must outlive the batch's pending write.
        BatchProcessor batch(context);
        if (findImages({exampleFile_}, batch).empty()) return batch.finish();
        inputs_.insert(inputs_.begin(), exampleFile_);
        std::vector<InputImage> images = findImages(inputs_, batch, {output_});

        PromptModels promptModels = loadPromptModels(context, promptModelName_, modelOptions_);
        const DecodeOptions decodeOptions =
            decodeFlags_.resolveAndExpandPages(images, promptModels.decodeOptions, context.task);
        const std::vector<std::filesystem::path> outputFiles = listCheckedOutputs(images, policy);
        const auto readInput = [&](std::size_t index) {
            return std::make_shared<const Image>(readImage(images[index].file, decodeOptions));
        };
        const auto exampleImage = readInput(0);
        ExampleImage examples{.labels = segmentExamples(promptModels, exampleImage, prompts, context.task)};
        createWritableDirectory(output_);

        const auto model = context.loadSimilarityModel(modelOptions_, context.task);
        promptModels = {};
        const FeatureScale scale = model->selectObjectScale(examples.labels, std::nullopt);
        examples.features = model->computeFeatures(exampleImage, scale, context.task);
        const auto finder = model->fitObjectFinder({&examples, 1}, nullptr, context.task);
        batch.forEach(
            "Searching", images.size(), [&](std::size_t index) { return images[index].file; },
            [&](std::size_t index) { return index == 0 ? exampleImage : readInput(index); },
            [&](std::size_t index, const std::shared_ptr<const Image>& image, const Task& task) {
                const ExampleImage target =
                    index == 0 ? std::move(examples) : ExampleImage{model->computeFeatures(image, scale, task)};
                ObjectMap ids =
                    drawObjectIds(image->size(), target.labels, finder->findObjects(target, task), threshold_);
                batch.writeAsync(outputFiles[index], [&policy, file = outputFiles[index], ids = std::move(ids)] {
                    policy.writePng(file, encodeObjectMap(ids));
                });
            });
        return batch.finish();
    }

private:
    std::vector<Prompt> parseBoxes() const {
        std::vector<Prompt> prompts;
        for (const std::string& box : boxes_) {
            try {
                prompts.push_back(parsePrompt(box, {}, {}));
            } catch (const Error& error) {
                throw UsageError(error.message().withFile("--box " + box));
            }
        }
        return prompts;
    }

    std::vector<std::filesystem::path> listCheckedOutputs(const std::vector<InputImage>& images,
                                                          OutputPolicy& policy) const {
        for (const InputImage& image : images) policy.addInput(image.file);
        for (const std::string& modelFile : {modelOptions_.model, promptModelName_}) policy.addInput(modelFile);
        std::vector<std::filesystem::path> files = assignMaskNames(images);
        for (std::filesystem::path& file : files) file = output_ / file;
        checkOutputFiles(policy, files);
        return files;
    }

    std::vector<ClassMask> segmentExamples(const PromptModels& models, const std::shared_ptr<const Image>& image,
                                           const std::vector<Prompt>& prompts, const Task& task) const {
        ImagePrompter prompter(models, image);
        std::vector<ClassMask> examples;
        for (const auto& [prompt, box] : std::views::zip(prompts, boxes_)) {
            try {
                examples.push_back({1, prompter.segmentObject(prompt, task)});
            } catch (const Error& error) {
                throw Error(exampleFile_, error.message());
            }
            if (countPixels(examples.back().mask) == 0)
                throw Error(exampleFile_, std::format("the prompt model found no object in the box {}", box));
        }
        return examples;
    }

    std::string exampleFile_;
    std::vector<std::string> boxes_;
    std::vector<std::string> inputs_;
    std::filesystem::path output_;
    double threshold_ = defaultSimilarityThreshold;
    bool overwrite_ = false;
    std::string promptModelName_;
    ModelOptions modelOptions_;
    DecodeFlags decodeFlags_;
};

}  // namespace

CommandEntry findSimilarCommand() {
    return {"find-similar", "Find every object like a few boxed ones, without training",
            makeCommand<FindSimilarCommand>};
}

}  // namespace dn::cli
