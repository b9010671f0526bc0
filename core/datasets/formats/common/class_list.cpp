#include "core/datasets/formats/common/class_list.h"

#include <format>
#include <regex>
#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxClassLineLength = 1000;

std::string makePlaceholderName(std::size_t id) { return std::format("__unused_{}__", id); }

struct ClassLine {
    std::string name;
    std::optional<Rgb> color;
};

/// Returns nullopt for a comment line.
std::optional<ClassLine> parseLabelMapLine(const std::string& line, const fs::path& file) {
    static const std::regex colorLinePattern(R"((.*?):\s*(\d{1,3})\s*,\s*(\d{1,3})\s*,\s*(\d{1,3})\s*(:.*)?)");
    std::smatch parts;
    if (!std::regex_match(line, parts, colorLinePattern)) {
        if (line.starts_with('#')) return std::nullopt;
        const std::size_t colon = line.find(':');
        if (colon == std::string::npos || line.compare(colon, 2, "::") != 0) {
            throw Error(file, i18n::tr("the line \"{}\" is not of the form name:R,G,B::", line));
        }
        return ClassLine{trimWhitespace(line.substr(0, colon)), {}};
    }
    const auto parseChannel = [&](int part) {
        return static_cast<std::uint8_t>(std::min(255, std::stoi(parts[part])));
    };
    return ClassLine{trimWhitespace(parts[1]), Rgb{parseChannel(2), parseChannel(3), parseChannel(4)}};
}

bool isVoidClassLine(const ClassLine& line) {
    return line.color == getPaletteColor(ignoreId) &&
           (isSameClassName(line.name, "ignored") || isSameClassName(line.name, "void"));
}

/// Inserts placeholder classes for unused ids, so that each id equals its line index.
ClassTable fillClassIdGaps(const ClassTable& classes) {
    ClassTable filled;
    for (const ClassInfo& info : classes) {
        while (filled.size() <= info.id) {
            const auto id = static_cast<ClassId>(filled.size());
            filled.push_back({id, makePlaceholderName(id), getPaletteColor(id)});
        }
        filled[info.id] = info;
        std::ranges::replace_if(
            filled[info.id].name, [](char character) { return character == '\n' || character == '\r'; }, ' ');
    }
    return filled;
}

std::vector<fs::path> findClassFiles(DatasetSource& source, const std::string& name) {
    std::vector<fs::path> files;
    for (const std::string& file : source.findFilesWithSuffix(name)) {
        if (getFileName(file).size() == name.size()) files.push_back(source.root() / file);
    }
    if (files.empty() && fs::exists(source.root() / name)) files.push_back(source.root() / name);
    const fs::path parentFile = source.root().parent_path() / name;
    if (files.empty() && canonicalizeSplitName(source.root().filename().string()) && fs::exists(parentFile))
        files.push_back(parentFile);
    return files;
}

}  // namespace

ClassList readClassList(const fs::path& file) {
    const std::vector<std::string> lines = readLines(file);
    const auto hasFields = [](const std::string& line) { return line.contains(':'); };
    const bool isLabelMap =
        toLowerAscii(file.filename().string()) == "labelmap.txt" && std::ranges::any_of(lines, hasFields);
    ClassList list;
    std::set<std::string> names;
    std::size_t nextId = 0;
    for (const std::string& text : lines) {
        if (text.size() > maxClassLineLength)
            throw Error(file, i18n::tr("a line exceeds the maximum length of {} bytes", maxClassLineLength));
        const std::optional<ClassLine> line =
            isLabelMap ? parseLabelMapLine(normalizeName(text), file) : ClassLine{normalizeName(text), {}};
        if (!line || line->name == ignoreLabel) continue;
        const std::size_t id = nextId++;
        if (isVoidClassLine(*line) || line->name == makePlaceholderName(id)) continue;
        checkClassCount(file, nextId);
        if (!names.insert(line->name).second) throw Error(file, i18n::tr("duplicate class name \"{}\"", line->name));
        list.classes.push_back({static_cast<ClassId>(id), line->name, line->color.value_or(getPaletteColor(id))});
        list.hasColors = list.hasColors || line->color;
    }
    if (list.classes.empty()) throw Error(file, i18n::tr("declares no classes"));
    return list;
}

std::optional<ClassList> findClassList(DatasetSource& source) {
    for (const char* name : {"labelmap.txt", "classes.txt", "class_names.txt", "labels.txt"}) {
        const std::vector<fs::path> files = findClassFiles(source, name);
        if (files.empty()) continue;
        ClassList list = readClassList(files.front());
        for (const fs::path& other : files) {
            if (readClassList(other).classes == list.classes) continue;
            throw Error(other, i18n::tr("declares different classes from {}; specify a single data set",
                                        files.front().string()));
        }
        return list;
    }
    return std::nullopt;
}

std::string formatClassNamesFile(const ClassTable& classes) {
    std::string text;
    for (const ClassInfo& info : fillClassIdGaps(classes)) text += info.name + '\n';
    return text;
}

std::string formatLabelMapFile(const ClassTable& classes, bool includeIgnored) {
    ClassTable lines = fillClassIdGaps(classes);
    if (includeIgnored)
        lines.push_back(
            {ignoreId, findClassIndexByName(classes, "ignored") ? "void" : "ignored", getPaletteColor(ignoreId)});
    std::string text = "# label:color_rgb:parts:actions\n";
    for (const ClassInfo& info : lines) {
        text += std::format("{}:{},{},{}::\n", info.name, info.color.r, info.color.g, info.color.b);
    }
    return text;
}

ClassTable makeColorsDistinct(ClassTable classes) {
    std::vector<Rgb> usedColors{getPaletteColor(ignoreId)};
    for (const ClassInfo& info : fillClassIdGaps(classes)) {
        if (!findClassIndexById(classes, info.id)) usedColors.push_back(info.color);
    }
    for (ClassInfo& info : classes) {
        while (std::ranges::contains(usedColors, info.color)) ++info.color.b;
        usedColors.push_back(info.color);
    }
    return classes;
}

void checkClassCount(const fs::path& file, std::size_t count) {
    if (count > maxClasses) {
        throw Error(file, i18n::tr("the class count exceeds the limit of {}, including the background", maxClasses));
    }
}

ClassNameResolver::ClassNameResolver(DatasetSource& source, const std::vector<std::string>& labels) {
    std::optional<ClassList> list = findClassList(source);
    if (list) table_ = std::move(list->classes);
    if (!findBackgroundIndex(table_) && !(list && list->hasColors)) {
        std::vector<std::string> names{"background"};
        for (const ClassInfo& info : table_) names.push_back(info.name);
        checkClassCount(source.inputPath(), names.size());
        table_ = makeClassTable(names);
    }
    for (const ClassInfo& info : table_) idByLabel_[info.name] = info.id;
    idByLabel_[ignoreLabel] = ignoreId;
    for (const std::string& label : labels) {
        if (idByLabel_.contains(label)) continue;
        if (isSameClassName(label, "background") && defaultClassId() != ignoreId) {
            idByLabel_[label] = defaultClassId();
            continue;
        }
        if (const auto similarIndex = findClassIndexByName(table_, label)) {
            source.diagnostics()->addNote(
                i18n::tr("The labels \"{}\" and \"{}\" are nearly alike, and were read as two classes",
                         table_[*similarIndex].name, label));
        }
        const std::size_t id = table_.back().id + 1U;
        checkClassCount(source.inputPath(), id + 1);
        table_.push_back({static_cast<ClassId>(id), label, getPaletteColor(id)});
        idByLabel_[label] = table_.back().id;
    }
}

ClassId ClassNameResolver::defaultClassId() const { return findBackgroundId(table_).value_or(ignoreId); }

ClassId ClassNameResolver::getClassId(const std::string& label) const {
    const auto found = idByLabel_.find(label);
    if (found == idByLabel_.end())
        throw Error(label.empty() ? i18n::tr("the shape has no label") : i18n::tr("unknown label \"{}\"", label));
    return found->second;
}

}  // namespace dn
