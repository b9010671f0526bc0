#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

namespace dn::ui {

enum class Theme : std::uint8_t { system, light, dark };

/// Returns the theme stored in QSettings.
Theme getThemeSetting();
void setThemeSetting(Theme theme);

/// Applies the configured theme to the application. The canvas is dark in every theme, because images and masks are
/// most legible on it.
void applyTheme();
bool isDarkTheme();

/// Returns resources/icons/<name>.svg as an icon that is rendered at the requested size in the current theme's colors.
QIcon loadThemedIcon(const QString& name);

/// Returns a small rounded square filled with `color`.
QIcon makeSwatchIcon(const QColor& color);

/// Returns the color for errors and unsaved changes.
QColor getErrorColor();

}  // namespace dn::ui
