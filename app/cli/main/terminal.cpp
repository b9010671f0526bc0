#include "app/cli/main/terminal.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/ioctl.h>
#include <unistd.h>
#endif

namespace dn::cli {

int getTerminalColumns() {
#ifdef _WIN32
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO info{};
    DWORD mode = 0;
    const bool canRedraw = GetConsoleScreenBufferInfo(console, &info) && GetConsoleMode(console, &mode) &&
                           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return canRedraw ? info.dwSize.X : 0;
#else
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col > 0 ? size.ws_col : 80;
#endif
}

}  // namespace dn::cli
