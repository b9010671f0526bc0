#pragma once

#include <QColor>
#include <QString>

#include "core/project/storage/project.h"

namespace dn::ui {

inline QColor toQColor(Rgb color) { return {color.r, color.g, color.b}; }

inline Rgb fromQColor(const QColor& color) {
    return {static_cast<std::uint8_t>(color.red()), static_cast<std::uint8_t>(color.green()),
            static_cast<std::uint8_t>(color.blue())};
}

/// Escapes user-supplied `text` for a tooltip, which would otherwise interpret it as rich text.
inline QString escapeToolTip(const QString& text) {
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

/// Escapes user-supplied `text` for a menu or button, which would otherwise interpret '&' as a mnemonic.
inline QString escapeMnemonics(QString text) { return text.replace('&', "&&"); }

/// Removes the mnemonic from `caption`, which has the form "&File" in English and "文件(&F)" in Chinese.
QString removeMnemonic(QString caption);

QString formatImageStatus(ImageStatus status);
QColor getImageStatusColor(ImageStatus status);

}  // namespace dn::ui
