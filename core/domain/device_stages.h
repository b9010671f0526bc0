#pragma once

#include <memory>
#include <optional>

#include "core/domain/aggregation.h"
#include "core/domain/crf_options.h"
#include "core/domain/score_map.h"
#include "core/domain/task.h"

namespace dn {

/// All inputs needed to compute one stage's probability map.
struct StagePlan {
    struct BoxInputs {
        std::vector<Box> boxes;
        Aggregation aggregation = Aggregation::max;
        bool operator==(const BoxInputs&) const = default;
    };

    Size size;
    int channels = 0;
    std::optional<BoxInputs> perBox;
    ScoreMap imageScores;  ///< Empty if the whole-image branch is unused.
    float boxWeight = 0;   ///< Used only when both branches are present.
    Image crfImage;        ///< Has dimensions `size`; empty if the CRF is disabled.
    CrfOptions crfOptions;
};

struct StageResult {
    ScoreMap probabilities;
    std::vector<std::shared_ptr<const FloatMap>> objectLogits;  ///< Per box; null if the model has no object output.
};

/// Computes a whole pipeline stage of one window on the GPU, so that only the result is copied to the host.
class DeviceStages {
public:
    virtual ~DeviceStages() = default;

    virtual bool canComputeStages() const = 0;

    /// Equals Pipeline's host result up to rounding. May be called from any thread.
    virtual StageResult computeStage(const StagePlan& plan, const Task& task) const = 0;
};

}  // namespace dn
