#include "app/cli/command.h"
#include "core/review/sample_project.h"

namespace dn::cli {
namespace {

class SampleCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("FOLDER", "A new or empty folder for the project", &directory_, Requirement::required);
        arguments.setFooter("Example: deconvnet sample berries && deconvnet train berries -o run");
    }

    int run(const CommandContext& context) override {
        makeSampleProject(directory_, context.task);
        return exitSuccess;
    }

private:
    std::filesystem::path directory_;
};

}  // namespace

CommandEntry sampleCommand() {
    return {"sample", "Draw a small, partly labelled project to try training on", makeCommand<SampleCommand>};
}

}  // namespace dn::cli
