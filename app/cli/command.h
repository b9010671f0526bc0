#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "core/domain/model.h"
#include "core/domain/similarity.h"

namespace dn::cli {

inline constexpr int exitSuccess = 0;
inline constexpr int exitFailure = 1;
inline constexpr int exitUsageError = 2;

/// An invalid command line that the argument parser cannot detect.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The dependencies of a command. Tests inject their own streams and models.
struct CommandContext {
    Console& console;
    Task task;  ///< Reports progress and notices to the console; SIGINT and SIGTERM request its stop.
    std::function<std::shared_ptr<const Model>(const ModelOptions&, const Task&)> loadModel;
    std::function<void(int)> setThreadCount;
    std::function<std::shared_ptr<const PromptModel>(const std::string&, const ModelOptions&, const Task&)>
        loadPromptModel;
    std::function<std::shared_ptr<const SimilarityModel>(const ModelOptions&, const Task&)> loadSimilarityModel;
};

/// A subcommand, `deconvnet NAME`. The arguments are parsed into its members before run() is called.
class Command {
public:
    virtual ~Command() = default;
    virtual void declareArguments(Arguments& arguments) = 0;

    /// Returns the exit status. An exception is printed, and gives exit status 2 for UsageError and 1 otherwise.
    virtual int run(const CommandContext& context) = 0;
};

/// A command's name, its summary for --help, and its factory.
struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*create)();
};

template <class CommandType>
std::unique_ptr<Command> makeCommand() {
    return std::make_unique<CommandType>();
}

/// Returns all commands registered in command_list.cpp.
std::span<const CommandEntry> listCommands();

/// Parses `arguments`, which exclude the program name, runs the command and returns the exit status.
int runCommandLine(std::vector<std::string> arguments, const CommandContext& context);

}  // namespace dn::cli
