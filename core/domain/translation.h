#pragma once

#include <string>

#include "core/domain/message.h"

/// Translation of the engine's messages (docs/development/translating.md). Write each call as `i18n::tr("literal")`,
/// because lupdate matches that spelling. Never translate keys or text that is stored or compared.
namespace dn::i18n {

/// Returns the translation of the English `sourceText`, or `sourceText` if there is none. Called from any thread.
using Translator = std::string (*)(const char* sourceText);

/// Text stays English while `translator` is null, which is the default.
void installTranslator(Translator translator);

/// Applies the installed translator.
std::string translateSourceText(const std::string& sourceText);

/// Returns a message whose code is `sourceText`. The overload that formats `{}` placeholders is in core/domain/tr.h.
inline Message tr(const char* sourceText) { return Message::fromCode(sourceText); }

/// Marks a string in a static table for extraction without translating it. Pass it to tr() when it is displayed.
constexpr const char* trLater(const char* sourceText) { return sourceText; }

}  // namespace dn::i18n
