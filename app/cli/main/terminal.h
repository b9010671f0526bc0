#pragma once

namespace dn::cli {

/// Returns the width of the terminal on standard error, or 0 if there is none or it cannot redraw a line.
int getTerminalColumns();

}  // namespace dn::cli
