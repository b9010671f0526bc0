#include "core/training/distributed/process_group.h"

#include <torch/utils.h>

#include "core/domain/translation.h"

namespace dn {

TrainingStage computeStageShard(TrainingStage stage, int rankCount) {
    const auto computeShardSize = [rankCount](int exampleCount) { return (exampleCount + rankCount - 1) / rankCount; };
    for (int* exampleCount : {&stage.objects, &stage.proposals, &stage.regions})
        *exampleCount = std::max(computeShardSize(*exampleCount), std::min(*exampleCount, 2));
    stage.layouts = computeShardSize(stage.layouts);
    return stage;
}

ProcessGroup::~ProcessGroup() {
    try {
        if (isRootRank() && workersAwaitCommand_) broadcastCommand();
    } catch (const Cancelled&) {
        return;
    }
    if (!hasEnded_) communicator_.disconnect();
}

StepCommand ProcessGroup::broadcastCommand(StepCommand command) {
    communicator_.broadcast(std::as_writable_bytes(std::span(&command, 1)));
    workersAwaitCommand_ = false;
    hasEnded_ = command.kind == StepCommand::Kind::end;
    return command;
}

void ProcessGroup::broadcastState(const Network& network, const Optimizer& optimizer) {
    if (communicator_.rank().count == 1) return;
    const torch::NoGradGuard noGradients;
    for (const NamedTensors& stateDict : {getStateDict(network), getStateDict(optimizer)}) {
        for (const auto& [name, tensor] : stateDict) {
            const Tensor hostTensor = tensor.detach().cpu().contiguous();
            communicator_.broadcast({static_cast<std::byte*>(hostTensor.data_ptr()), hostTensor.nbytes()});
            tensor.copy_(hostTensor);
        }
    }
    parameters_ = network.parameters();
    gpuAllReduce_ = createNcclAllReduce(communicator_, network.runtime().device);
    if (isRootRank() && network.runtime().device.is_cuda() && !gpuAllReduce_)
        task_.reportNotice(
            i18n::tr("NCCL could not join the ranks' GPUs, so gradients go through the host, which is slower"));
    workersAwaitCommand_ = true;
}

Tensor ProcessGroup::computeStep(GradientComputer& gradientComputer, const TrainingStage& stage,
                                 const StepCommand& command) {
    const RankInfo& rank = communicator_.rank();
    const Tensor loss = gradientComputer.computeGradients(computeStageShard(stage, rank.count),
                                                          RandomStream(seed_, command.step, rank.index),
                                                          RandomStream(seed_, command.step + 1, rank.index));
    return rank.count == 1 ? loss : averageGradientsAndLoss(loss);
}

Tensor ProcessGroup::averageGradientsAndLoss(const Tensor& loss) {
    const torch::NoGradGuard noGradients;
    // A parameter that has no gradient on any rank must stay without one, or momentum and weight decay would change it.
    std::vector<float> gradientCounts;
    gradientCounts.reserve(parameters_.size());
    for (const Tensor& parameter : parameters_) gradientCounts.push_back(parameter.grad().defined() ? 1 : 0);
    communicator_.allReduceSum(gradientCounts);

    std::vector<Tensor> tensors;
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        if (gradientCounts[index] == 0) continue;
        Tensor& gradient = parameters_[index].mutable_grad();
        if (!gradient.defined()) gradient = torch::zeros_like(parameters_[index]);
        tensors.push_back(gradient);
    }
    tensors.push_back(loss);
    Tensor flattened = at::flatten_dense_tensors(tensors).to(torch::kFloat);
    if (gpuAllReduce_) {
        gpuAllReduce_(flattened);
    } else {
        const Tensor hostTensor = flattened.cpu();
        communicator_.allReduceSum({hostTensor.data_ptr<float>(), static_cast<std::size_t>(hostTensor.numel())});
        flattened.copy_(hostTensor);
    }
    flattened /= communicator_.rank().count;
    std::int64_t offset = 0;
    for (const Tensor& tensor : tensors) {
        tensor.copy_(flattened.narrow(0, offset, tensor.numel()).view(tensor.sizes()));
        offset += tensor.numel();
    }
    workersAwaitCommand_ = true;
    return loss;
}

}  // namespace dn
