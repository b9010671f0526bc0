#include "core/platform/child_process.h"

#include "core/domain/tr.h"

#ifdef _WIN32
#include <qt_windows.h>
#else
#include <sys/resource.h>

#include <csignal>
#include <cstring>
#endif

namespace dn {

#ifdef _WIN32

void lowerPriority(QProcess& process) {
    process.setCreateProcessArgumentsModifier(
        [](QProcess::CreateProcessArguments* arguments) { arguments->flags |= BELOW_NORMAL_PRIORITY_CLASS; });
}

Message describeCrash(const QProcess& trainer) {
    return i18n::tr("The trainer exited with status {}.", trainer.exitCode());
}

#else

void lowerPriority(QProcess& process) {
    constexpr int niceness = 10;
    process.setChildProcessModifier([] { setpriority(PRIO_PROCESS, 0, niceness); });
}

Message describeCrash(const QProcess& trainer) {
    const int signal = trainer.exitCode();
    return signal == SIGKILL ? i18n::tr("The trainer was ended by signal {} ({}), as happens when memory runs out.",
                                        signal, strsignal(signal))
                             : i18n::tr("The trainer was ended by signal {} ({}).", signal, strsignal(signal));
}

#endif

}  // namespace dn
