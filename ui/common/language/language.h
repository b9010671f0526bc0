#pragma once

#include <QStringList>
#include <filesystem>

namespace dn::ui {

/// Returns the languages that have a translation catalog, such as "en" and "zh_CN".
QStringList listLanguages();

/// Returns the available language that matches the earliest entry of `preferred` (see QLocale::uiLanguages) in language
/// and script, or "en" if none matches.
QString matchLanguage(const QStringList& preferred);

/// Returns one of listLanguages(), or an empty string for the system language.
QString getLanguageSetting();
void setLanguageSetting(const QString& language);

/// Installs the translators of the configured language for Qt, the engine, and widgets created afterwards.
void applyLanguage();

/// Returns the `output` of the command-line program with the messages that it recorded in `messageFile` translated.
QString translateOutput(const QByteArray& output, const std::filesystem::path& messageFile);

}  // namespace dn::ui
