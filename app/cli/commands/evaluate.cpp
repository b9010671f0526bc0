#include "app/cli/command.h"
#include "app/cli/shared/score_report.h"
#include "app/cli/shared/segmenter.h"

namespace dn::cli {
namespace {

class EvaluateCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        dataset_.declareArguments(arguments);
        arguments.add("--json", "One JSON object, with the whole confusion matrix", &json_);
        arguments.add("--stages", "Also score each path alone, with and without the CRF, in the same pass",
                      &allStages_);
        segmenter_.declareArguments(arguments);
        arguments.setFooter(
            "The model's classes are matched to the data set's by name. The mean IoU is over the classes that the\n"
            "labels show, and label 255 is ignored. Accuracy is also given by object size and near boundaries.\n\n"
            "Example: deconvnet evaluate VOC2012/ --split val --stages");
    }

    int run(const CommandContext& context) override {
        segmenter_.loadModels(context);
        dataset_.open(context, segmenter_.info());
        const ClassMapping mapping = dataset_.createClassMapping(segmenter_.info(), context.task);

        ScoreReport report{segmenter_.info().name};
        const int status = dataset_.forEachSample(context, [&](Image image, Labels groundTruth, const Task& task) {
            Segmentation segmentation = segmenter_.segment(std::move(image), {.allStages = allStages_}, task);
            report.finalStage = segmentation.finalStage;
            segmentation.otherStages[segmentation.finalStage] = std::move(segmentation.labels.classes);
            const PreparedGroundTruth truth(std::move(groundTruth), dataset_.classes());
            for (auto& [stage, labels] : segmentation.otherStages)
                report.stages[stage].add(truth, mapping.apply(std::move(labels)));
        });
        context.console.print(json_ ? report.toJson(dataset_) : report.toText(dataset_));
        return status;
    }

private:
    EvaluationDataset dataset_;
    bool json_ = false;
    bool allStages_ = false;
    Segmenter segmenter_;
};

}  // namespace

CommandEntry evaluateCommand() {
    return {"evaluate", "Score a model against a data set's labels", makeCommand<EvaluateCommand>};
}

}  // namespace dn::cli
