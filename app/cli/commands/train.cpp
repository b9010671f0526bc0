#include "core/training/train.h"

#include "app/cli/command.h"
#include "core/domain/tr.h"
#include "core/platform/mpi/launcher.h"
#include "core/runs/run_score.h"

namespace dn::cli {
namespace {

class TrainCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("DATASET", "Labelled images, in any format that convert reads", &options_.dataset,
                      Requirement::required);
        arguments.add("-o,--output", "The run's directory: new, empty or an existing run", &options_.runDirectory,
                      Requirement::required);
        arguments.add(options_.options());
        arguments.setFooter(
            "With no recipe, the default model trains until it has learned the data set's classes. The result is\n"
            "RUN/best.safetensors, which --model takes. Ctrl+C stops at a checkpoint, and --resume goes on from it.\n\n"
            "  deconvnet train my-project -o runs/first\n"
            "  deconvnet train VOC2012 -o runs/paper --recipe paper --device cuda\n"
            "  mpirun -n 4 --bind-to none deconvnet train VOC2012 -o runs/paper --recipe paper --threads 4");
    }

    int run(const CommandContext& context) override {
        const RunStatus status = train(options_, context.task);
        if (detectRank().index > 0) return exitSuccess;
        const RunDirectory directory{options_.runDirectory};
        if (options_.preview) {
            context.console.print(directory.examplesDirectory().string());
            return exitSuccess;
        }
        // The GUI shows these two messages from the run's log, so they must be in its translation catalogs.
        if (status.state == RunState::stopped) {
            context.console.printMessage(i18n::tr("stopped at {:.0f}%; add --resume to go on", 100 * status.progress));
            return context.task.stop.stop_requested() ? exitFailure : exitSuccess;
        }
        const RunScoreReport report = describeRunScore(status);
        context.console.printMessage(report.summary);
        for (const Message& line : report.classLines) context.console.printMessage(line);
        for (const Message& line : report.advice) context.console.printMessage(line);
        context.console.print(directory.bestModelFile().string());
        return exitSuccess;
    }

private:
    TrainOptions options_;
};

}  // namespace

CommandEntry trainCommand() { return {"train", "Teach a model a data set's classes", makeCommand<TrainCommand>}; }

}  // namespace dn::cli
