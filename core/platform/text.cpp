#include "core/platform/text.h"

#include <QString>
#include <cmath>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"

namespace dn {

std::string trimWhitespace(const std::string& text) { return QString::fromStdString(text).trimmed().toStdString(); }

std::string normalizeName(const std::string& text) {
    const QString composed = QString::fromStdString(text).normalized(QString::NormalizationForm_C);
    return composed.trimmed().replace(QChar::Nbsp, QChar::Space).toStdString();
}

std::string toLowerAscii(const std::string& text) { return QByteArray::fromStdString(text).toLower().toStdString(); }

std::vector<std::string> splitText(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        parts.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return parts;
}

std::vector<std::string> readLines(const std::filesystem::path& file) {
    std::vector<std::string> lines = splitText(readText(file), "\r\n");
    for (std::string& line : lines) line = trimWhitespace(line);
    std::erase(lines, "");
    return lines;
}

double parseNumber(const std::string& text) {
    bool isNumber = false;
    const double number = QByteArrayView(text).toDouble(&isNumber);
    if (!isNumber || !std::isfinite(number)) {
        throw Error(i18n::tr("\"{:.40}\" is not a number", text));
    }
    return number;
}

int toInteger(double number) {
    constexpr double maxMagnitude = 1e9;
    if (std::abs(number) > maxMagnitude || number != std::floor(number)) {
        throw Error(i18n::tr("{:.15g} is not an integer with a magnitude of at most {:.15g}", number, maxMagnitude));
    }
    return static_cast<int>(number);
}

}  // namespace dn
