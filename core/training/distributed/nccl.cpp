#include "core/training/distributed/nccl.h"

#include <c10/core/DeviceGuard.h>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/system.h"

namespace dn {
namespace {

// NCCL 2's ABI, checked against nccl.h 2.32. Its functions return 0 on success. The header is not included because a
// build without a GPU must still support NCCL (./run bundle), and nccl.h requires a 305 MB wheel and CUDA's headers.
using NcclId = std::array<std::byte, 128>;
constexpr int ncclFloat = 7;
constexpr int ncclSum = 0;

template <class Function>
Function* loadNcclFunction(const char* name) {
    return reinterpret_cast<Function*>(platform::findNcclSymbol(name));
}

bool isTrueOnAllRanks(Communicator& communicator, bool condition) {
    float failureCount = condition ? 0 : 1;
    communicator.allReduceSum({&failureCount, 1});
    return failureCount == 0;
}

}  // namespace

AllReduceFunction createNcclAllReduce(Communicator& communicator, const torch::Device& device) {
    if (!isTrueOnAllRanks(communicator, device.is_cuda() && platform::findNcclSymbol("ncclAllReduce") != nullptr))
        return {};
    const c10::DeviceGuard deviceGuard(device);
    NcclId id{};
    const bool hasId = communicator.rank().index != 0 || loadNcclFunction<int(NcclId*)>("ncclGetUniqueId")(&id) == 0;
    if (!isTrueOnAllRanks(communicator, hasId)) return {};
    communicator.broadcast(id);
    void* ncclCommunicator = nullptr;
    const auto initRank = loadNcclFunction<int(void**, int, NcclId, int)>("ncclCommInitRank");
    if (!isTrueOnAllRanks(communicator,
                          initRank(&ncclCommunicator, communicator.rank().count, id, communicator.rank().index) == 0))
        return {};

    const auto allReduce =
        loadNcclFunction<int(const void*, void*, std::size_t, int, int, void*, void*)>("ncclAllReduce");
    const auto getErrorString = loadNcclFunction<const char*(int)>("ncclGetErrorString");
    return [=](const Tensor& values) {
        const c10::DeviceGuard tensorDeviceGuard(values.device());
        // The null stream is LibTorch's default stream, so this is ordered with the backward pass and the optimizer
        // update.
        if (const int status = allReduce(values.data_ptr(), values.data_ptr(), values.numel(), ncclFloat, ncclSum,
                                         ncclCommunicator, nullptr))
            throw Error(i18n::tr("NCCL could not add up the gradients: {}", getErrorString(status)));
    };
}

}  // namespace dn
