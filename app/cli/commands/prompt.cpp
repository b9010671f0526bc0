
#include <format>
#include <map>
#include <sstream>

#include "app/cli/command.h"
#include "app/cli/shared/batch_processor.h"
#include "app/cli/shared/decode_flags.h"
#include "app/cli/shared/prompt_models.h"
#include "app/cli/shared/prompt_request.h"
#include "core/image/cropped_mask.h"
#include "core/inference/encoded_image.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"

namespace dn::cli {
namespace {

/// Requests grouped by image, so that each image is encoded once.
using RequestGroups = std::vector<std::vector<PromptRequest>>;

/// Adds every line's image to the inputs of `policy`. An invalid line is reported to `batch` and skipped.
std::vector<PromptRequest> readRequests(const std::filesystem::path& file, OutputPolicy& policy,
                                        BatchProcessor& batch) {
    std::vector<PromptRequest> requests;
    std::istringstream lines(readText(file));
    std::string line;
    for (int lineNumber = 1; std::getline(lines, line); ++lineNumber) {
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        const std::string origin = std::format("{}:{}", file.string(), lineNumber);
        batch.runGuarded(origin, [&] {
            policy.addInput(parseImagePath(line));
            requests.emplace_back(parsePromptRequest(line)).origin = origin;
        });
    }
    return requests;
}

/// A request whose output must not be written is reported to `batch` and skipped.
RequestGroups checkAndGroupRequests(const std::vector<PromptRequest>& requests, const OutputPolicy& policy,
                                    BatchProcessor& batch) {
    RequestGroups groups;
    std::map<std::filesystem::path, std::size_t> groupIndexByImage;
    std::map<std::filesystem::path, std::string> originByOutput;
    for (const PromptRequest& request : requests) {
        try {
            requirePngExtension(request.output);
            policy.checkFile(request.output);
            const auto [first, isNew] = originByOutput.try_emplace(resolvePath(request.output), request.origin);
            if (!isNew) throw Error(request.output, "is already the output of " + first->second);
        } catch (const Error& error) {
            batch.reportFailure(error.message().withFile(request.origin));
            continue;
        }
        const auto [entry, isNew] = groupIndexByImage.try_emplace(request.image, groups.size());
        if (isNew) groups.emplace_back();
        groups[entry->second].push_back(request);
    }
    return groups;
}

void processImage(const PromptModels& models, const std::shared_ptr<const Image>& image,
                  std::vector<PromptRequest> requests, const OutputPolicy& policy, BatchProcessor& batch,
                  const Task& task) {
    // Requests with the same window are adjacent, so that each window is encoded once.
    const WorkingScale& sortScale = models.guide ? models.guide->info().scale : models.promptModel->info().scale;
    std::ranges::stable_sort(requests, {}, [&](const PromptRequest& request) {
        const Box window = selectPromptWindow(sortScale, image->size(), request.prompt);
        return std::array{window.x0, window.y0, window.x1, window.y1};
    });
    ImagePrompter prompter(models, image);
    for (const PromptRequest& request : requests) {
        task.throwIfStopped();
        prompter.encodeWindows(request.prompt, task);  // A failure here concerns the image, not the request.
        batch.runGuarded(request.origin, [&] {
            CroppedMask mask = prompter.segmentObject(request.prompt, task);
            batch.writeAsync(request.output,
                             [&policy, file = request.output, bounds = image->bounds(), object = std::move(mask)] {
                                 policy.writePng(file, encodeBinaryMask(extractMask(object, bounds)));
                             });
        });
    }
}

class PromptCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("IMAGE", "The image that holds the object", &image_);
        arguments.add("--box", "x0,y0,x1,y1 around the object; x1 and y1 are exclusive", &box_);
        arguments.add("--include", "x,y on the object; may be repeated", &include_);
        arguments.add("--exclude", "x,y off the object; may be repeated", &exclude_);
        arguments.add("-o,--output", "The mask, a PNG that is 255 inside the object", &output_);
        arguments.add("--batch", "A file with one prompt a line, instead of all the above", &batchFile_);
        arguments.addOverwriteFlag(&overwrite_);
        declarePromptModelFlag(arguments, &promptModelName_);
        arguments.add(modelOptions_.options(), "Model");
        decodeFlags_.declareArguments(arguments);
        arguments.setFooter(
            "Example: deconvnet prompt cat.jpg --box 40,20,300,280 --exclude 60,250 -o cat.png\n"
            "A line of a batch file:\n"
            R"(  {"image": "cat.jpg", "box": [40, 20, 300, 280], "include": [], "exclude": [[60, 250]], )"
            R"("output": "cat.png"})");
    }

    int run(const CommandContext& context) override {
        const bool isSingleRequest =
            !image_.empty() || !box_.empty() || !include_.empty() || !exclude_.empty() || !output_.empty();
        if (isSingleRequest && !batchFile_.empty())
            throw UsageError("--batch cannot be combined with IMAGE, --box, --include, --exclude or --output");
        OutputPolicy policy("prompt", overwrite_);  // Must outlive the batch's pending write.
        BatchProcessor batch(context);
        const auto allRequests =
            batchFile_.empty() ? std::vector{parseRequestFromFlags()} : readRequests(batchFile_, policy, batch);
        for (const std::filesystem::path& input :
             {image_, batchFile_, resolveModelPath(modelOptions_.model), std::filesystem::path(promptModelName_)})
            policy.addInput(input);
        const RequestGroups groups = checkAndGroupRequests(allRequests, policy, batch);
        if (groups.empty()) return batch.finish();

        const PromptModels models = loadPromptModels(context, promptModelName_, modelOptions_);
        std::vector<InputImage> images;
        for (const auto& group : groups) images.push_back({group.front().image});
        const DecodeOptions decodeOptions =
            decodeFlags_.resolveAndExpandPages(images, models.decodeOptions, context.task);
        if (images.size() > groups.size()) {
            context.task.reportNotice(
                "a prompt on a multi-page TIFF is for its first image; the second page of a.tif goes by the name "
                "a_page2.tif");
        }
        batch.forEach(
            "Prompting", groups.size(), [&](std::size_t i) { return groups[i].front().image; },
            [&](std::size_t i) {
                return std::make_shared<const Image>(readImage(groups[i].front().image, decodeOptions));
            },
            [&](std::size_t i, const std::shared_ptr<const Image>& image, const Task& task) {
                processImage(models, image, groups[i], policy, batch, task);
            });
        return batch.finish();
    }

private:
    PromptRequest parseRequestFromFlags() const {
        if (image_.empty() || output_.empty())
            throw UsageError("prompt requires IMAGE and -o MASK.png, or --batch FILE");
        try {
            return {image_, parsePrompt(box_, include_, exclude_), output_, image_.string()};
        } catch (const Error& error) {
            throw UsageError(error.message());
        }
    }

    std::filesystem::path image_;
    std::string box_;
    std::vector<std::string> include_;
    std::vector<std::string> exclude_;
    std::filesystem::path output_;
    std::filesystem::path batchFile_;
    bool overwrite_ = false;
    std::string promptModelName_;
    ModelOptions modelOptions_;
    DecodeFlags decodeFlags_;
};

}  // namespace

CommandEntry promptCommand() {
    return {"prompt", "Cut out one object from a box or clicks", makeCommand<PromptCommand>};
}

}  // namespace dn::cli
