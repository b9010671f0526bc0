#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/cli/shared/evaluation_dataset.h"
#include "core/evaluation/error_analysis.h"
#include "core/inference/stage.h"

namespace dn::cli {

/// The results of `evaluate`.
struct ScoreReport {
    std::string model;
    Stage finalStage;
    std::map<Stage, ErrorAnalysis> stages;  ///< The final stage and any other requested stages.

    std::string toText(const EvaluationDataset& images) const;
    std::string toJson(const EvaluationDataset& images) const;
};

/// Returns the mean IoU, the pixel accuracy and the per-class IoU.
nlohmann::json scoresToJson(const ConfusionMatrix& matrix, const ClassTable& classes);

}  // namespace dn::cli
