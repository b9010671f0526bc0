#include <array>

#include "app/cli/command.h"

// One line for each file of commands/, in the order of --help.
#define DN_COMMANDS(ADD)    \
    ADD(segmentCommand)     \
    ADD(proposalsCommand)   \
    ADD(promptCommand)      \
    ADD(findSimilarCommand) \
    ADD(trainCommand)       \
    ADD(evaluateCommand)    \
    ADD(tableCommand)       \
    ADD(submissionCommand)  \
    ADD(convertCommand)     \
    ADD(modelsCommand)      \
    ADD(sampleCommand)      \
    ADD(queueCommand)       \
    ADD(benchCommand)       \
    ADD(selfCheckCommand)

namespace dn::cli {

#define DN_DECLARE_COMMAND(entry) CommandEntry entry();
DN_COMMANDS(DN_DECLARE_COMMAND)

std::span<const CommandEntry> listCommands() {
#define DN_LIST_COMMAND(entry) entry(),
    static const std::array table{DN_COMMANDS(DN_LIST_COMMAND)};
    return table;
}

}  // namespace dn::cli
