#include "core/domain/translation.h"

#include <atomic>

namespace dn::i18n {
namespace {

std::atomic<Translator> installedTranslator = nullptr;

}  // namespace

void installTranslator(Translator translator) { installedTranslator = translator; }

std::string translateSourceText(const std::string& sourceText) {
    const Translator translator = installedTranslator;
    return translator != nullptr ? translator(sourceText.c_str()) : sourceText;
}

}  // namespace dn::i18n
