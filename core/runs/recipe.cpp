#include "core/runs/recipe.h"

#include <QString>
#include <QStringList>
#include <cmath>
#include <ranges>

#include "core/domain/error.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/json_fields.h"
#include "core/platform/locations.h"
#include "core/platform/stored_json.h"
#include "core/runs/run_directory.h"

namespace dn {

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these by name
void to_json(nlohmann::json& value, OptimizerKind optimizer) { value = getEnumName(optimizer); }

void from_json(const nlohmann::json& value, OptimizerKind& optimizer) {
    const auto name = value.get<std::string>();
    const auto parsed = parseEnum<OptimizerKind>(name);
    if (!parsed) throw Error(i18n::tr("'optimiser' is '{}'; expected sgd or muon", name));
    optimizer = *parsed;
}
// NOLINTEND(readability-identifier-naming)

void visitJsonFields(TrainingStage& record, auto& fields) {
    fields.allow("name", record.name);
    fields.allow("steps", record.steps);
    fields.allow("objects", record.objects);
    fields.allow("proposals", record.proposals);
    fields.allow("regions", record.regions);
    fields.allow("layouts", record.layouts);
    fields.allow("clickRounds", record.clickRounds);
    fields.allow("frozen", record.frozen);
    fields.allow("boxOnlyImages", record.boxOnlyImages);
    fields.allow("refit", record.isRefit);
    fields.allow("rate", record.learningRate);
    fields.allow("warmUp", record.warmUp);
    fields.allow("decayFrom", record.decayStart);
    fields.allow("dropEvery", record.dropInterval);
    fields.allow("patience", record.patience);
}

void visitJsonFields(ViewSpec& record, auto& fields) {
    fields.allow("scale", record.scale);
    fields.allow("mirrored", record.mirrored);
}

void visitJsonFields(Augmentation& record, auto& fields) {
    fields.allow("cut", record.cropFraction);
    fields.allow("turn", record.rotationProbability);
    fields.allow("colour", record.colorJitter);
    fields.allow("scale", record.scaleJitter);
    fields.allow("tone", record.toneJitter);
    fields.allow("paste", record.pasteProbability);
}

void visitJsonFields(EncoderRecipe& record, auto& fields) {
    fields.allow("name", record.name);
    fields.allow("tunedBlocks", record.tunedBlockCount);
    fields.allow("rateFactor", record.rateFactor);
    fields.allow("onCpu", record.isUsedOnCpu);
}

void visitJsonFields(Recipe& record, auto& fields) {
    fields.allow("architecture", record.architecture);
    fields.allow("start", record.start);
    fields.allow("frozen", record.frozen);
    fields.allow("seconds", record.timeLimit);
    fields.allow("endsWhenLearned", record.endsWhenLearned);
    fields.allow("choosesScale", record.selectScaleFromLabels);
    fields.allow("encoder", record.encoder);
    fields.allow("optimiser", record.optimizer);
    fields.allow("momentum", record.momentum);
    fields.allow("weightDecay", record.weightDecay);
    fields.allow("averagesWeights", record.averagesWeights);
    fields.allow("overlapLoss", record.iouLossWeight);
    fields.allow("views", record.views);
    fields.allow("viewReuse", record.viewReuse);
    fields.allow("augmentation", record.augmentation);
    fields.allow("balance", record.balance);
    fields.allow("objectClasses", record.objectClasses);
    fields.allow("edgeBoxes", record.edgeBoxes);
    fields.allow("strayProposals", record.randomProposalFraction);
    fields.allow("regionSide", record.regionSide);
    fields.allow("validationShare", record.validationFraction);
    fields.allow("validations", record.validations);
    fields.allow("tolerance", record.tolerance);
    fields.allow("tunesEnsemble", record.shouldTuneEnsemble);
    fields.allow("storesHalf", record.shouldStoreFp16);
    fields.allow("part", record.microBatchSize);
    fields.allow("stages", record.stages);
}

namespace {

constexpr int recipeVersion = 1;

std::filesystem::path getRecipesDirectory() { return getBundledModelsDirectory() / "recipes"; }

std::filesystem::path resolveRecipeFile(const std::string& nameOrFile) {
    if (std::filesystem::is_regular_file(nameOrFile)) return nameOrFile;
    if (auto file = getRecipesDirectory() / (nameOrFile + ".json"); std::filesystem::exists(file)) return file;
    throw Error(nameOrFile, i18n::tr("no such file or recipe; available recipes: {}", join(listRecipes(), ", ")));
}

/// Otherwise a misspelled field would silently keep its default value.
void rejectUnknownFields(const nlohmann::json& input, const nlohmann::json& parsed) {
    const nlohmann::json knownFields = parsed.flatten();
    const nlohmann::json fields = input.flatten();
    for (const auto& [fieldPath, value] : fields.items()) {
        if (fieldPath != "/version" && !value.is_null() && !knownFields.contains(fieldPath))
            throw Error(i18n::tr("unknown field '{}'", fieldPath.substr(1)));
    }
}

void validateRecipe(const Recipe& recipe) {
    if (recipe.stages.empty() || recipe.views.empty()) throw Error(i18n::tr("'stages' and 'views' must not be empty"));
    if (recipe.regionSide % 28 != 0)
        throw Error(i18n::tr("'regionSide' is {}, which is not a multiple of 28", recipe.regionSide));
    requireFieldInRange("regionSide", recipe.regionSide, 28, 2044);
    requireFieldInRange("tunedBlocks", recipe.encoder.tunedBlockCount, 0, 12);
    requireFieldInRange("rateFactor", recipe.encoder.rateFactor, 0, 1);
    requireFieldInRange("momentum", recipe.momentum, 0, 1);
    if (recipe.microBatchSize != 0) requireFieldInRange("part", recipe.microBatchSize, 2, 4096);
    requireFieldInRange("balance", recipe.balance, 0, 1);
    requireFieldInRange("cut", recipe.augmentation.cropFraction, 0.5, 1);
    requireFieldInRange("scale", recipe.augmentation.scaleJitter, 0, 1);
    requireFieldInRange("tone", recipe.augmentation.toneJitter, 0, 2);
    requireFieldInRange("paste", recipe.augmentation.pasteProbability, 0, 1);
    if (recipe.viewReuse != 0) requireFieldInRange("viewReuse", recipe.viewReuse, 1, 1000);
    requireFieldInRange("validationShare", recipe.validationFraction, 0, 0.5);
    requireFieldInRange("validations", recipe.validations, 1, 10'000);
    for (const ViewSpec& view : recipe.views) requireFieldInRange("scale", view.scale, 0.25, 3);
    for (const TrainingStage& stage : recipe.stages) {
        if (stage.name.empty()) throw Error(i18n::tr("a stage's 'name' is missing or empty"));
        if (stage.isRefit && !recipe.isStreamed()) throw Error(i18n::tr("'refit' requires 'viewReuse'"));
        if (stage.boxOnlyImages > 0 && recipe.isStreamed())
            throw Error(i18n::tr("'boxOnlyImages' cannot be combined with 'viewReuse'"));
        requireFieldInRange("steps", stage.steps, 1, 1e8);
        requireFieldInRange("dropEvery", stage.dropInterval, 0.001, 1);
        requireFieldInRange("clickRounds", stage.clickRounds, 0, 20);
        for (const int count : {stage.objects, stage.proposals, stage.regions, stage.layouts})
            requireFieldInRange("examples", count, 0, 4096);
    }
}

Recipe parseRecipe(const std::filesystem::path& file) {
    return readVersionedJson(file, {.maxVersion = recipeVersion, .isVersionOptional = true},
                             [](const nlohmann::json& fields) {
                                 auto recipe = fields.get<Recipe>();
                                 rejectUnknownFields(fields, recipe);
                                 validateRecipe(recipe);
                                 return recipe;
                             });
}

std::vector<TrainingStage> selectStages(const std::vector<TrainingStage>& stages, const std::string& names) {
    std::vector<TrainingStage> selected;
    for (const QString& name : QString::fromStdString(names).split(',')) {
        const auto found = std::ranges::find(stages, name.trimmed().toStdString(), &TrainingStage::name);
        if (found == stages.end()) {
            const auto known =
                stages | std::views::transform(&TrainingStage::name) | std::ranges::to<std::vector<std::string>>();
            throw Error(
                i18n::tr("the recipe has no stage '{}'; available stages: {}", name.toStdString(), join(known, ", ")));
        }
        selected.push_back(*found);
    }
    return selected;
}

int scaleCount(int count, double factor) {
    return count == 0 ? 0 : std::max(1, static_cast<int>(std::lround(count * factor)));
}

}  // namespace

double TrainingStage::computeLearningRate(double progress) const {
    const double warmUpFactor = progress < warmUp ? 0.05 + 0.95 * progress / warmUp : 1;
    const double decayFactor = progress > decayStart ? (1 - progress) / (1 - decayStart) : 1;
    return learningRate * warmUpFactor * decayFactor * std::pow(0.1, std::floor(progress / dropInterval + 1e-9));
}

int Recipe::totalSteps() const {
    int total = 0;
    for (const TrainingStage& stage : stages) total += stage.steps;
    return total;
}

std::vector<std::string> listRecipes() {
    std::vector<std::string> names;
    for (const std::filesystem::path file : listFiles(getRecipesDirectory())) names.push_back(file.stem().string());
    // Prefixes sort first, so the GUI does not autocomplete "paper" to a longer name.
    std::ranges::sort(names);
    return names;
}

Recipe readRecipe(const TrainOptions& options) {
    Recipe recipe = parseRecipe(resolveRecipeFile(options.recipe));
    recipe.edgeModel = options.edgeModel;
    if (!options.runDirectory.empty())
        recipe.proposalsDirectory = RunDirectory{options.runDirectory}.proposalsDirectory();
    if (!options.stages.empty()) recipe.stages = selectStages(recipe.stages, options.stages);
    if (options.timeLimit > 0 || options.steps > 0) recipe.timeLimit = options.timeLimit;
    // Each stage takes at least one step.
    if (options.steps > 0 && options.steps < std::ssize(recipe.stages)) recipe.stages.resize(options.steps);

    // The steps of a recipe that ends by itself fit a few minutes, and would end a run before a longer time limit.
    const double defaultStepFactor = recipe.endsWhenLearned && recipe.timeLimit > 0 ? 20 : 1;
    recipe.endsWhenLearned = recipe.endsWhenLearned && recipe.timeLimit == 0 && options.steps == 0;
    const double stepFactor =
        options.steps > 0 ? static_cast<double>(options.steps) / recipe.totalSteps() : defaultStepFactor;
    const double maxLearningRate = std::ranges::max(recipe.stages, {}, &TrainingStage::learningRate).learningRate;
    for (TrainingStage& stage : recipe.stages) {
        stage.steps = scaleCount(stage.steps, stepFactor);
        if (options.learningRate > 0) stage.learningRate *= options.learningRate / maxLearningRate;
        if (options.batchSize == 0) continue;
        const int maxExampleCount = std::max({1, stage.objects, stage.proposals, stage.regions, stage.layouts});
        for (int* count : {&stage.objects, &stage.proposals, &stage.regions, &stage.layouts}) {
            *count = scaleCount(*count, static_cast<double>(options.batchSize) / maxExampleCount);
        }
    }
    if (options.steps > 0)
        recipe.stages.back().steps = std::max(1, recipe.stages.back().steps + options.steps - recipe.totalSteps());
    return recipe;
}

}  // namespace dn
