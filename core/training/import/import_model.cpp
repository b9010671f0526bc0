#include "core/training/import/import_model.h"

#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/training/import/caffe_import.h"

namespace dn {

void importModel(const ImportOptions& options, const Task& task) {
    OutputPolicy policy("models import", options.overwrite);
    policy.addInput(options.source);
    if (std::filesystem::is_directory(options.imageDirectory)) {
        for (const std::filesystem::path& name : listImages(options.imageDirectory))
            policy.addInput(options.imageDirectory / name);
    }
    policy.checkFile(options.destination);
    if (getLowercaseExtension(options.source) == ".safetensors") {
        readModelInfo(options.source.string());
        writeAtomically(options.destination, readBytes(options.source));
        return;
    }
    const auto network = importCaffeNetwork(options.source, options.imageDirectory, task);
    policy.checkFile(options.destination);  // Again, since measuring batch norm takes minutes.
    writeWeights(options.destination, getStateDict(*network), serializeModelMetadata(network->metadata()));
}

}  // namespace dn
