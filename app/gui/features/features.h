#pragma once

namespace dn::ui {

class MainWindow;

/// Installs every feature in `window`, in the order of their menu entries and buttons.
void installFeatures(MainWindow& window);

}  // namespace dn::ui
