
#include <algorithm>
#include <format>

#include "app/cli/command.h"
#include "core/domain/join.h"
#include "core/nn/load_model.h"
#include "core/platform/hub/download.h"
#include "core/platform/locations.h"
#include "core/training/import/import_model.h"

namespace dn::cli {
namespace {

std::string formatModelInfo(const ModelInfo& info) {
    std::vector<std::string> outputs;
    for (const auto& [isSupported, label] :
         {std::pair{info.canProposeBoxes, "proposals"}, std::pair{info.canScoreBoxes, "per-box scores"},
          std::pair{info.canScoreImage, "whole-image scores"}, std::pair{info.supportsPrompts, "prompts"}}) {
        if (isSupported) outputs.emplace_back(label);
    }
    std::string text = std::format(
        "name          {}\nfile          {}\narchitecture  {}\nparameters    {}\ngives         {}\nCRF           {}\n",
        info.name, info.file.string(), info.architecture, info.parameterCount, join(outputs, ", "),
        info.benefitsFromCrf ? "on" : "off");
    if (info.canScoreBoxes && info.canScoreImage) text += std::format("box weight    {:.2f}\n", info.boxWeight);
    text += "classes";
    for (const ClassInfo& classInfo : info.classes) text += std::format("\n  {:3}  {}", classInfo.id, classInfo.name);
    return text;
}

class ModelsCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.addSubcommand("list", "List the models and the pretrained encoders (the default)", &action_);
        arguments.addSubcommand("describe", "Show a model's architecture and classes", &action_)
            .add("MODEL", "A model's name or file", &modelName_, Requirement::required);
        arguments.addSubcommand("download", "Fetch a pretrained encoder ahead of its first use", &action_)
            .add("NAME", "dinov2-small (the default), dinov2-base, sam2.1-hiera-tiny or vgg16", &modelName_);
        Arguments importArguments = arguments.addSubcommand(
            "import", "Add a .caffemodel of DeconvNet or FCN-8s, or a trained model, to your models", &action_);
        importArguments.add("FILE", "A .caffemodel or .safetensors file", &importOptions_.source,
                            Requirement::required);
        importArguments.add("--name", "What --model will call it; by default the file's name", &modelName_);
        importArguments.add("-o,--output", "Write this file instead of adding to your models",
                            &importOptions_.destination);
        importArguments.add("--images",
                            "Photographs on which to measure batch norm, for the authors' stage 1 and 2 files",
                            &importOptions_.imageDirectory);
        importArguments.addOverwriteFlag(&importOptions_.overwrite);
        arguments.setFooter(
            "Downloads come from the Hugging Face hub, or from $HF_ENDPOINT. They are kept in $DECONVNET_MODELS if "
            "that is set.");
    }

    int run(const CommandContext& context) override {
        if (action_ == "describe") {
            context.console.print(formatModelInfo(readModelInfo(modelName_)));
        } else if (action_ == "download") {
            const bool useDefault = modelName_.empty() || modelName_ == defaultModelName;
            context.console.print(
                fetchHubFile(getPretrainedFile(useDefault ? "dinov2-small" : modelName_), context.task).string());
        } else if (action_ == "import") {
            if (importOptions_.destination.empty())
                importOptions_.destination = getUserModelsDirectory() / (resolveImportName() + ".safetensors");
            importModel(importOptions_, context.task);
            context.console.print(importOptions_.destination.string());
        } else {
            return printModelList(context.console);
        }
        return exitSuccess;
    }

private:
    std::string resolveImportName() const {
        const std::string name = modelName_.empty() ? importOptions_.source.stem().string() : modelName_;
        if (name != std::filesystem::path(name).filename().string())
            throw UsageError("--name must not contain a directory separator");
        if (std::filesystem::exists(getBundledModelsDirectory() / (name + ".safetensors")) ||
            std::ranges::contains(getPretrainedFiles(), name, &HubFile::name)) {
            throw Error("there is a built-in model named '" + name + "' already; choose another with --name");
        }
        return name;
    }

    static int printModelList(Console& console) {
        int status = exitSuccess;
        for (const std::string& name : listModels()) {
            try {
                const ModelInfo info = readModelInfo(name);
                console.print(std::format("{:<22}{}, {} classes{}", name, info.architecture, info.classes.size(),
                                          name == defaultModelName ? " (the default)" : ""));
            } catch (const Error& error) {
                console.printMessage(error.message());
                status = exitFailure;
            }
        }
        for (const HubFile& encoder : getPretrainedFiles()) {
            const bool isDownloaded = std::filesystem::exists(getHubFilePath(encoder));
            console.print(std::format("{:<22}pretrained encoder, {} MB, {}", encoder.name, encoder.bytes / 1'000'000,
                                      isDownloaded ? "downloaded" : "not downloaded"));
        }
        return status;
    }

    std::string action_;
    std::string modelName_;
    ImportOptions importOptions_;
};

}  // namespace

CommandEntry modelsCommand() {
    return {"models", "List, describe, download or import models", makeCommand<ModelsCommand>};
}

}  // namespace dn::cli
