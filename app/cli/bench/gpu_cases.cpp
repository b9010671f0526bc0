#include "app/cli/bench/gpu_cases.h"

#include <format>
#include <sstream>

#include "core/diagnostics/network_workload.h"
#include "core/platform/files.h"

namespace dn::cli {
namespace {

/// cuDNN selects its algorithms in the first run, and a CUDA graph is captured in the third.
BenchWorkload warmUpWorkload(const NetworkWorkload& workload) {
    for (int run = 0; run < 2 && workload.device != "cpu"; ++run) workload.run();
    return {workload.run, workload.device, workload.precision};
}

}  // namespace

BenchWorkload benchForwardPass(BenchContext& benchContext) {
    return warmUpWorkload(
        makeForwardPassWorkload("deconvnet-vgg16", benchContext.options(), benchContext.getBatchSize(50)));
}

BenchWorkload benchTrainingStep(BenchContext& benchContext) {
    return warmUpWorkload(
        makeTrainingStepWorkload("deconvnet-vgg16", benchContext.options(), benchContext.getBatchSize(64)));
}

BenchWorkload benchSegmentDirectory(BenchContext& benchContext) {
    const std::string jpegBytes = readBytes(benchContext.imageFile());
    const auto directory = benchContext.directory() / "folder";
    for (int index = 0; index < benchContext.getBatchSize(100); ++index)
        writeAtomically(directory / std::format("images/{}.jpg", index), jpegBytes);
    const auto segmentDirectory = [&benchContext, directory] {
        std::ostringstream output;
        Console console(output, output, 0);
        const CommandContext context{console, benchContext.task(),
                                     [&benchContext](auto&&...) { return benchContext.model(); }, [](int) {}};
        const std::vector<std::string> arguments{"segment", (directory / "images").string(), "-o",
                                                 (directory / "masks").string()};
        if (runCommandLine(arguments, context) != exitSuccess) throw Error(output.str());
    };
    return {segmentDirectory, benchContext.model()->info().device, benchContext.model()->info().precision};
}

}  // namespace dn::cli
