// Active learning benchmark: compares labeling in review queue order with labeling in random order.
//
//     bench_queue_order DATA FIRST [SEEDS]
//
// DATA holds train/ and val/ as `masks` data sets. Starting from FIRST random images of train/, each of two rounds adds
// FIRST more, either the most uncertain or random ones. To limit run time, each run trains the quick recipe's
// whole-image branch for 40 steps, and every image is encoded once.

#include <numeric>
#include <print>
#include <random>

#include "core/datasets/open_dataset.h"
#include "core/evaluation/confusion_matrix.h"
#include "core/inference/pipeline.h"
#include "core/inference/uncertainty.h"
#include "core/nn/adapters/network_model.h"
#include "core/nn/architectures.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/temporary_directory.h"
#include "core/runs/run_files.h"
#include "core/training/train.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr const char* shortRecipe =
    R"({"architecture": "deconvnet-fast", "start": "deconvnet-fast", "frozen": ["object."],
    "optimiser": "muon", "weightDecay": 0.05, "overlapLoss": 1, "augmentation": {"colour": 0.15}, "balance": 0.5,
    "validationShare": 0, "validations": 1, "tunesEnsemble": false,
    "stages": [{"name": "adapt", "steps": 40, "regions": 6, "rate": 0.008, "warmUp": 0.03, "decayFrom": 0.3}]})";

struct EncodedSample {
    fs::path file;
    std::shared_ptr<const Image> image;
    LabelMap groundTruth;
    View view;
};

class Experiment {
public:
    explicit Experiment(const fs::path& dataDirectory) : trainDirectory_(dataDirectory / "train") {
        const auto encoder =
            makeNetwork({"deconvnet-fast", getVocClasses()}, selectRuntime("cpu", Precision::fp32), {});
        for (auto [samples, split] : {std::pair{&pool_, "train"}, std::pair{&validationSamples_, "val"}}) {
            for (const Sample& sample : openDataset(dataDirectory / split, "", {}).samples) {
                const auto image = std::make_shared<const Image>(sample.readImage());
                samples->push_back({sample.imageFile, image, sample.readLabels().classes,
                                    encoder->createView(*image, image->bounds(),
                                                        encoder->computeViewSize(image->bounds()), false, {})});
            }
        }
        writeAtomically(*tempDirectory_ / "recipe.json", shortRecipe);
        fs::create_directory(*tempDirectory_ / "features");
    }

    int poolSize() const { return static_cast<int>(pool_.size()); }

    /// Trains on the first `count` samples of `order` and returns the validation mean IoU.
    double trainAndEvaluate(const std::vector<int>& order, int count, int seed) {
        const fs::path directory = *tempDirectory_ / std::to_string(runCount_++);
        for (const char* subdirectory : {"data/images", "data/masks", "run"})
            fs::create_directories(directory / subdirectory);
        fs::copy(trainDirectory_ / "classes.txt", directory / "data");
        for (const int index : std::span(order).first(count)) {
            fs::copy(pool_[index].file, directory / "data/images");
            fs::copy(trainDirectory_ / "masks" / pool_[index].file.filename().replace_extension(".png"),
                     directory / "data/masks");
        }
        // All runs share one feature cache. train() accepts a non-empty directory only if it has a run.json.
        writeRunStatus({directory / "run"}, {});
        fs::create_directory_symlink(*tempDirectory_ / "features", directory / "run/features");
        train({.dataset = directory / "data",
               .runDirectory = directory / "run",
               .recipe = *tempDirectory_ / "recipe.json",
               .seed = seed},
              {});
        model_ = std::dynamic_pointer_cast<const NetworkModel>(loadModel({directory / "run/best.safetensors"}, {}));

        ConfusionMatrix confusion;
        for (const EncodedSample& sample : validationSamples_)
            confusion.add(sample.groundTruth, makePipeline(sample).computeLabels({Branch::image}, {}));
        return confusion.meanIou();
    }

    /// Sorts the entries of `order` after the first `count` by the latest model's uncertainty, highest first.
    void sortByUncertainty(std::vector<int>& order, int count) const {
        std::vector<float> uncertainties;
        uncertainties.reserve(pool_.size());
        for (const EncodedSample& sample : pool_) {
            uncertainties.push_back(
                findMostUncertainRegion(*makePipeline(sample).computeProbabilities({Branch::image}, {}),
                                        sample.image->bounds())
                    .value);
        }
        std::ranges::sort(std::span(order).subspan(count), std::greater(),
                          [&](int index) { return uncertainties[index]; });
    }

private:
    Pipeline makePipeline(const EncodedSample& source) const {
        return {{model_->encode(source.image, source.view), model_->info(), source.image, source.image->bounds()},
                {.branch = Branch::image}};
    }

    std::shared_ptr<const fs::path> tempDirectory_ = makeTemporaryDirectory();
    fs::path trainDirectory_;
    std::vector<EncodedSample> pool_;
    std::vector<EncodedSample> validationSamples_;
    std::shared_ptr<const NetworkModel> model_;
    int runCount_ = 0;
};

void compareOrders(const fs::path& dataDirectory, int initialCount, int seedCount) {
    Experiment experiment(dataDirectory);
    if (initialCount < 1 || 3 * initialCount > experiment.poolSize())
        throw Error("FIRST must be from 1 to a third of the images");
    for (int seed = 1; seed <= seedCount; ++seed) {
        std::vector<int> randomOrder(experiment.poolSize());
        std::iota(randomOrder.begin(), randomOrder.end(), 0);
        std::ranges::shuffle(randomOrder, std::mt19937(seed));
        std::vector<int> uncertaintyOrder = randomOrder;
        std::print("seed {}: {} images {:.4f}", seed, initialCount,
                   experiment.trainAndEvaluate(uncertaintyOrder, initialCount, seed));
        for (const int count : {2 * initialCount, 3 * initialCount}) {
            experiment.sortByUncertainty(uncertaintyOrder, count - initialCount);
            const double randomMeanIou = experiment.trainAndEvaluate(randomOrder, count, seed);
            std::print("; {} images: random {:.4f}, queue {:.4f}", count, randomMeanIou,
                       experiment.trainAndEvaluate(uncertaintyOrder, count, seed));
        }
        std::println();
        std::fflush(stdout);
    }
}

}  // namespace
}  // namespace dn

int main(int argc, char** argv) {
    try {
        if (argc < 3) throw dn::Error("usage: bench_queue_order DATA FIRST [SEEDS]");
        dn::compareOrders(argv[1], std::stoi(argv[2]), argc > 3 ? std::stoi(argv[3]) : 3);
        return 0;
    } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        return 1;
    }
}
