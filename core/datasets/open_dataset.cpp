#include "core/datasets/open_dataset.h"

#include "core/datasets/dataset_index.h"
#include "core/domain/translation.h"
#include "core/io/image_file.h"
#include "core/io/intensity.h"

namespace dn {

std::vector<std::string> listSplits(const std::filesystem::path& source, TiffPageMode pages) {
    return collectSplitNames(openDatasetIndex(source, {.decodeOptions = {pages}}, {}));
}

Dataset openDataset(const std::filesystem::path& source, const std::string& split, const Task& task,
                    const DecodeOptions& decodeOptions) {
    return openCheckedDataset(source, split, task, decodeOptions).dataset;
}

CheckedDataset openCheckedDataset(const std::filesystem::path& source, const std::string& split, const Task& task,
                                  const DecodeOptions& decodeOptions) {
    const auto datasetIndex =
        std::make_shared<DatasetIndex>(openDatasetIndex(source, {.decodeOptions = decodeOptions}, task));
    if (!split.empty()) filterBySplit(*datasetIndex, split);
    Dataset dataset{datasetIndex->classes, {}, datasetIndex->decodeOptions};
    if (dataset.decodeOptions.intensity.empty()) {
        std::vector<std::filesystem::path> labeledFiles;
        for (const DatasetItem& item : datasetIndex->items) {
            if (item.loadLabels) labeledFiles.push_back(item.imageFile);
        }
        dataset.decodeOptions.intensity = measureIntensity(labeledFiles, dataset.decodeOptions.pageMode, task);
    }
    for (const DatasetItem& item : datasetIndex->items) {
        if (!item.loadLabels) {
            datasetIndex->diagnostics->addImageNote(i18n::tr("Images without labels were left out"), item.name);
            continue;
        }
        const std::shared_ptr<const DatasetItem> sharedItem(datasetIndex, &item);
        dataset.samples.push_back(
            {item.name, item.imageFile,
             [sharedItem, resolvedOptions = dataset.decodeOptions] {
                 return readImage(sharedItem->imageFile, resolvedOptions);
             },
             [sharedItem] { return sharedItem->loadLabels(readImageSize(sharedItem->imageFile)); }});
    }
    datasetIndex->diagnostics->attachListener(task.onNotice);
    return {std::move(dataset), [diagnostics = datasetIndex->diagnostics] { return !diagnostics->problems().empty(); }};
}

}  // namespace dn
