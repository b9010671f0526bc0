#include "core/diagnostics/network_workload.h"

#include "core/nn/architectures.h"
#include "core/training/optim/losses.h"
#include "core/training/optim/optimizer.h"

namespace dn {
namespace {

struct WorkloadSetup {
    WorkloadSetup(const std::string& architecture, const ModelOptions& options, int cropCount)
        : runtime(selectRuntime(options.device, options.precision)),
          network(makeNetwork({architecture, getVocClasses()}, runtime, {})) {
        const int cropSide = network->capabilities().cropSide;
        const auto byteOptions = torch::dtype(torch::kByte).device(runtime.device);
        pixels = torch::randint(256, {cropCount, cropSide, cropSide, 3}, byteOptions);
        labels = torch::randint(std::ssize(getVocClasses()), {cropCount, cropSide, cropSide}, byteOptions);
    }

    Tensor computeScores() const { return network->createBoxDecoder({}, pixels)({}, nullptr).scores; }

    /// Wraps `function` with a read of one device value, which synchronizes with all queued device work.
    NetworkWorkload makeWorkload(std::function<void()> function) const {
        return {[function = std::move(function), syncElement = labels.view(-1)[0]] {
                    function();
                    syncElement.item();
                },
                runtime.device.str(), runtime.precision()};
    }

    Runtime runtime;
    std::shared_ptr<Network> network;
    Tensor pixels;
    Tensor labels;
};

}  // namespace

NetworkWorkload makeForwardPassWorkload(const std::string& architecture, const ModelOptions& options, int cropCount) {
    const WorkloadSetup setup(architecture, options, cropCount);
    setup.network->freeze();
    return setup.makeWorkload([setup] {
        const InferenceScope scope(setup.runtime);
        setup.computeScores();
    });
}

NetworkWorkload makeTrainingStepWorkload(const std::string& architecture, const ModelOptions& options, int cropCount) {
    const WorkloadSetup setup(architecture, options, cropCount);
    setup.network->train();
    return setup.makeWorkload(
        [setup, optimizer = std::make_shared<Optimizer>(*setup.network, Recipe{.weightDecay = 5e-4})] {
            setup.network->zero_grad();
            const auto computeLoss = [&setup] {
                const PrecisionScope precision(setup.runtime);
                return computeClassLoss(setup.computeScores(), setup.labels, 0);
            };
            computeLoss().backward();
            optimizer->updateParameters(0.01, 1);
        });
}

}  // namespace dn
