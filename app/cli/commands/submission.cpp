
#include <format>
#include <set>

#include "app/cli/command.h"
#include "app/cli/shared/batch_processor.h"
#include "app/cli/shared/segmenter.h"
#include "core/domain/join.h"
#include "core/evaluation/class_mapping.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/output_policy.h"
#include "core/platform/text.h"

namespace dn::cli {
namespace {

class SubmissionCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("VOC", "The folder that holds JPEGImages/ and ImageSets/", &vocDirectory_, Requirement::required);
        arguments.add("-o,--output", "The folder in which to make results/", &output_, Requirement::required);
        arguments.add("--split", "The list in ImageSets/Segmentation/; it needs no masks", &split_);
        arguments.add({{.name = "competition",
                        .label = "Competition",
                        .help = "comp5 for a model that learned from VOC's own data alone",
                        .value = &competition_,
                        .choices = {"comp5", "comp6"}}});
        arguments.addOverwriteFlag(&overwrite_);
        segmenter_.declareArguments(arguments);
        arguments.setFooter(
            "Writes OUTPUT/results/VOC2012/Segmentation/comp6_test_cls/<id>.png, with VOC's ids and palette.\n\n"
            "Example: deconvnet submission VOCdevkit/VOC2012 -o out --model runs/deconvnet/best.safetensors\n"
            "         tar -C out -czf results.tgz results");
    }

    int run(const CommandContext& context) override {
        if (output_.empty()) throw UsageError("--output requires a directory path");
        const std::vector<std::string> ids = readImageIds();
        segmenter_.loadModels(context);
        const ClassMapping mapping(segmenter_.info().classes, getVocClasses());
        if (!mapping.unknownToModel().empty()) {
            const std::string message = std::format("the model {} does not know these of VOC's classes: {}",
                                                    segmenter_.info().name, join(mapping.unknownToModel(), ", "));
            if (!mapping.hasCommonClasses()) throw Error(message);
            context.task.reportNotice(message);
        }
        const auto directory =
            output_ / "results/VOC2012/Segmentation" / std::format("{}_{}_cls", competition_, split_);
        const auto getImageFile = [&](std::size_t i) { return vocDirectory_ / "JPEGImages" / (ids[i] + ".jpg"); };
        OutputPolicy policy("submission", overwrite_);
        for (const std::filesystem::path& file : segmenter_.getModelFiles()) policy.addInput(file);
        std::vector<std::filesystem::path> maskFiles;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            policy.addInput(getImageFile(i));
            maskFiles.push_back(directory / (ids[i] + ".png"));
        }
        policy.checkFiles(maskFiles);

        BatchProcessor batch(context);
        batch.forEach(
            "Segmenting", ids.size(), getImageFile, [&](std::size_t i) { return readImage(getImageFile(i)); },
            [&](std::size_t i, Image image, const Task& task) {
                LabelMap labels = segmenter_.segment(std::move(image), {}, task).labels.classes;
                policy.writePng(maskFiles[i], encodeLabelMap(mapping.apply(std::move(labels)), getVocClasses()));
            });
        context.console.print(directory.string());
        return batch.finish();
    }

private:
    static bool hasDirectoryPart(const std::string& name) { return std::filesystem::path(name).has_parent_path(); }

    std::vector<std::string> readImageIds() const {
        if (hasDirectoryPart(split_)) throw UsageError("--split must be a split name such as test, not a path");
        const auto listFile = vocDirectory_ / "ImageSets/Segmentation" / (split_ + ".txt");
        std::vector<std::string> ids = readLines(listFile);
        if (ids.empty()) throw Error(listFile, "contains no image ids");
        for (const std::string& id : ids) {
            if (hasDirectoryPart(id))
                throw Error(listFile, std::format("the image id \"{}\" contains a directory separator", id));
        }
        std::set<std::string> uniqueIds;
        std::erase_if(ids, [&](const std::string& id) { return !uniqueIds.insert(id).second; });
        return ids;
    }

    std::filesystem::path vocDirectory_;
    std::filesystem::path output_;
    std::string split_ = "test";
    std::string competition_ = "comp6";
    bool overwrite_ = false;
    Segmenter segmenter_;
};

}  // namespace

CommandEntry submissionCommand() {
    return {"submission", "Segment VOC's test list for its evaluation server", makeCommand<SubmissionCommand>};
}

}  // namespace dn::cli
