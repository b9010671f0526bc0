#pragma once

#include "core/nn/similarity/object_scorer.h"

namespace dn {

/// Predicts foreground and depth for each cell, divides the foreground into objects, and scores them.
class CellObjectFinder : public ObjectFinder {
public:
    /// What a later fit may continue from.
    struct State {
        FeatureScale scale;
        std::map<ClassId, int> labelCounts;
        TokenProjection projection;
        Perceptron perceptron;
        bool refinesOutlines = false;
    };

    struct TilePrediction {
        ObjectMaps maps;
        std::vector<SimilarObject> objects;  ///< In cells.
    };

    CellObjectFinder(State state, InstanceDecoder decoder, ObjectScorer scorer)
        : state_(std::move(state)), decoder_(decoder), scorer_(std::move(scorer)) {}

    const State& state() const { return state_; }

    std::vector<SimilarObject> findObjects(const ExampleImage& image, const Task& task) const override;

    /// No object overlaps the tile's labels.
    TilePrediction predictTile(const LabeledTile& tile, const Task& task) const;

private:
    State state_;
    InstanceDecoder decoder_;
    ObjectScorer scorer_;
};

/// Implements SimilarityModel::fitObjectFinder.
std::shared_ptr<const ObjectFinder> fitCellObjectFinder(std::span<const ExampleImage> images,
                                                        const ObjectFinder* previous, const Task& task);

}  // namespace dn
