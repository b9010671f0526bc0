#include "ui/features/objects/attribute_text.h"

#include <QCoreApplication>
#include <QLocale>
#include <cmath>

namespace dn::ui {

QString formatAttributeValue(const AttributeValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return QString::fromStdString(*text);
    const double number = std::get<double>(value);
    return QString::number(number, std::abs(number) < 1e15 ? 'f' : 'g', QLocale::FloatingPointShortest);
}

std::optional<AttributeValue> parseAttributeText(const QString& text, AttributeType type) {
    if (text.isEmpty()) return std::nullopt;
    if (type == AttributeType::flag)
        return text == "true" || text == "false" ? std::optional<AttributeValue>(text == "true") : std::nullopt;
    if (type != AttributeType::number) return text.toStdString();
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional<AttributeValue>(number) : std::nullopt;
}

QString formatAttributes(const ObjectRecord& object) {
    QStringList parts;
    if (object.isCrowd) parts << QCoreApplication::translate("AttributeText", "crowd");
    for (const auto& [name, value] : object.attributes) {
        parts << QString::fromStdString(name);
        if (value != AttributeValue(true)) parts.back() += ": " + formatAttributeValue(value).simplified();
    }
    return parts.join(", ");
}

}  // namespace dn::ui
