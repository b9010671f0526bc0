#include "core/datasets/export.h"

#include <mutex>
#include <opencv2/core/utility.hpp>
#include <thread>

#include "core/datasets/export_entries.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/domain/parallel.h"
#include "core/domain/tr.h"
#include "core/io/archive.h"
#include "core/io/image_file.h"
#include "core/io/own_output.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/platform/staged_output.h"
#include "core/platform/write_error.h"
#include "core/project/labels/ignore_label.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Images with more pixels are written one at a time, so that peak memory does not scale with the thread count.
constexpr std::int64_t largeImagePixels = 32'000'000;

/// Passes entries to a writer from several threads. Only the calling thread reports progress.
class ParallelExporter {
public:
    ParallelExporter(const ExportContext& context, DatasetWriter& writer)
        : entries_(makeExportEntries(context.dataset, context.format)),
          isWritten_(entries_.size()),
          context_(context),
          writer_(writer) {}

    /// Returns the entries that were written.
    std::vector<ExportEntry> run(unsigned threadCount, const Task& task) {
        const auto callingThread = std::this_thread::get_id();
        const Message activity =
            context_.outputDirectory.empty() ? i18n::tr("Checking labels") : i18n::tr("Writing images");
        const auto processEntry = [&](int index) {
            task.throwIfStopped();
            if (std::this_thread::get_id() == callingThread) task.reportProgress(activity, index, std::ssize(entries_));
            isWritten_[index] = writeEntry(entries_[index]) ? 1 : 0;
        };
        parallelFor(static_cast<int>(entries_.size()), processEntry, static_cast<int>(threadCount));
        std::erase_if(entries_, [&](const ExportEntry& entry) { return isWritten_[entry.index] == 0; });
        return std::move(entries_);
    }

private:
    bool writeEntry(ExportEntry& entry) {
        const DatasetItem& item = *entry.item;
        try {
            if (!item.loadLabels) {
                if (writer_.addUnlabeledImage(entry)) return true;
                context_.diagnostics.addImageNote(i18n::tr("Images without labels were left out"), item.name);
                return false;
            }
            entry.size = readImageSize(item.imageFile);
            std::unique_lock largeImageLock(largeImageMutex_, std::defer_lock);
            if (entry.size.area() > largeImagePixels) largeImageLock.lock();
            writer_.addEntry(entry);
            return true;
        } catch (const StorageError&) {
            throw;
        } catch (const Error& error) {
            const Message& cause = error.message();
            context_.dataset.diagnostics->addProblem(
                cause.refersToFile(getFileName(item.name)) ? cause : cause.withFile(item.name));
            return false;
        }
    }

    std::vector<ExportEntry> entries_;
    std::vector<std::uint8_t> isWritten_;
    const ExportContext& context_;
    DatasetWriter& writer_;
    std::mutex largeImageMutex_;
};

/// An empty `directory` makes it a preview.
ExportReport runWriter(const DatasetIndex& datasetIndex, const DatasetFormat& format, const fs::path& directory,
                       const Task& task, unsigned threadCount, MetadataPolicy metadataPolicy) {
    if (format.name != "project" && format.name != "measurements") {
        for (const ClassInfo& info : datasetIndex.classes) rejectReservedClassName(info.name);
    }
    constexpr int maxThreads = 8;
    if (threadCount == 0)
        threadCount = std::clamp(cv::getNumThreads(), 1, std::min(maxThreads, getParallelThreadCount()));
    Diagnostics diagnostics;
    LossCounter losses;
    const ExportContext context{datasetIndex, format, directory, metadataPolicy, diagnostics, losses};
    const auto writer = format.createWriter(context);
    const std::vector<ExportEntry> writtenEntries = ParallelExporter(context, *writer).run(threadCount, task);
    if (writtenEntries.empty()) {
        const std::vector<Message> problems = datasetIndex.diagnostics->problems();
        const Message cause = i18n::tr("no image could be written");
        throw Error(problems.empty() ? cause : joinMessages({cause, problems.front()}, ": "));
    }
    task.throwIfStopped();
    writer->finish(writtenEntries);
    std::vector<Message> notes = datasetIndex.diagnostics->notes();
    notes.append_range(diagnostics.notes());
    return {writtenEntries.size(), datasetIndex.diagnostics->problems(), std::move(notes), losses.listMessages()};
}

/// Returns the staged directory, archive or single file to publish as `destination`.
fs::path packageResult(const StagedOutput& output, const DatasetFormat& format, const fs::path& destination,
                       const Task& task) {
    const std::string extension = getLowercaseExtension(destination);
    if (extension == ".zip") {
        packZip(output.contentDirectory(), output.archiveFile(), task);
        return output.archiveFile();
    }
    const bool isSingleFile = !extension.empty() && extension == format.defaultExtension;
    return isSingleFile ? fs::directory_iterator(output.contentDirectory())->path() : output.contentDirectory();
}

void markIfInsideSource(const DatasetIndex& datasetIndex, const fs::path& content, const fs::path& destination) {
    const fs::path resolvedDestination = resolvePath(destination);
    for (const fs::path& directory : datasetIndex.sourceDirectories) {
        const auto isInside = [root = resolvePath(directory)](const fs::path& resolved) {
            return std::ranges::starts_with(resolved, root);
        };
        if (!isInside(resolvedDestination)) continue;
        for (const DatasetItem& item : datasetIndex.items) {
            const fs::path image = resolvePath(fs::absolute(item.imageFile).parent_path()) / item.imageFile.filename();
            if (isInside(image) && imageExists(image))
                return markExportAsCopy(content, image.lexically_relative(resolvedDestination));
        }
    }
}

}  // namespace

void prepareExportDestination(const fs::path& destination) { prepareStagedDestination("export", destination); }

ExportReport previewExport(const DatasetIndex& datasetIndex, const DatasetFormat& format, const Task& task,
                           MetadataPolicy metadataPolicy) {
    return runWriter(datasetIndex, format, {}, task, 0, metadataPolicy);
}

ExportReport exportDataset(const DatasetIndex& datasetIndex, const DatasetFormat& format, const fs::path& destination,
                           const Task& task, unsigned threadCount, MetadataPolicy metadataPolicy) {
    prepareExportDestination(destination);
    try {
        const StagedOutput output(destination);
        ExportReport report =
            runWriter(datasetIndex, format, output.contentDirectory(), task, threadCount, metadataPolicy);
        const fs::path result = packageResult(output, format, destination, task);
        if (result == output.contentDirectory()) markIfInsideSource(datasetIndex, result, destination);
        output.publish(result);
        return report;
    } catch (const StorageError& error) {
        // The original error names a staging file that no longer exists.
        throw StorageError(destination, error.code());
    } catch (const fs::filesystem_error& error) {
        throwWriteError(destination, error.code());
    }
}

}  // namespace dn
