#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/domain/enum_names.h"
#include "core/domain/message.h"

namespace dn {

/// Reads and writes a variable of any NamedEnum type through the names of its values.
class EnumField {
public:
    template <NamedEnum Enum>
    explicit EnumField(Enum* variable)
        : getName_([variable] { return getEnumName(*variable); }), setName_([variable](std::string_view name) {
              const std::optional<Enum> value = parseEnum<Enum>(name);
              if (value) *variable = *value;
              return value.has_value();
          }) {
        for (const EnumName<Enum>& entry : listEnumNames(Enum{})) names_.emplace_back(entry.name);
    }

    const std::vector<std::string>& names() const { return names_; }
    std::string getName() const { return getName_(); }

    /// Returns false, and leaves the variable unchanged, if `name` is not in names().
    bool setName(std::string_view name) const { return setName_(name); }

private:
    std::vector<std::string> names_;
    std::function<std::string()> getName_;
    std::function<bool(std::string_view)> setName_;
};

/// Describes one field of an options struct, for its command-line flag, settings key and widget. Each options struct
/// has `std::vector<Option> options()`, whose entries point to its fields.
struct Option {
    std::string name;  ///< Flag name without dashes, and settings key. A bool also has --no-<name>.
    Message label;     ///< Label of the widget.
    Message help;
    std::variant<bool*, int*, double*, std::string*, EnumField> value;
    double minValue = 0;  ///< Valid range of a numeric option.
    double maxValue = 0;
    std::vector<std::string> choices;  ///< Allowed values of a string option; empty for free text.
};

/// Returns the current value of `option` as it is written on the command line.
std::string formatOptionValue(const Option& option);

}  // namespace dn
