#include "core/nn/architectures.h"

#include <ranges>

#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/nn/backbones/dinov2.h"
#include "core/nn/load_model.h"

// The architecture registry: one line per architecture, naming the function that its source file defines.
#define DN_ARCHITECTURES(ADD)             \
    ADD(makeDeconvNetFastArchitecture)    \
    ADD(makeDeconvNetFineArchitecture)    \
    ADD(makeDeconvNetVgg16Architecture)   \
    ADD(makeDeconvNetCompactArchitecture) \
    ADD(makeFcn8sArchitecture)            \
    ADD(makeFcn8sCompactArchitecture)     \
    ADD(makeLinearHeadArchitecture)

namespace dn {

#define DN_DECLARE_ARCHITECTURE(entry) Architecture entry();
DN_ARCHITECTURES(DN_DECLARE_ARCHITECTURE)

namespace {

const std::vector<Architecture>& getArchitectureRegistry() {
#define DN_LIST_ARCHITECTURE(entry) entry(),
    static const std::vector<Architecture> registry{DN_ARCHITECTURES(DN_LIST_ARCHITECTURE)};
    return registry;
}

}  // namespace

std::vector<std::string> listArchitectures() {
    return getArchitectureRegistry() | std::views::transform(&Architecture::name) |
           std::ranges::to<std::vector<std::string>>();
}

const Architecture& getArchitecture(const std::string& name) {
    const auto found = std::ranges::find(getArchitectureRegistry(), name, &Architecture::name);
    if (found == getArchitectureRegistry().end()) {
        throw Error(
            i18n::tr("unknown architecture '{}'; available architectures: {}", name, join(listArchitectures(), ", ")));
    }
    return *found;
}

const Architecture& getModelArchitecture(const ModelMetadata& metadata) {
    const Architecture& architecture = getArchitecture(metadata.architecture);
    if (metadata.tunedEncoder && !architecture.supportsTunedEncoder)
        throw Error(i18n::tr("the architecture {} cannot have a tuned encoder", architecture.name));
    return architecture;
}

std::shared_ptr<Network> makeNetwork(const ModelMetadata& metadata, const Runtime& runtime, const Task& task) {
    const Architecture& architecture = getModelArchitecture(metadata);
    const auto backbone = architecture.loadBackbone ? architecture.loadBackbone(runtime, task) : nullptr;
    // The network's constructor has no Task, so its encoder is downloaded and cached here, with progress and
    // cancellation.
    const auto cachedEncoder =
        metadata.tunedEncoder ? Dinov2::getNamedInstance(metadata.tunedEncoder->name, runtime, task) : nullptr;
    auto network = architecture.factory(metadata, runtime, backbone);
    network->to(runtime.device);
    return network;
}

}  // namespace dn
