#include "core/platform/mpi/launcher.h"

#include <QCoreApplication>
#include <format>
#include <fstream>
#include <optional>
#include <sstream>

namespace dn {
namespace {

struct ProcessInfo {
    qint64 parentId = 0;
    qint64 groupId = 0;
    bool hasTerminal = false;
    std::string commandLine;
};

/// Empty for a process that has exited or is in another PID namespace.
std::string readProcFile(qint64 processId, const char* name) {
    std::ostringstream text;
    text << std::ifstream(std::format("/proc/{}/{}", processId, name)).rdbuf();
    return text.str();
}

std::optional<ProcessInfo> readProcessInfo(qint64 processId) {
    // "pid (name) state parent group session terminal ...", where the name may contain any character.
    const std::string status = readProcFile(processId, "stat");
    std::istringstream fields(status.substr(status.rfind(')') + 1));
    ProcessInfo info{.commandLine = readProcFile(processId, "cmdline")};
    char state = 0;
    qint64 sessionId = 0;
    qint64 terminal = 0;
    if (!(fields >> state >> info.parentId >> info.groupId >> sessionId >> terminal)) return std::nullopt;
    info.hasTerminal = terminal != 0;
    return info;
}

/// Whether every task of the Slurm step runs this command. The variables cannot tell: they pass from an `srun --pty`
/// shell to its commands, and on through sbatch and srun. Only SLURM_TASK_PID always names the current task.
bool runsInEverySlurmTask() {
    const ProcessInfo self = readProcessInfo(QCoreApplication::applicationPid()).value_or(ProcessInfo{});
    const auto task = readProcessInfo(qEnvironmentVariableIntValue("SLURM_TASK_PID"));
    if (!task) {
        const bool isStepInContainer = qEnvironmentVariableIsSet("SLURM_TASK_PID") && !self.hasTerminal;
        return isStepInContainer || !qEnvironmentVariableIsSet("SLURM_PTY_PORT");
    }
    // Only --pty gives a task a terminal, and only an interactive shell gives each command its own process group.
    const bool isInteractiveShell = task->hasTerminal && task->groupId != self.groupId;
    const bool isBatchScript =
        task->commandLine.contains("/slurm_script") || readProcFile(task->parentId, "cmdline").contains(".batch]");
    return !isInteractiveShell && !isBatchScript;
}

std::optional<RankInfo> readRank(const char* indexVariable, const char* countVariable, const char* localVariable) {
    const RankInfo rank{qEnvironmentVariableIntValue(indexVariable), qEnvironmentVariableIntValue(countVariable),
                        qEnvironmentVariableIntValue(localVariable)};
    if (rank.index < 0 || rank.index >= rank.count || rank.localIndex < 0) return std::nullopt;
    return rank;
}

}  // namespace

RankInfo detectRank() {
    if (const auto rank = readRank("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"))
        return *rank;
    // salloc and sbatch set SLURM_NTASKS too; only srun sets the step's count.
    const auto rank = readRank("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID");
    // A batch script, and the shell that has the terminal, are always task 0.
    return rank && (rank->index > 0 || runsInEverySlurmTask()) ? *rank : RankInfo{};
}

std::string getLaunchId() {
    // The ranks of one mpirun job may inherit different Slurm steps, since it starts its remote daemons with srun.
    if (qEnvironmentVariableIsSet("OMPI_COMM_WORLD_SIZE")) return qgetenv("PMIX_NAMESPACE").toStdString();
    return (qgetenv("SLURM_JOB_ID") + '.' + qgetenv("SLURM_STEP_ID") + '.' + qgetenv("SLURM_RESTART_COUNT"))
        .toStdString();
}

}  // namespace dn
