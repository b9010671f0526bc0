
#include <format>
#include <set>

#include "app/cli/command.h"
#include "app/cli/shared/decode_flags.h"
#include "app/cli/shared/input_images.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/inference/tiled_inference.h"
#include "core/io/image_file.h"
#include "core/platform/json.h"

namespace dn::cli {
namespace {

std::string formatProposalsJson(const std::filesystem::path& image, const std::vector<Proposal>& proposals) {
    auto boxes = nlohmann::json::array();
    auto objectness = nlohmann::json::array();
    for (const auto& [box, score, outline] : proposals) {
        boxes.push_back({box.x0, box.y0, box.x1, box.y1});
        objectness.push_back(std::round(double{score} * 1e4) / 1e4);
    }
    return toJsonString({{"image", image.string()}, {"boxes", boxes}, {"objectness", objectness}});
}

std::string formatProposalsText(const std::filesystem::path& image, const std::vector<Proposal>& proposals) {
    std::string text = image.string();
    for (const auto& [box, score, outline] : proposals) {
        text += std::format("\n  {:.4f}  {},{},{},{}", score, box.x0, box.y0, box.x1, box.y1);
    }
    return text;
}

class ProposalsCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("INPUT", "Images, or folders of them", &inputs_, Requirement::required);
        arguments.add("--json", R"(A line for each image: {"image", "boxes", "objectness"})", &json_);
        std::vector<Option> proposalOptions = options_.options();
        const std::set<std::string> optionNames{"boxes", "proposals", "edge-model", "least-box-side"};
        std::erase_if(proposalOptions,
                      [&optionNames](const Option& option) { return !optionNames.contains(option.name); });
        arguments.add(proposalOptions);
        arguments.add(modelOptions_.options(), "Model");
        decodeFlags_.declareArguments(arguments);
        arguments.setFooter("Boxes are x0,y0,x1,y1 in pixels of the displayed image, with x1 and y1 exclusive.");
    }

    int run(const CommandContext& context) override {
        BatchProcessor batch(context);
        std::vector<InputImage> images = findImages(inputs_, batch);
        if (images.empty()) return batch.finish();
        validateEdgeModel(options_.edgeModel);
        const auto model =
            options_.proposals == ProposalSource::model ? context.loadModel(modelOptions_, context.task) : nullptr;
        const DecodeOptions decodeOptions = decodeFlags_.resolveAndExpandPages(
            images, model ? model->info().decodeOptions : DecodeOptions{}, context.task);
        batch.forEach(
            "Proposing", images.size(), [&](std::size_t i) { return images[i].file; },
            [&](std::size_t i) { return std::make_shared<const Image>(readImage(images[i].file, decodeOptions)); },
            [&](std::size_t i, const std::shared_ptr<const Image>& image, const Task& task) {
                const auto proposals = model ? proposeInTiles({*model, nullptr, options_}, image, task)
                                             : proposeBoxes({.image = image, .window = image->bounds()}, options_);
                context.console.print((json_ ? formatProposalsJson : formatProposalsText)(images[i].file, proposals));
            });
        return batch.finish();
    }

private:
    std::vector<std::string> inputs_;
    bool json_ = false;
    SegmentOptions options_;
    ModelOptions modelOptions_;
    DecodeFlags decodeFlags_;
};

}  // namespace

CommandEntry proposalsCommand() {
    return {"proposals", "List each image's proposal boxes, best first", makeCommand<ProposalsCommand>};
}

}  // namespace dn::cli
