#include "app/cli/shared/conversion.h"

#include <format>

namespace dn::cli {
namespace {

int printReport(std::string_view verb, const ExportReport& report, const DatasetFormat& format,
                const std::filesystem::path& destination, Console& console) {
    printLossesAndNotes(report, format, console);
    for (const Message& problem : report.problems) console.printMessage(problem);
    const auto formatCount = [](std::size_t count, const char* noun) {
        return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    console.print(std::format(
        "{} {} to {} ({}){}", verb, formatCount(report.imageCount, "image"), destination.string(), format.title,
        report.problems.empty() ? "" : ", with " + formatCount(report.problems.size(), "problem")));
    return report.problems.empty() ? exitSuccess : exitFailure;
}

}  // namespace

std::string joinFormatNames() {
    std::string names;
    for (const DatasetFormat& format : getDatasetFormats()) names.append(names.empty() ? "" : ", ").append(format.name);
    return names;
}

void MetadataOption::declare(Arguments& arguments) {
    arguments.add("--keep-metadata", "Keep the images' EXIF, XMP and other metadata, such as GPS position and author",
                  &keepMetadata_);
}

const DatasetFormat& validateExportTarget(const std::string& name, const std::filesystem::path& destination) {
    const DatasetFormat* format = findDatasetFormat(name);
    if (format == nullptr) throw UsageError(std::format("--to must be one of {}, not \"{}\"", joinFormatNames(), name));
    if (destination.empty()) throw UsageError("the destination path is empty");
    prepareExportDestination(destination);
    return *format;
}

void printLossesAndNotes(const ExportReport& report, const DatasetFormat& format, Console& console) {
    for (const Message& loss : report.losses)
        console.printMessage(std::format("Lost in {}: {}", format.name, loss.englishText()));
    for (const Message& note : report.notes) console.printMessage(note);
}

int reportExport(const ExportReport& report, const DatasetFormat& format, const std::filesystem::path& destination,
                 Console& console) {
    return printReport("Wrote", report, format, destination, console);
}

int reportDryRun(const ExportReport& report, const DatasetFormat& format, const std::filesystem::path& destination,
                 Console& console) {
    return printReport("Would write", report, format, destination, console);
}

}  // namespace dn::cli
