#include "ui/common/widgets/option_settings.h"

#include <QSettings>
#include <algorithm>

namespace dn::ui {
namespace {

QString makeOptionSettingsKey(const QString& group, const Option& option) {
    return group + '/' + QString::fromStdString(option.name);
}

QVariant getOptionVariant(const Option& option) {
    if (const auto* field = std::get_if<EnumField>(&option.value)) return QString::fromStdString(field->getName());
    if (std::string* const* text = std::get_if<std::string*>(&option.value)) return QString::fromStdString(**text);
    if (bool* const* flag = std::get_if<bool*>(&option.value)) return **flag;
    if (int* const* integer = std::get_if<int*>(&option.value)) return **integer;
    return *std::get<double*>(option.value);
}

void assignOption(const Option& option, const QVariant& stored) {
    if (const auto* field = std::get_if<EnumField>(&option.value)) {
        field->setName(stored.toString().toStdString());
        return;
    }
    if (std::string* const* text = std::get_if<std::string*>(&option.value)) {
        const std::string value = stored.toString().toStdString();
        if (option.choices.empty() || std::ranges::contains(option.choices, value)) **text = value;
        return;
    }
    if (bool* const* flag = std::get_if<bool*>(&option.value)) {
        **flag = stored.toBool();
        return;
    }
    bool isNumber = false;
    const double number = stored.toDouble(&isNumber);
    const bool isInRange =
        option.minValue >= option.maxValue || (number >= option.minValue && number <= option.maxValue);
    if (!isNumber || !isInRange) return;
    if (int* const* integer = std::get_if<int*>(&option.value)) {
        **integer = stored.toInt();
    } else {
        *std::get<double*>(option.value) = number;
    }
}

}  // namespace

void loadOptions(const QString& group, const std::vector<Option>& options) {
    const QSettings settings;
    for (const Option& option : options) {
        const QVariant stored = settings.value(makeOptionSettingsKey(group, option));
        if (stored.isValid()) assignOption(option, stored);
    }
}

void saveOptions(const QString& group, const std::vector<Option>& options, const std::vector<Option>& defaults) {
    QSettings settings;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const QVariant value = getOptionVariant(options[i]);
        if (value == getOptionVariant(defaults.at(i))) {
            settings.remove(makeOptionSettingsKey(group, options[i]));
        } else {
            settings.setValue(makeOptionSettingsKey(group, options[i]), value);
        }
    }
}

}  // namespace dn::ui
