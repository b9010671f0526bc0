#pragma once

#include <mutex>

#include "core/domain/device_stages.h"
#include "core/nn/box_output.h"
#include "core/nn/ops/cuda/kernel_selection.h"

namespace dn::cuda {

/// Computes one window's pipeline stages, from box scores to CRF marginals, entirely on the device.
class StageExecutor : public DeviceStages {
public:
    /// `decodeBoxes` may be empty if no plan has a per-box branch.
    StageExecutor(const Runtime& runtime, const Box& window, BoxBatchDecoder decodeBoxes)
        : runtime_(runtime), window_(window), decodeBoxes_(std::move(decodeBoxes)) {}

    bool canComputeStages() const override { return areKernelsEnabled(runtime_.device); }
    StageResult computeStage(const StagePlan& plan, const Task& task) const override;

private:
    struct BoxBranchResult {
        StagePlan::BoxInputs request;
        Tensor probabilities;
        std::vector<std::shared_ptr<const FloatMap>> objectLogits;
    };

    BoxBranchResult runBoxBranch(const StagePlan& plan, const Task& task) const;
    Tensor runImageBranch(const StagePlan& plan) const;
    Tensor makeFilledMap(const StagePlan& plan, float value) const;

    Runtime runtime_;
    Box window_;
    BoxBatchDecoder decodeBoxes_;
    mutable std::mutex mutex_;
    mutable BoxBranchResult cachedBoxResult_;  ///< Expensive to compute, and usually reused by the next stage.
};

}  // namespace dn::cuda
