#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/message.h"

namespace dn {

inline constexpr int runStatusVersion = 1;
inline constexpr int runRequestVersion = 1;

/// The paths of a training run's files. The trainer writes them; any process may read them at any time.
struct RunDirectory {
    std::filesystem::path root;

    std::filesystem::path statusFile() const { return root / "run.json"; }
    /// The arguments of a run that the GUI queued.
    std::filesystem::path requestFile() const { return root / "request.json"; }
    std::filesystem::path metricsFile() const { return root / "metrics.jsonl"; }
    std::filesystem::path bestModelFile() const { return root / "best.safetensors"; }
    /// The weights that the score was measured on, if the run then trained on the held-out data too (the refit).
    std::filesystem::path validatedModelFile() const { return root / "validated.safetensors"; }
    std::filesystem::path checkpointFile() const { return root / "checkpoint.safetensors"; }
    /// <stage>.png: a grid of augmented examples for each stage.
    std::filesystem::path examplesDirectory() const { return root / "examples"; }
    /// <n>.jpg and <n>-truth.png for a few validation images, and <n>-<step>.png for each validation's prediction.
    std::filesystem::path previewsDirectory() const { return root / "previews"; }
    /// Cache of encoded images; removed when the run finishes.
    std::filesystem::path featuresDirectory() const { return root / "features"; }
    /// Cached Edge Boxes.
    std::filesystem::path proposalsDirectory() const { return root / "proposals"; }
    /// Masks that the network predicted from boxes.
    std::filesystem::path pseudoLabelsDirectory() const { return root / "model-labelled"; }
    /// <stage>.safetensors: the model at the end of each stage.
    std::filesystem::path stagesDirectory() const { return root / "stages"; }

    /// While this file exists, the trainer is paused and its clock is stopped.
    std::filesystem::path pauseRequestFile() const { return root / "pause"; }
    /// If this file exists, the trainer saves a checkpoint, removes the file and exits.
    std::filesystem::path stopRequestFile() const { return root / "stop"; }
    /// Held for the lifetime of the trainer.
    std::filesystem::path lockFile() const { return root / "lock"; }
};

enum class RunState : std::uint8_t { preparing, training, paused, stopped, finished, failed };

struct ClassScore {
    int imageCount = 0;                ///< Labeled images that contain the class, held out or not.
    std::optional<double> iou;         ///< nullopt if the held-out data lack the class.
    std::optional<double> objectF1;    ///< At IoU > 0.5; nullopt unless the labels have objects.
    std::optional<int> confusedClass;  ///< Index of the class that accounts for most of its errors.
    bool isOverpredicted = false;      ///< It has more false positive than false negative pixels.
    bool operator==(const ClassScore&) const = default;
};

/// A model's result on data that it had not trained on. See run_score.h.
struct RunScore {
    std::vector<ClassScore> classes;  ///< In the order of the class table.
    bool isFromRegions = false;       ///< A band of each image was held out, since no whole image could be.
    bool precedesRefit = false;       ///< It was measured on validated.safetensors.
    bool operator==(const RunScore&) const = default;
};

/// The content of run.json, which is replaced atomically during the run.
struct RunStatus {
    RunState state = RunState::preparing;
    Message message;                     ///< The current activity, or the cause of a failure.
    std::vector<std::string> arguments;  ///< The `deconvnet` arguments; see resolveStoredArguments.
    ClassTable classes;
    std::vector<std::string> validationImages;  ///< Sample names.
    double progress = 0;                        ///< In [0, 1].
    double secondsLeft = 0;
    std::int64_t bestStep = 0;
    std::optional<double> bestMeanIou;
    /// Mean IoU of the starting model on the same images, if it has these classes.
    std::optional<double> startMeanIou;
    std::optional<RunScore> score;  ///< The details of `bestMeanIou`.
};

/// One confusion matrix cell of one validation image. Classes are class table indices.
struct ConfusionCount {
    int imageIndex = 0;  ///< Index into RunStatus::validationImages.
    int trueClass = 0;
    int predictedClass = 0;
    std::int64_t pixelCount = 0;
};

/// One line of metrics.jsonl, with either training or validation metrics.
struct MetricRow {
    std::int64_t step = 0;
    std::string stage;
    double seconds = 0;  ///< Cumulative over all invocations of the run, excluding pauses.
    std::optional<double> loss;
    std::optional<double> learningRate;
    std::optional<double> examplesPerSecond;
    std::optional<double> meanIou;
    std::vector<std::optional<double>> classIou;  ///< nullopt for a class that the validation images lack.
    std::vector<ConfusionCount> confusion;
    bool isBest = false;  ///< This validation wrote best.safetensors.
};

}  // namespace dn
