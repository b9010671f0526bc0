#include "core/diagnostics/self_check.h"

#include <format>

#include "app/cli/command.h"
#include "core/io/image_file.h"
#include "core/platform/locations.h"

namespace dn::cli {
namespace {

class SelfCheckCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("--image", "The photograph to work on; by default a sample", &imageFile_);
        arguments.add("--kernels-only", "Leave out the model's pipeline, and so need no weights", &kernelsOnly_);
        arguments.add(options_.options(), "Model");
        arguments.setFooter(
            "Run it before setting DECONVNET_KERNELS=1, which turns the kernels on for every command.\n"
            "With --device cpu, the kernels' bodies run in a loop on the processor.");
    }

    int run(const CommandContext& context) override {
        const auto image = std::make_shared<const Image>(
            readImage(imageFile_.empty() ? getSamplesDirectory() / "chelsea.png" : imageFile_));
        bool passed = true;
        const auto printResult = [&](const cuda::CheckResult& result) {
            passed = passed && result.passed();
            context.console.print(std::format("{:<7}{:<44}error {:.1e}, limit {:.0e}",
                                              result.passed() ? "ok" : "FAILED", result.name, result.error,
                                              result.tolerance));
        };
        cuda::checkKernels(options_.device, *image, printResult);
        if (!kernelsOnly_) cuda::checkPipeline(options_, image, 50, printResult, context.task.withoutProgress());
        return passed ? exitSuccess : exitFailure;
    }

private:
    std::filesystem::path imageFile_;
    bool kernelsOnly_ = false;
    ModelOptions options_{.device = "cuda"};
};

}  // namespace

CommandEntry selfCheckCommand() {
    return {"self-check", "Compare our CUDA kernels on this GPU with the CPU's results", makeCommand<SelfCheckCommand>};
}

}  // namespace dn::cli
