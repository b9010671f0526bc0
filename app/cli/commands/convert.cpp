
#include <format>

#include "app/cli/command.h"
#include "app/cli/shared/conversion.h"
#include "app/cli/shared/decode_flags.h"

namespace dn::cli {
namespace {

class ConvertCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("SOURCE", "A folder, a zip archive or an annotation file", &source_, Requirement::required);
        arguments.add("DESTINATION", "A new or empty folder, or a new .zip", &destination_, Requirement::required);
        arguments.add("--to", "The format to write: " + joinFormatNames(), &format_, Requirement::required);
        arguments.add("--split", "Convert only this split, such as val", &split_);
        arguments.add("--images", "The folder of the images, where the source holds only labels",
                      &options_.imageDirectory);
        arguments.add("--predictions", "From a project, also take the predictions of images that nobody has labelled",
                      &options_.includePredictions);
        arguments.add("--dry-run", "Print what the format cannot hold, and write nothing", &isDryRun_);
        metadata_.declare(arguments);
        decodeFlags_.declareArguments(arguments);
        arguments.setFooter(
            "The source's format is recognised. What the new format cannot hold is printed before anything is "
            "written.\n"
            "A broken object or a missing image is named, the rest is converted, and the exit status is 1.\n\n"
            "Examples: deconvnet convert instances_val.json val/ --to masks\n"
            "          deconvnet convert photos/ task.zip --to cvat --predictions\n"
            "          deconvnet convert nuclei/ nuclei.csv --to measurements");
    }

    int run(const CommandContext& context) override {
        const DatasetFormat& format = validateExportTarget(format_, destination_);
        options_.decodeOptions = decodeFlags_.parseOptions();
        DatasetIndex datasetIndex = openDatasetIndex(source_, options_, context.task);
        if (!split_.empty()) filterBySplit(datasetIndex, split_);
        context.task.reportNotice(std::format("{}: {}; images: {}; classes: {}", source_.string(),
                                              datasetIndex.formatTitle.englishText(), datasetIndex.items.size(),
                                              datasetIndex.classes.size()));
        const ExportReport preview = previewExport(datasetIndex, format, context.task, metadata_.policy());
        if (isDryRun_) return reportDryRun(preview, format, destination_, context.console);
        printLossesAndNotes(preview, format, context.console);
        ExportReport report = exportDataset(datasetIndex, format, destination_, context.task, 0, metadata_.policy());
        const auto isPrinted = [&preview](const Message& message) {
            return std::ranges::contains(preview.losses, message.text(), &Message::text) ||
                   std::ranges::contains(preview.notes, message.text(), &Message::text);
        };
        std::erase_if(report.losses, isPrinted);
        std::erase_if(report.notes, isPrinted);
        return reportExport(report, format, destination_, context.console);
    }

private:
    std::filesystem::path source_;
    std::filesystem::path destination_;
    std::string format_;
    std::string split_;
    bool isDryRun_ = false;
    DatasetOpenOptions options_;
    MetadataOption metadata_;
    DecodeFlags decodeFlags_;
};

}  // namespace

CommandEntry convertCommand() { return {"convert", "Write a data set in another format", makeCommand<ConvertCommand>}; }

}  // namespace dn::cli
