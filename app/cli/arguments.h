#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/domain/option.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name
class App;
}

namespace dn::cli {

enum class Requirement : std::uint8_t { optional, required };

/// Declares a command's arguments, so that the command sources need not include CLI11's slow-to-compile header. Each
/// variable must outlive parsing, and its initial value is the default.
class Arguments {
public:
    using Variable = std::variant<bool*, std::string*, std::filesystem::path*, std::vector<std::string>*>;

    explicit Arguments(CLI::App& app) : app_(&app) {}

    /// `names` is "DATASET" for a positional argument, and "--json" or "-o,--output" for a flag. A bool takes no value.
    /// A vector takes all the remaining positionals, or a flag that is repeated.
    void add(const std::string& names, const std::string& help, Variable variable,
             Requirement requirement = Requirement::optional);

    /// Adds a flag that takes all the values that follow it.
    void addList(const std::string& name, const std::string& help, std::vector<std::string>* values);

    /// --overwrite, for a command that writes files under an OutputPolicy.
    void addOverwriteFlag(bool* overwrite);

    /// Adds a flag for each option, validated against its range or choices, and listed under `heading` in --help.
    void add(const std::vector<Option>& options, const std::string& heading = "Options");

    /// Adds a flag that takes one of `choices`. `apply` runs before flags that are declared later are assigned.
    void addChoice(const std::string& name, const std::string& help, const std::vector<std::string>& choices,
                   const std::function<void(const std::string&)>& apply, const std::string& heading);

    /// Adds `deconvnet COMMAND name`. `*selectedName` is set to `name` if that subcommand is invoked.
    Arguments addSubcommand(const std::string& name, const std::string& help, std::string* selectedName);

    /// Sets the text at the end of --help, such as examples.
    void setFooter(const std::string& text);

private:
    CLI::App* app_;
};

}  // namespace dn::cli
