#pragma once

#include <string>
#include <vector>

#include "core/domain/enum_names.h"
#include "core/runs/train_options.h"

namespace dn {

/// One stage of training. docs/reference/recipes.md explains each field.
struct TrainingStage {
    std::string name;
    int steps = 1000;

    // Number of examples of each kind per step. Kinds that the network has no output for are skipped.
    int objects = 0;
    int proposals = 0;
    int regions = 0;
    int layouts = 0;
    int clickRounds = 0;

    std::vector<std::string> frozen;  ///< Like Recipe::frozen, from this stage on.
    /// Maximum number of box-only images to pseudo-label and add at this stage.
    int boxOnlyImages = 0;
    /// From this stage on, the held-out data are trained on too, if they are a significant part of a class.
    bool isRefit = false;

    double learningRate = 0.01;
    double warmUp = 0;        ///< This and the next two fields are fractions of the stage.
    double decayStart = 1;    ///< Start of the linear decay of the learning rate to zero.
    double dropInterval = 1;  ///< The learning rate is divided by 10 at this interval,
    int patience = 0;         ///< and after this many validations without improvement; 0 disables that.

    /// Returns the learning rate at `progress` in [0, 1] of the stage, before any plateau reduction.
    double computeLearningRate(double progress) const;
};

struct ViewSpec {
    double scale = 1;
    bool mirrored = false;
};

struct Augmentation {
    double cropFraction = 1;  ///< Side of the randomly positioned crop, as a fraction of its square's side.
    /// Probability of a random vertical flip and transposition. Horizontal flips always apply.
    double rotationProbability = 0;
    double colorJitter = 0;  ///< Maximum relative change of brightness, contrast and tint.

    // These apply to each view of a streamed recipe before it is encoded.
    double scaleJitter = 0;       ///< Maximum relative change of the zoom.
    double toneJitter = 0;        ///< Maximum relative change of exposure; gamma and white balance vary less.
    double pasteProbability = 0;  ///< See pasteClass.
};

/// A second pretrained encoder whose last blocks are fine-tuned.
struct EncoderRecipe {
    std::string name;  ///< Empty for none.
    int tunedBlockCount = 4;
    double rateFactor = 0.003;  ///< The tuned blocks' learning rate, relative to the stage's.
    bool isUsedOnCpu = false;
};

enum class OptimizerKind : std::uint8_t { sgd, muon };

constexpr auto listEnumNames(OptimizerKind) {
    return std::to_array<EnumName<OptimizerKind>>({{OptimizerKind::sgd, "sgd"}, {OptimizerKind::muon, "muon"}});
}

struct Recipe {
    std::string architecture;
    std::string start = "none";
    std::vector<std::string> frozen;  ///< Name prefixes of the weights that keep their initial values.
    /// In seconds; applies if the options set neither a time limit nor steps.
    double timeLimit = 0;
    /// Whether the step counts grow with the dataset, and the first stage ends once the score has converged. readRecipe
    /// clears it if there is a time limit or the options set the steps.
    bool endsWhenLearned = false;
    /// Whether the labels determine the working scale and the small-object head.
    bool selectScaleFromLabels = false;
    EncoderRecipe encoder;

    OptimizerKind optimizer = OptimizerKind::sgd;
    double momentum = 0.9;
    double weightDecay = 0;
    bool averagesWeights = false;
    double iouLossWeight = 0;
    int microBatchSize = 0;  ///< Examples per forward pass; 0 selects the device's default.

    std::vector<ViewSpec> views{{}};
    /// If positive, replaces `views`: new views are encoded during training, and each is trained on about this often.
    double viewReuse = 0;
    Augmentation augmentation;
    double balance = 0;
    bool objectClasses = true;
    bool edgeBoxes = false;
    double randomProposalFraction = 0;
    int regionSide = 224;

    double validationFraction = 0.1;
    int validations = 10;
    double tolerance = 0;
    bool shouldTuneEnsemble = true;
    bool shouldStoreFp16 = false;

    std::vector<TrainingStage> stages;

    // Set from TrainOptions, not from the recipe file.
    std::filesystem::path edgeModel;
    std::filesystem::path proposalsDirectory;  ///< Cache directory for Edge Boxes; empty disables the cache.

    int totalSteps() const;
    bool isStreamed() const { return viewReuse > 0; }
};

/// Returns the names of the bundled recipes.
std::vector<std::string> listRecipes();

/// Reads `options.recipe` and applies the overrides for stages, steps, batch size and learning rate.
Recipe readRecipe(const TrainOptions& options);

}  // namespace dn
