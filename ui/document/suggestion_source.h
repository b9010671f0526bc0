#pragma once

#include "core/project/storage/project.h"

namespace dn::ui {

/// What computes the prediction that is offered for an image.
enum class SuggestionSource : std::uint8_t { model, similarObjects, scribbles };

/// The value of PredictionScores::model for a source other than the model. No model has it, since a model's name is a
/// file name.
inline std::string getSourceName(SuggestionSource source) {
    return source == SuggestionSource::similarObjects ? "/similar" : "/scribbles";
}

inline SuggestionSource getSuggestionSource(const StoredPrediction& prediction) {
    for (const SuggestionSource source : {SuggestionSource::similarObjects, SuggestionSource::scribbles}) {
        if (prediction.scores.model == getSourceName(source)) return source;
    }
    return SuggestionSource::model;
}

}  // namespace dn::ui
