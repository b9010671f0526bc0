
#include <format>

#include "app/cli/command.h"
#include "app/cli/shared/score_report.h"
#include "app/cli/shared/segmenter.h"
#include "core/evaluation/results_table.h"
#include "core/platform/json.h"

namespace dn::cli {
namespace {

/// A table row: its name and the two results that it compares.
struct TableRow {
    std::string name;
    std::array<const ConfusionMatrix*, 2> cells;
};

struct TableSection {
    std::string key;
    std::array<std::string, 3> headings;
    std::array<std::string, 2> cellKeys;
    std::vector<TableRow> rows;
};

std::vector<TableSection> buildTableSections(const ResultsTable& table) {
    const auto makeCrfComparisonRow = [&table](const char* name, Branch branch, bool firstStageOnly = false) {
        return TableRow{name,
                        {table.find(table.makeDefaultCell({branch, false}, firstStageOnly)),
                         table.find(table.makeDefaultCell({branch, true}, firstStageOnly))}};
    };
    TableSection systems{"systems", {"system", "without the CRF", "with the CRF"}, {"plain", "crf"}};
    systems.rows = {makeCrfComparisonRow("whole-image", Branch::image), makeCrfComparisonRow("per-box", Branch::boxes),
                    makeCrfComparisonRow("ensemble", Branch::ensemble)};
    TableSection boxes{"boxes", {"boxes (per-box alone)", "maximum", "sum"}, {"max", "sum"}};
    for (const int count : table.boxCounts()) {
        const auto findCell = [&](Aggregation aggregation) {
            return table.find({false, {Branch::boxes}, count, aggregation});
        };
        boxes.rows.push_back({std::to_string(count), {findCell(Aggregation::max), findCell(Aggregation::sum)}});
    }
    TableSection training{
        "training", {"training (per-box alone)", "without the CRF", "with the CRF"}, {"plain", "crf"}};
    if (const TableRow firstStageRow = makeCrfComparisonRow("stage 1 alone", Branch::boxes, true);
        firstStageRow.cells[0] != nullptr)
        training.rows = {firstStageRow, makeCrfComparisonRow("both stages", Branch::boxes)};

    std::vector sections{systems, boxes, training};
    for (TableSection& section : sections)
        std::erase_if(section.rows, [](const TableRow& row) { return row.cells[0] == nullptr; });
    std::erase_if(sections, [](const TableSection& section) { return section.rows.empty(); });
    return sections;
}

class TableCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        dataset_.declareArguments(arguments);
        arguments.add("--stage1", "The model after its first stage of training: RUN/stages/objects.safetensors",
                      &firstStageName_);
        arguments.add({{"most-boxes", "Most boxes", "Where the counts of boxes end", &maxBoxes_, 1, maxProposals}});
        arguments.add("--json", "One JSON object, with each class's IoU in each cell", &json_);
        segmenter_.declareArguments(arguments, {"path", "crf", "force-crf"});
        arguments.setFooter(
            "Mean IoU, as Markdown: each path with and without the CRF; maximum against sum over 1 to 200 boxes; and\n"
            "stage 1 of training against both. Each model encodes each image, and scores each box, once.\n\n"
            "Example: deconvnet table VOC2012/ --model runs/deconvnet/best.safetensors --partner fcn8s-voc \\\n"
            "             --stage1 runs/deconvnet/stages/objects.safetensors");
    }

    int run(const CommandContext& context) override {
        segmenter_.loadModels(context);
        dataset_.open(context, segmenter_.info());
        const ClassMapping mapping = dataset_.createClassMapping(segmenter_.info(), context.task);
        const auto firstStage = loadFirstStage(context);

        ResultsTable table(segmenter_.options(), maxBoxes_);
        const int status =
            dataset_.forEachSample(context, [&](Image image, const Labels& groundTruth, const Task& task) {
                table.add(groundTruth.classes, mapping, segmenter_.inferenceConfig(), firstStage.get(),
                          std::make_shared<const Image>(std::move(image)), task);
            });
        context.console.print(json_ ? formatJson(table) : formatMarkdown(table));
        return status;
    }

private:
    std::shared_ptr<const Model> loadFirstStage(const CommandContext& context) const {
        if (firstStageName_.empty()) return nullptr;
        auto model = segmenter_.loadAdditionalModel(firstStageName_, context);
        if (!model->info().canScoreBoxes || !segmenter_.info().canScoreBoxes)
            throw UsageError("--stage1 and --model must both support per-box scores");
        if (model->info().classes != segmenter_.info().classes)
            throw Error(
                std::format("the classes of {} differ from those of {}", firstStageName_, segmenter_.info().name));
        return model;
    }

    std::string formatMarkdown(const ResultsTable& table) const {
        const std::string partner = segmenter_.partnerName();
        std::string text = std::format("Mean IoU of {}{} on {}; {} boxes and their {} unless a row says otherwise.",
                                       segmenter_.info().name, partner.empty() ? "" : ", with " + partner + ",",
                                       dataset_.formatSummary(), table.defaultBoxCount(),
                                       getEnumName(segmenter_.options().aggregation));
        for (const auto& [key, headings, cellKeys, rows] : buildTableSections(table)) {
            constexpr const char* rowFormat = "\n| {:<24} | {:<15} | {:<12} |";
            text += '\n' + std::format(rowFormat, headings[0], headings[1], headings[2]);
            text += std::format("\n|{0:-<26}|{0:-<17}|{0:-<14}|", "");
            const auto formatScore = [](const ConfusionMatrix* cell) { return std::format("{:.3f}", cell->meanIou()); };
            for (const auto& [name, cells] : rows)
                text += std::format(rowFormat, name, formatScore(cells[0]), formatScore(cells[1]));
        }
        return text;
    }

    std::string formatJson(const ResultsTable& table) const {
        nlohmann::json report{{"model", segmenter_.info().name},
                              {"partner", segmenter_.partnerName()},
                              {"split", dataset_.split()},
                              {"images", dataset_.scoredCount()}};
        for (const TableSection& section : buildTableSections(table)) {
            for (const auto& [name, cells] : section.rows) {
                for (const int column : {0, 1})
                    report[section.key][name][section.cellKeys.at(column)] =
                        scoresToJson(*cells.at(column), dataset_.classes());
            }
        }
        return toJsonString(report);
    }

    EvaluationDataset dataset_;
    std::string firstStageName_;
    int maxBoxes_ = 200;
    bool json_ = false;
    Segmenter segmenter_;
};

}  // namespace

CommandEntry tableCommand() {
    return {"table", "Make the paper's results table for some models", makeCommand<TableCommand>};
}

}  // namespace dn::cli
