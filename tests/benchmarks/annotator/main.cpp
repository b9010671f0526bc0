// Simulated annotator: counts the actions that label every object, with prompts alone and with Find Similar Objects.
//
//     bench_annotator DATA [IMAGE_COUNT [CACHE_DIRECTORY]]
//
// DATA is a dataset with instance labels, of which the first IMAGE_COUNT (20) images are used. Prompting takes most of
// the time; with CACHE_DIRECTORY, a later run on the same data reuses its results.

#include <print>
#include <ranges>

#include "core/datasets/open_dataset.h"
#include "core/nn/load_model.h"
#include "core/nn/similarity/load_similarity_model.h"
#include "tests/benchmarks/annotator/assisted_annotator.h"

namespace dn::bench {
namespace {

void printLog(std::string_view arm, const AnnotationLog& log) {
    std::println("{}: {} actions for {} objects, {} of them prompted; mean IoU {:.3f}, {} below {}", arm,
                 log.countActions(), log.objectCount, log.promptedCount, log.iouSum / log.objectCount,
                 log.belowTargetCount, targetIou);
    for (const auto& [action, count] : log.actionCounts) std::println("  {:6} {}", count, action);
}

void runBenchmark(const std::filesystem::path& data, int imageCount, const std::filesystem::path& cacheDirectory) {
    const Dataset dataset = openDataset(data, "", {});
    const auto promptModel = loadPromptModel(defaultPromptModelName, {}, {});
    AnnotationLog promptsAlone;
    AssistedAnnotator annotator(createSimilarityModel({}, promptModel, {}));
    for (const Sample& sample : dataset.samples | std::views::take(imageCount)) {
        const TargetImage target = promptAllObjects(sample, *promptModel, cacheDirectory);
        for (const TargetObject& object : target.objects) promptsAlone.recordPrompt(object);
        ++promptsAlone.actionCounts["approve"];
        annotator.labelImage(target);
        std::println(stderr, "{}: {} objects so far, in {} and {} actions", sample.name, promptsAlone.objectCount,
                     promptsAlone.countActions(), annotator.log().countActions());
    }
    if (promptsAlone.objectCount == 0) throw Error(data, "the selected images have no objects");
    printLog("prompts alone", promptsAlone);
    printLog("with Find Similar", annotator.log());
    std::println("ratio: {:.2f}", static_cast<double>(promptsAlone.countActions()) / annotator.log().countActions());
    std::vector<double> seconds = annotator.updateSeconds();
    std::ranges::sort(seconds);
    std::println("refit and search: median {:.2f} s, maximum {:.2f} s", seconds[seconds.size() / 2], seconds.back());
}

}  // namespace
}  // namespace dn::bench

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty() || arguments.size() > 3) {
        std::println(stderr, "usage: bench_annotator DATA [IMAGE_COUNT [CACHE_DIRECTORY]]");
        return 2;
    }
    try {
        dn::bench::runBenchmark(arguments[0], arguments.size() > 1 ? std::max(0, std::stoi(arguments[1])) : 20,
                                arguments.size() > 2 ? arguments[2] : "");
    } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        return 1;
    }
}
