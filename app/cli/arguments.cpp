// Argument declaration and parsing. This is the only file that includes CLI11.
#include "app/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <format>
#include <sstream>

#include "app/cli/command.h"
#include "core/platform/message_file.h"

namespace dn::cli {
namespace {

/// Unlike CLI::Range, rejects "nan".
CLI::Validator makeRangeValidator(double minValue, double maxValue) {
    const auto check = [minValue, maxValue](const std::string& text) {
        double number = 0;
        const bool isValid = CLI::detail::lexical_cast(text, number) && number >= minValue && number <= maxValue;
        return isValid ? std::string()
                       : std::format("{} is not a number from {:.15g} to {:.15g}", text, minValue, maxValue);
    };
    return {check, std::format("{:.15g}..{:.15g}", minValue, maxValue)};
}

CLI::Option* addFlag(CLI::App& app, const Option& option) {
    const std::string name = "--" + option.name;
    const std::string help = option.help.englishText();
    if (bool* const* value = std::get_if<bool*>(&option.value)) {
        // --help shows the form that changes the default.
        const std::string negatedName = "--no-" + option.name;
        const auto addSwitch = [&app, value = *value](const std::string& flag, bool state,
                                                      const std::string& description) {
            return app.add_flag_callback(flag, [value, state] { *value = state; }, description);
        };
        const bool defaultValue = **value;
        addSwitch(defaultValue ? name : negatedName, defaultValue, "")->group("");
        return addSwitch(defaultValue ? negatedName : name, !defaultValue,
                         defaultValue ? "Turn off: " + option.label.englishText() : help);
    }
    if (const auto* field = std::get_if<EnumField>(&option.value)) {
        const auto assign = [field = *field](const std::string& valueName) { field.setName(valueName); };
        return app.add_option_function<std::string>(name, assign, help)
            ->check(CLI::IsMember(field->names()))
            ->default_str(field->getName());
    }
    CLI::Option* flag = nullptr;
    if (std::string* const* text = std::get_if<std::string*>(&option.value)) {
        flag = app.add_option(name, **text, help);
        if (!option.choices.empty()) flag->check(CLI::IsMember(option.choices));
    } else {
        int* const* integerValue = std::get_if<int*>(&option.value);
        flag = integerValue != nullptr ? app.add_option(name, **integerValue, help)
                                       : app.add_option(name, *std::get<double*>(option.value), help);
        if (option.minValue < option.maxValue) flag->check(makeRangeValidator(option.minValue, option.maxValue));
    }
    return flag->capture_default_str();
}

/// CLI11 parses "[a,b]" as a list, so an existing path of that form is prefixed with "./".
void escapeBracketedPath(std::string& argument) {
    std::error_code ignored;
    if (argument.starts_with('[') && argument.ends_with(']') && std::filesystem::exists(argument, ignored))
        argument.insert(0, "./");
}

int runParsedCommand(Command& command, int threadCount, const CommandContext& context) {
    try {
        context.setThreadCount(threadCount);
        const int status = command.run(context);
        context.console.clearProgress();
        return status;
    } catch (const Cancelled&) {
        context.console.printMessage("stopped");
    } catch (const UsageError& error) {
        context.console.printMessage(error.message());
        return exitUsageError;
    } catch (const std::bad_alloc&) {
        context.console.printMessage("out of memory");
    } catch (const std::exception& error) {
        context.console.printMessage(getErrorMessage(error));
    }
    return exitFailure;
}

}  // namespace

void Arguments::add(const std::string& names, const std::string& help, Variable variable, Requirement requirement) {
    CLI::Option* option = nullptr;
    if (bool** flag = std::get_if<bool*>(&variable)) {
        option = app_->add_flag(names, **flag, help);
    } else if (std::string** text = std::get_if<std::string*>(&variable)) {
        option = app_->add_option(names, **text, help)->capture_default_str();
    } else if (std::filesystem::path** path = std::get_if<std::filesystem::path*>(&variable)) {
        const auto assign = [path = *path](const std::string& value) { *path = value; };
        option = app_->add_option_function<std::string>(names, assign, help)->type_name("PATH");
    } else {
        option = app_->add_option(names, *std::get<std::vector<std::string>*>(variable), help);
        if (names.starts_with('-')) option->allow_extra_args(false);
    }
    option->required(requirement == Requirement::required);
}

void Arguments::add(const std::vector<Option>& options, const std::string& heading) {
    for (const Option& option : options) addFlag(*app_, option)->group(heading);
}

void Arguments::addList(const std::string& name, const std::string& help, std::vector<std::string>* values) {
    app_->add_option(name, *values, help);
}

void Arguments::addOverwriteFlag(bool* overwrite) {
    add("--overwrite", "Also replace files that this command cannot identify as its unmodified output; never inputs",
        overwrite);
}

void Arguments::addChoice(const std::string& name, const std::string& help, const std::vector<std::string>& choices,
                          const std::function<void(const std::string&)>& apply, const std::string& heading) {
    app_->add_option_function<std::string>(name, apply, help)->check(CLI::IsMember(choices))->group(heading);
}

Arguments Arguments::addSubcommand(const std::string& name, const std::string& help, std::string* selectedName) {
    app_->require_subcommand(0, 1);
    return Arguments(
        *app_->add_subcommand(name, help)->fallthrough()->callback([selectedName, name] { *selectedName = name; }));
}

void Arguments::setFooter(const std::string& text) { app_->footer(text); }

int runCommandLine(std::vector<std::string> arguments, const CommandContext& context) {
    CLI::App app("DeconvNet Workbench: semantic segmentation from the command line", "deconvnet");
    app.get_formatter()->column_width(36);
    app.set_version_flag("--version", "deconvnet " DECONVNET_VERSION);
    app.require_subcommand(0, 1);
    app.allow_windows_style_options(false);

    int threadCount = 0;
    const std::vector<Option> commonOptions{
        {"threads", "Threads", "How many cores to use; 0 for all", &threadCount, 0, 1024}};
    Arguments(app).add(commonOptions);
    std::vector<std::unique_ptr<Command>> instances;
    Command* selectedCommand = nullptr;
    for (const CommandEntry& entry : listCommands()) {
        Command* command = instances.emplace_back(entry.create()).get();
        CLI::App* parser = app.add_subcommand(entry.name, entry.summary)->group("Commands");
        parser->callback([&selectedCommand, command] { selectedCommand = command; });
        Arguments commandArguments(*parser);
        commandArguments.add(commonOptions);
        command->declareArguments(commandArguments);
        // For programs rather than people, so --help omits it.
        const auto setMessageFile = [&context](const std::string& file) { context.console.setMessageFile(file); };
        parser->add_option_function<std::string>(messageFileFlag, setMessageFile)->group("");
    }
    app.footer("`deconvnet COMMAND --help` describes a command.\nExit status: 0 done, 1 failed, 2 a wrong call.");

    try {
        std::ranges::for_each(arguments, escapeBracketedPath);
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        const std::string output = text.str();
        context.console.print(output.substr(0, output.find_last_not_of('\n') + 1));
        return exitSuccess;
    } catch (const CLI::ParseError& error) {
        const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
        context.console.printMessage(std::format("{}\nSee `deconvnet {}--help`.", error.what(), command));
        return exitUsageError;
    }
    if (selectedCommand != nullptr) return runParsedCommand(*selectedCommand, threadCount, context);
    context.console.printMessage("a command is needed\n\n" + app.help());
    return exitUsageError;
}

}  // namespace dn::cli
