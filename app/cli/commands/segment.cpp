
#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "app/cli/command.h"
#include "app/cli/shared/conversion.h"
#include "app/cli/shared/decode_flags.h"
#include "app/cli/shared/input_images.h"
#include "app/cli/shared/output_files.h"
#include "app/cli/shared/segmenter.h"
#include "app/cli/shared/sharding.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/digest.h"
#include "core/platform/mpi/launcher.h"
#include "core/platform/output_policy.h"

namespace dn::cli {
namespace {

struct DecodedInput {
    Image image;
    std::string inputDigest;
    bool isUpToDate = false;
};

class SegmentCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("INPUT", "Images, or folders of them", &inputs_, Requirement::required);
        arguments.add("-o,--output", "The folder for the masks; sub-folders are mirrored", &output_,
                      Requirement::required);
        arguments.add("--objects", "A folder for 16-bit object ids too, 0 for none", &objectsOutput_);
        arguments.add("--stages", "Also write every stage's masks, to OUTPUT/stages/<stage>/", &allStages_);
        arguments.add("--to", "Write a data set, images included, instead of bare masks: " + joinFormatNames(),
                      &format_);
        arguments.add("--resume", "Skip each image whose outputs were made from the same pixels, weights and options",
                      &resume_);
        arguments.addOverwriteFlag(&overwrite_);
        metadata_.declare(arguments);
        segmenter_.declareArguments(arguments);
        decodeFlags_.declareArguments(arguments);
        arguments.setFooter(
            "Each mask is <stem>.png: a palette PNG of class ids, the size of the image as displayed.\n"
            "Under mpirun or srun, the ranks share the images.\n\n"
            "Example: deconvnet segment photos/ -o masks/");
    }

    int run(const CommandContext& context) override {
        if (output_.empty()) throw UsageError("--output requires a directory path");
        BatchProcessor batch(context);
        std::vector<InputImage> images = findImages(inputs_, batch, {output_, objectsOutput_});
        if (images.empty()) return batch.finish();
        if (!format_.empty()) return std::max(writeDataset(images, context), batch.finish());
        methodDigest_ = segmenter_.loadModelsAndComputeDigest(context);
        if (allStages_) stages_ = segmenter_.listStages();
        const DecodeOptions decodeOptions =
            decodeFlags_.resolveAndExpandPages(images, segmenter_.info().decodeOptions, context.task);
        const auto names = assignMaskNames(images);
        checkOutputs(images, names);
        createWritableDirectory(output_);
        if (!objectsOutput_.empty()) createWritableDirectory(objectsOutput_);

        const ShardingOptions sharding{output_, computeWorkDigest(images)};
        const RankInfo& rank = sharding.rank;
        std::size_t skippedCount = 0;
        processShards(sharding, context.task, [&](int shard) {
            const auto indices = std::views::iota(0UZ, images.size()) | std::views::drop(shard) |
                                 std::views::stride(rank.count) | std::ranges::to<std::vector>();
            if (rank.count > 1) {
                context.task.reportNotice(std::format("rank {} of {} takes {} of the {} images", rank.index, rank.count,
                                                      indices.size(), images.size()));
            }
            batch.forEach(
                "Segmenting", indices.size(), [&](std::size_t i) { return images[indices[i]].file; },
                [&](std::size_t i) { return decodeInput(images[indices[i]].file, decodeOptions, names[indices[i]]); },
                [&](std::size_t i, DecodedInput input, const Task& task) {
                    if (input.isUpToDate) {
                        ++skippedCount;
                        return;
                    }
                    const RequestedOutputs requestedOutputs{.objects = !objectsOutput_.empty(),
                                                            .allStages = allStages_};
                    writeOutputs(segmenter_.segment(std::move(input.image), requestedOutputs, task), names[indices[i]],
                                 input.inputDigest, batch);
                });
        });
        if (skippedCount > 0)
            context.task.reportNotice(std::format("{} image(s) already have their masks", skippedCount));
        return batch.finish();
    }

private:
    std::filesystem::path getStageDirectory(Stage stage) const { return output_ / "stages" / getStageName(stage); }

    std::vector<std::filesystem::path> listOutputFiles(const std::filesystem::path& name) const {
        std::vector files{output_ / name};
        if (!objectsOutput_.empty()) files.push_back(objectsOutput_ / name);
        for (const Stage stage : stages_) files.push_back(getStageDirectory(stage) / name);
        return files;
    }

    /// Every rank checks all outputs, so that one conflict stops them all.
    void checkOutputs(const std::vector<InputImage>& images, const std::vector<std::filesystem::path>& names) {
        policy_.emplace("segment", overwrite_);
        for (const InputImage& image : images) policy_->addInput(image.file);
        for (const std::filesystem::path& file : segmenter_.getModelFiles()) policy_->addInput(file);
        std::vector<std::filesystem::path> files;
        for (const std::filesystem::path& name : names) files.append_range(listOutputFiles(name));
        checkOutputFiles(*policy_, files);
    }

    std::string computeWorkDigest(const std::vector<InputImage>& images) const {
        std::string description = std::format("{} {} {}", methodDigest_, allStages_, objectsOutput_.string());
        for (const InputImage& image : images) description += '\0' + std::filesystem::absolute(image.file).string();
        return computeDigest({description});
    }

    /// Hashes the decoded pixels, which also reflect --pages and --intensity.
    DecodedInput decodeInput(const std::filesystem::path& file, const DecodeOptions& decodeOptions,
                             const std::filesystem::path& name) const {
        Image image = readImage(file, decodeOptions);
        const std::string_view pixels(reinterpret_cast<const char*>(image.data()), image.pixels().size_bytes());
        const Provenance expected{"segment", computeDigest({methodDigest_, std::format("{} ", image.width()), pixels})};
        const auto hasExpectedProvenance = [&](const std::filesystem::path& output) {
            return readProvenance(output) == expected;
        };
        return {std::move(image), expected.inputDigest,
                resume_ && std::ranges::all_of(listOutputFiles(name), hasExpectedProvenance)};
    }

    void writeOutputs(Segmentation result, const std::filesystem::path& name, const std::string& inputDigest,
                      BatchProcessor& batch) const {
        const auto writeClasses = [&](const std::filesystem::path& file, LabelMap labels) {
            batch.writeAsync(file, [this, file, inputDigest, labels = std::move(labels)] {
                policy_->writePng(file, encodeLabelMap(labels, segmenter_.info().classes), inputDigest);
            });
        };
        if (allStages_) result.otherStages[result.finalStage] = result.labels.classes;
        for (auto& [stage, labels] : result.otherStages)
            writeClasses(getStageDirectory(stage) / name, std::move(labels));
        writeClasses(output_ / name, std::move(result.labels.classes));
        if (objectsOutput_.empty()) return;
        const std::filesystem::path file = objectsOutput_ / name;
        batch.writeAsync(file, [this, file, inputDigest, objects = std::move(result.labels.objects)] {
            policy_->writePng(file, encodeObjectMap(objects), inputDigest);
        });
    }

    int writeDataset(std::vector<InputImage>& images, const CommandContext& context) {
        if (allStages_ || !objectsOutput_.empty())
            throw UsageError("--stages and --objects cannot be combined with --to");
        if (resume_ || detectRank().count > 1)
            throw UsageError("--to cannot be combined with --resume or multiple ranks");
        if (overwrite_)
            throw UsageError("--overwrite cannot be combined with --to, which requires a new or empty destination");
        const DatasetFormat& format = validateExportTarget(format_, output_);
        segmenter_.loadModels(context);
        DatasetIndex datasetIndex{
            .classes = segmenter_.info().classes,
            .decodeOptions = decodeFlags_.resolveAndExpandPages(images, segmenter_.info().decodeOptions, context.task)};
        datasetIndex.sourceDirectories.assign(inputs_.begin(), inputs_.end());
        const Task task = context.task.withoutProgress();
        for (const InputImage& image : images) {
            const auto predict = [&](Size /*size*/) {
                return segmenter_.segment(readImage(image.file, datasetIndex.decodeOptions), {.objects = true}, task)
                    .labels;
            };
            datasetIndex.items.push_back({image.name.generic_string(), image.file, {}, predict});
        }
        const ExportReport report = exportDataset(datasetIndex, format, output_, context.task, 1, metadata_.policy());
        return reportExport(report, format, output_, context.console);
    }

    std::vector<std::string> inputs_;
    std::filesystem::path output_;
    std::filesystem::path objectsOutput_;
    std::string format_;
    bool allStages_ = false;
    bool resume_ = false;
    bool overwrite_ = false;
    MetadataOption metadata_;
    Segmenter segmenter_;
    DecodeFlags decodeFlags_;
    std::string methodDigest_;
    std::set<Stage> stages_;  ///< Empty without --stages.
    std::optional<OutputPolicy> policy_;
};

}  // namespace

CommandEntry segmentCommand() { return {"segment", "Write a class mask for each image", makeCommand<SegmentCommand>}; }

}  // namespace dn::cli
