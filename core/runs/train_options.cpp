#include "core/runs/train_options.h"

#include <ranges>

#include "core/domain/translation.h"

namespace dn {

std::vector<Option> TrainOptions::options() {
    std::vector<Option> result{
        {"recipe", i18n::tr("Recipe"), i18n::tr("A bundled recipe's name (quick, paper, ...), or a recipe file"),
         &recipe},
        {"architecture", i18n::tr("Model"), i18n::tr("The architecture to train, in place of the recipe's"),
         &architecture},
        {"start", i18n::tr("Starting weights"),
         i18n::tr("A model's name or file, 'vgg16' or 'none', in place of the recipe's"), &start},
        {"split", i18n::tr("Training split"),
         i18n::tr("The split to learn from; by default 'train', or all of a flat data set"), &split},
        {"validation-split", i18n::tr("Validation split"),
         i18n::tr("The split that picks the best weights; by default images are held out"), &validationSplit},
        {"stages", i18n::tr("Stages"),
         i18n::tr("The names of the recipe's stages to run, with commas between; by default all"), &stages},
        {"edge-model", i18n::tr("Edge model"),
         i18n::tr("A structured forest (OpenCV's model.yml.gz) for the recipe's Edge Boxes"), &edgeModel},
        {"device", i18n::tr("Device"), i18n::tr("auto, cpu, cuda or cuda:N"), &device},
        {"precision", i18n::tr("Precision"), i18n::tr("auto takes bf16 where the hardware has it"),
         EnumField(&precision)},
        {"time-limit", i18n::tr("Time budget (s)"),
         i18n::tr("Seconds for this whole call; the schedule is fitted to them"), &timeLimit, 0, 1e7},
        {"steps", i18n::tr("Steps"), i18n::tr("Steps of all stages together, in place of the recipe's"), &steps, 0,
         1e9},
        {"batch", i18n::tr("Batch"), i18n::tr("Examples in a step, in place of the recipe's"), &batchSize, 0, 4096},
        {"learning-rate", i18n::tr("Learning rate"), i18n::tr("The highest rate, in place of the recipe's"),
         &learningRate, 0, 10},
        {"seed", i18n::tr("Seed"), i18n::tr("Decides the starting weights and every example"), &seed, 0, 1e9},
        {"resume", i18n::tr("Resume"), i18n::tr("Go on from the run's checkpoint, or start afresh if it has none"),
         &resume},
        {"preview", i18n::tr("Preview"),
         i18n::tr("Only check the data and draw each stage's examples to RUN/examples/"), &preview},
    };
    for (Option& option : decodeOptions.options()) result.push_back(std::move(option));
    return result;
}

std::vector<std::string> makeTrainArguments(TrainOptions options) {
    std::vector<std::string> arguments{"train", options.dataset.string(), "-o", options.runDirectory.string()};
    TrainOptions defaults;
    for (const auto& [actualOptions, defaultOptions] : std::views::zip(options.options(), defaults.options())) {
        if (formatOptionValue(actualOptions) == formatOptionValue(defaultOptions)) continue;
        arguments.push_back("--" + actualOptions.name);
        if (!std::holds_alternative<bool*>(actualOptions.value)) arguments.push_back(formatOptionValue(actualOptions));
    }
    return arguments;
}

}  // namespace dn
