#include "core/review/predict_project.h"

#include <bit>

#include "core/domain/tr.h"
#include "core/inference/tiled_inference.h"
#include "core/inference/uncertainty.h"
#include "core/io/image_file.h"
#include "core/io/page_mode_check.h"
#include "core/project/labels/final_labels.h"
#include "core/review/label_errors.h"

namespace dn {
namespace {

/// Returns an empty annotation unless the image is at least partly approved.
Annotation readApprovedAnnotation(const Project& project, const std::string& name) {
    const ImageRecord record = project.readRecord(name);
    return record.status == ImageStatus::approved || record.hasApprovedBoxes ? project.readAnnotation(name)
                                                                             : Annotation{};
}

struct ImagePrediction {
    StoredPrediction stored;                    ///< Without a disagreement.
    std::optional<LabelComparison> comparison;  ///< Set for an approved image.
    FileSet::Digest labelDigest;                ///< Of the labels that were compared.
};

ImagePrediction predictProjectImage(const Model& model, const PredictionJob& job, const std::string& name,
                                    const Task& task) {
    const ModelInfo& info = model.info();
    const std::filesystem::path file = job.project.imageFile(name);
    requireCompatiblePageMode(file, job.settings.decodeOptions.pageMode, info.decodeOptions.pageMode);
    const auto image = std::make_shared<const Image>(
        readImage(file, job.settings.decodeOptions.withModelIntensity(info.decodeOptions)));
    const FileSet::Digest labelDigest = job.project.labelFiles(name).computeDigest();
    const Annotation annotation = readApprovedAnnotation(job.project, name);
    const InferenceConfig config{model, nullptr, job.options};
    std::optional<LabelErrorSearch> labelErrorSearch;
    if (annotation.status == ImageStatus::approved) {
        LabelMap approvedLabels = finalizeLabels(annotation, job.settings).classes;
        if (approvedLabels.size() != image->size())
            throw Error(file,
                        i18n::tr("the labels are {} x {} pixels, but the image is {} x {}", approvedLabels.width(),
                                 approvedLabels.height(), image->width(), image->height()));
        labelErrorSearch.emplace(config, job.settings, *image, std::move(approvedLabels));
    }

    Uncertainty uncertainty{-1};
    const auto scoreTile = [&](Pipeline& tilePipeline, const Task& tileTask) {
        // Use the probabilities before the CRF, whose output is overconfident.
        const auto probabilities = tilePipeline.computeProbabilities({tilePipeline.finalStage().branch}, tileTask);
        const Uncertainty tileUncertainty =
            findMostUncertainRegion(*probabilities, tilePipeline.source().window, annotation.approvedBoxes);
        if (tileUncertainty.value > uncertainty.value) uncertainty = tileUncertainty;
        if (labelErrorSearch) labelErrorSearch->searchTile(tilePipeline, tileTask);
    };
    Labels labels = segmentTiles(config, image, {.objects = true, .onTile = scoreTile}, task).labels;
    return {{{info.name, uncertainty.value, 0, uncertainty.region}, info.classes, std::move(labels)},
            labelErrorSearch ? std::optional(labelErrorSearch->comparison()) : std::nullopt,
            labelDigest};
}

/// Adds the disagreements to the stored predictions. Whether one is evidence of a label error depends on the other
/// approved images, so they are stored each time the number of images has doubled, and at the end.
class LabelErrorWriter {
public:
    explicit LabelErrorWriter(const PredictionJob& job) : job_(job) {}

    void addImage(const std::string& name, FileSet::Digest labelDigest, LabelComparison comparison, const Task& task) {
        constexpr std::size_t minImageCount = 16;
        images_.push_back({name, labelDigest});
        comparisons_.push_back(std::move(comparison));
        if (images_.size() >= minImageCount && std::has_single_bit(images_.size())) storeDisagreements(task);
    }

    void storeDisagreements(const Task& task) {
        const std::vector<Disagreement> errors = selectLabelErrors(comparisons_);
        for (std::size_t index = 0; index < errors.size(); ++index) {
            task.throwIfStopped();
            ApprovedImage& image = images_[index];
            if (std::exchange(image.storedValue, errors[index].value) != errors[index].value)
                storeDisagreement(image, errors[index]);
        }
    }

private:
    struct ApprovedImage {
        std::string name;
        FileSet::Digest labelDigest;
        double storedValue = 0;
    };

    void storeDisagreement(const ApprovedImage& image, const Disagreement& disagreement) const {
        // The user may have edited the labels since they were compared.
        if (job_.project.labelFiles(image.name).computeDigest() != image.labelDigest) return;
        auto prediction = job_.project.readPrediction(image.name);
        if (!prediction) return;
        prediction->scores.disagreement = disagreement.value;
        if (!disagreement.region.empty()) prediction->scores.region = disagreement.region;
        job_.project.writePrediction(image.name, *prediction);
        if (job_.onStored) job_.onStored(image.name, prediction->scores);
    }

    const PredictionJob& job_;
    std::vector<ApprovedImage> images_;
    std::vector<LabelComparison> comparisons_;  ///< One for each element of `images_`.
};

std::vector<std::string> sortImagesByPriority(const PredictionJob& job, const std::string& modelName,
                                              const Task& task) {
    auto records = job.project.readRecords(task);
    std::vector<std::string> names = job.imageNames;
    std::ranges::stable_sort(names, {}, [&](const std::string& name) {
        const ImageRecord& record = records[name];
        return std::pair(record.prediction && record.prediction->model == modelName,
                         record.status == ImageStatus::approved);
    });
    return names;
}

}  // namespace

int predictProject(const Model& model, const PredictionJob& job, const Task& task) {
    const std::vector<std::string> names = sortImagesByPriority(job, model.info().name, task.withoutProgress());
    int skippedCount = 0;
    LabelErrorWriter labelErrorWriter(job);
    for (std::int64_t index = 0; index < std::ssize(names); ++index) {
        task.reportProgress(i18n::tr("Predicting"), index, std::ssize(names));
        ImagePrediction prediction;
        try {
            prediction = predictProjectImage(model, job, names[index], task.withoutProgress());
        } catch (const Error& error) {
            ++skippedCount;
            task.reportNotice(error.message());
            continue;
        }
        // A write error such as a full disk would recur for every later image, so it aborts the job.
        job.project.writePrediction(names[index], prediction.stored);
        if (job.onStored) job.onStored(names[index], prediction.stored.scores);
        if (prediction.comparison)
            labelErrorWriter.addImage(names[index], prediction.labelDigest, std::move(*prediction.comparison), task);
    }
    labelErrorWriter.storeDisagreements(task);
    return skippedCount;
}

}  // namespace dn
