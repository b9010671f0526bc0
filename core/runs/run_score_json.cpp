#include "core/runs/run_score_json.h"

#include <nlohmann/json.hpp>

namespace dn {

nlohmann::json serializeRunScore(const RunScore& score) {
    nlohmann::json classes = nlohmann::json::array();
    for (const ClassScore& classScore : score.classes) {
        nlohmann::json fields{{"images", classScore.imageCount}, {"overpredicted", classScore.isOverpredicted}};
        if (classScore.iou) fields["iou"] = *classScore.iou;
        if (classScore.objectF1) fields["object_f1"] = *classScore.objectF1;
        if (classScore.confusedClass) fields["confused_with"] = *classScore.confusedClass;
        classes.push_back(std::move(fields));
    }
    return {{"classes", classes}, {"from_regions", score.isFromRegions}, {"before_refit", score.precedesRefit}};
}

RunScore parseRunScore(const nlohmann::json& fields) {
    RunScore score{.isFromRegions = fields.at("from_regions"), .precedesRefit = fields.at("before_refit")};
    for (const nlohmann::json& entry : fields.at("classes")) {
        ClassScore classScore{.imageCount = entry.at("images"), .isOverpredicted = entry.at("overpredicted")};
        if (entry.contains("iou")) classScore.iou = entry.at("iou").get<double>();
        if (entry.contains("object_f1")) classScore.objectF1 = entry.at("object_f1").get<double>();
        if (entry.contains("confused_with")) classScore.confusedClass = entry.at("confused_with").get<int>();
        score.classes.push_back(classScore);
    }
    return score;
}

}  // namespace dn
