#include "app/cli/command.h"
#include "core/platform/locations.h"
#include "core/runs/queue/supervisor.h"

namespace dn::cli {
namespace {

class QueueCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("RUNS", "The folder of runs; a project's is .deconvnet/runs", &runsDirectory_,
                      Requirement::required);
        arguments.setFooter("The window starts this by itself. It ends when no run is left waiting.");
    }

    int run(const CommandContext& context) override {
        return superviseRuns(getCliExecutablePath(), runsDirectory_, context.task) == 0 ? exitSuccess : exitFailure;
    }

private:
    std::filesystem::path runsDirectory_;
};

}  // namespace

CommandEntry queueCommand() {
    return {"queue", "Do the training runs that the window has queued", makeCommand<QueueCommand>};
}

}  // namespace dn::cli
