#include "core/datasets/formats/common/mask_decoder.h"

#include <format>

#include "core/datasets/dataset_index.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/io/mask_file.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t colorFlag = 1U << 24U;

/// Class ids are small and gray levels are spread out for visibility, so a nonzero value below this indicates ids.
constexpr std::uint32_t minGrayLevel = 32;

std::uint32_t colorToMaskValue(Rgb color) {
    return isGray(color) ? color.r : colorFlag | std::uint32_t{color.r} << 16U | std::uint32_t{color.g} << 8U | color.b;
}

Rgb maskValueToColor(std::uint32_t maskValue) {
    const auto extractByte = [maskValue](unsigned shift) { return static_cast<std::uint8_t>(maskValue >> shift); };
    if (maskValue >= colorFlag) return {extractByte(16), extractByte(8), extractByte(0)};
    const std::uint8_t level = extractByte(maskValue > 255 ? 8 : 0);
    return {level, level, level};
}

std::string formatMaskValue(std::uint32_t maskValue) {
    return maskValue >= colorFlag ? std::format("#{:06x}", maskValue - colorFlag) : std::to_string(maskValue);
}

std::string formatMaskValues(const std::map<std::uint32_t, fs::path>& maskValues) {
    constexpr std::size_t maxListedValues = 8;
    std::vector<std::string> names;
    for (const auto& [maskValue, file] : maskValues) {
        if (names.size() <= maxListedValues)
            names.push_back(names.size() < maxListedValues ? formatMaskValue(maskValue) : "...");
    }
    return join(names, ", ");
}

/// Returns the distinct pixel values in ascending order.
std::vector<std::uint16_t> collectUsedValues(const StoredMask& mask) {
    std::vector<std::uint8_t> isUsed(std::size_t{std::ranges::max(mask.values.pixels())} + 1);
    for (const std::uint16_t value : mask.values.pixels()) isUsed[value] = 1;
    std::vector<std::uint16_t> usedValues;
    for (std::size_t value = 0; value < isUsed.size(); ++value) {
        if (isUsed[value] != 0) usedValues.push_back(value);
    }
    return usedValues;
}

std::uint32_t toMaskValue(const StoredMask& mask, std::uint16_t value) {
    return mask.kind == StoredMask::Kind::color ? colorToMaskValue(mask.palette[value]) : value;
}

ObjectMap readObjectFile(const fs::path& file, bool hasVoid) {
    StoredMask mask = readStoredMask(file);
    if (mask.kind == StoredMask::Kind::color) {
        for (ObjectId& value : mask.values.pixels()) {
            const Rgb color = mask.palette[value];
            value = color == Rgb{} || color == getPaletteColor(ignoreId) ? 0 : value + 1;
        }
    } else if (hasVoid && std::ranges::max(mask.values.pixels()) == ignoreId) {
        std::ranges::replace(mask.values.pixels(), ObjectId{ignoreId}, ObjectId{0});
    }
    return std::move(mask.values);
}

}  // namespace

MaskDecoder::MaskDecoder(std::optional<ClassList> declaredClasses, const std::vector<fs::path>& maskFiles,
                         Diagnostics& diagnostics, const Task& task) {
    if (declaredClasses) {
        classes_ = std::move(declaredClasses->classes);
        hasColors_ = declaredClasses->hasColors;
    }
    const MaskStatistics statistics = scanMasks(maskFiles, task);
    if (classes_.empty()) {
        inferClasses(statistics, diagnostics);
    } else if (!statistics.hasClassIds && !statistics.maskValues.empty()) {
        mapToDeclaredClasses(statistics, diagnostics);
    }
    if (hasColors_ || statistics.palette.size() != 256 || std::ranges::all_of(statistics.palette, isGray)) return;
    for (ClassInfo& info : classes_) info.color = statistics.palette[info.id];
}

MaskDecoder::MaskStatistics MaskDecoder::scanMasks(const std::vector<fs::path>& maskFiles, const Task& task) const {
    MaskStatistics statistics;
    std::int64_t doneCount = 0;
    for (const fs::path& file : maskFiles) {
        task.reportProgress(i18n::tr("Looking at masks"), doneCount++, std::ssize(maskFiles));
        StoredMask mask;
        try {
            mask = readStoredMask(file);
        } catch (const Error&) {
            continue;  // The error is reported when the image's labels are loaded.
        }
        const std::vector<std::uint16_t> usedValues = collectUsedValues(mask);
        if (mask.kind == StoredMask::Kind::indexed) {
            statistics.paletteIndices.insert_range(usedValues);
            statistics.palette = mask.palette;
            // PNG optimizers convert some files of a 0/255 set to a two-color palette, whose indices are not class ids.
            statistics.hasClassIds = !classes_.empty() && mask.palette.size() > 2;
        } else if (canMatchByColor(mask, usedValues) && !std::ranges::all_of(mask.palette, isGray)) {
            statistics.hasClassIds = true;
        } else {
            for (const std::uint16_t value : usedValues) {
                const MaskValue maskValue = toMaskValue(mask, value);
                statistics.maskValues.emplace(maskValue, file);
                statistics.hasClassIds = statistics.hasClassIds || (maskValue > 0 && maskValue < minGrayLevel &&
                                                                    findClassIndexById(classes_, maskValue));
            }
        }
        if (statistics.hasClassIds) break;
        if (statistics.maskValues.size() > maxClasses + 1) {
            throw Error(file, i18n::tr("the masks have more distinct values than the limit of {} classes. Threshold "
                                       "anti-aliased edges, and store object ids in an objects directory",
                                       maxClasses));
        }
    }
    return statistics;
}

void MaskDecoder::mapToDeclaredClasses(const MaskStatistics& statistics, Diagnostics& diagnostics) {
    const auto allValuesSatisfy = [&](auto predicate) {
        return std::ranges::all_of(statistics.maskValues, [&](const auto& entry) { return predicate(entry.first); });
    };
    const auto& [maxValue, exampleFile] = *statistics.maskValues.rbegin();
    const bool isBlackAndWhite = maxValue == ignoreId && allValuesSatisfy([](MaskValue maskValue) {
                                     return maskValue == 0 || maskValue == ignoreId;
                                 });
    const auto isId = [&](MaskValue maskValue) {
        return maskValue == ignoreId || (maskValue < ignoreId && findClassIndexById(classes_, maskValue));
    };
    if (maxValue < minGrayLevel || (allValuesSatisfy(isId) && !isBlackAndWhite)) return;

    if (hasColors_ && allValuesSatisfy([&](MaskValue maskValue) {
            return findClassByColor(maskValueToColor(maskValue)).has_value();
        })) {
        for (const auto& [maskValue, file] : statistics.maskValues)
            classIdByValue_[maskValue] = findClassByColor(maskValueToColor(maskValue)).value_or(0);
        return;
    }
    // Gray levels map to the class list in ascending order. Colors have no order, except for black plus one other
    // color.
    const bool areOrdered = maxValue < colorFlag || (classes_.size() == 2 && statistics.maskValues.contains(0));
    if (statistics.maskValues.size() != classes_.size() || !areOrdered) {
        throw Error(exampleFile, i18n::tr("the masks contain the values {}, whose mapping to the {} declared classes "
                                          "is ambiguous. List one class for each grey level in ascending order, or "
                                          "specify the class colours in labelmap.txt as name:R,G,B::",
                                          formatMaskValues(statistics.maskValues), classes_.size()));
    }
    std::vector<Message> assignments;
    for (const auto& [maskValue, file] : statistics.maskValues) {
        const ClassInfo& info = classes_[assignments.size()];
        classIdByValue_[maskValue] = info.id;
        assignments.push_back(i18n::tr("{} as {}", formatMaskValue(maskValue), info.name));
    }
    diagnostics.addNote(
        i18n::tr("The masks' values were read in the class list's order: {}", joinMessages(assignments, ", ")));
}

void MaskDecoder::inferClasses(const MaskStatistics& statistics, Diagnostics& diagnostics) {
    const auto firstNonZero = statistics.maskValues.upper_bound(0);
    const bool areIds = firstNonZero == statistics.maskValues.end() || firstNonZero->first < minGrayLevel;
    if (areIds && (statistics.maskValues.empty() || statistics.maskValues.rbegin()->first < colorFlag)) {
        std::set<MaskValue> ids = statistics.paletteIndices;
        for (const auto& [maskValue, file] : statistics.maskValues) {
            if (maskValue >= maxClasses && maskValue != ignoreId) {
                throw Error(file, i18n::tr("the masks contain the values {} and up to {}: too many for grey levels, "
                                           "and above the maximum class id, {}",
                                           formatMaskValues(statistics.maskValues), maskValue, maxClasses - 1));
            }
            ids.insert(maskValue);
        }
        createClassesFromIds(ids);
        diagnostics.addNote(
            i18n::tr("There is no classes.txt, so the classes are named after the masks' ids; 255 is ignored"));
        return;
    }
    checkClassCount(firstNonZero->second, statistics.maskValues.size() + (statistics.maskValues.contains(0) ? 0 : 1));
    classes_ = makeClassTable({"background"});
    classIdByValue_[0] = 0;
    for (auto entry = firstNonZero; entry != statistics.maskValues.end(); ++entry) {
        const MaskValue maskValue = entry->first;
        const auto id = static_cast<ClassId>(classes_.size());
        classIdByValue_[maskValue] = maskValue == colorToMaskValue(getPaletteColor(ignoreId)) ? ignoreId : id;
        if (classIdByValue_[maskValue] == ignoreId) continue;
        classes_.push_back(
            maskValue >= colorFlag
                ? ClassInfo{id, std::format("color_{:06x}", maskValue - colorFlag), maskValueToColor(maskValue)}
                : ClassInfo{id, std::format("level_{}", maskValue), getPaletteColor(id)});
    }
    if (classes_.size() == 2) classes_.back().name = "foreground";
    diagnostics.addNote(
        i18n::tr("There is no classes.txt, so each of the masks' values {} is a class, and 0 is the background",
                 formatMaskValues(statistics.maskValues)));
}

void MaskDecoder::createClassesFromIds(const std::set<MaskValue>& ids) {
    classes_ = makeClassTable({"background"});
    for (const MaskValue id : ids) {
        if (id == 0 || id >= maxClasses) continue;
        classes_.push_back({static_cast<ClassId>(id), std::format("class_{}", id), getPaletteColor(id)});
    }
}

std::optional<ClassId> MaskDecoder::findClassByColor(Rgb color) const {
    const auto match = std::ranges::find(classes_, color, &ClassInfo::color);
    if (match != classes_.end()) return match->id;
    return color == getPaletteColor(ignoreId) && !classes_.empty() ? std::optional(ignoreId) : std::nullopt;
}

bool MaskDecoder::canMatchByColor(const StoredMask& mask, const std::vector<std::uint16_t>& usedValues) const {
    if (mask.kind == StoredMask::Kind::gray || !classIdByValue_.empty()) return false;
    if (mask.kind == StoredMask::Kind::indexed && !hasColors_) return false;
    return std::ranges::all_of(usedValues, [&](std::uint16_t value) {
        if (value >= mask.palette.size()) return false;
        const Rgb color = mask.palette[value];
        return findClassByColor(color) && std::ranges::count(classes_, color, &ClassInfo::color) <= 1;
    });
}

LabelMap MaskDecoder::decodeFile(const fs::path& file) const {
    const StoredMask mask = readStoredMask(file);
    const std::vector<std::uint16_t> usedValues = collectUsedValues(mask);
    const bool byColor = canMatchByColor(mask, usedValues);
    const auto findClassId = [&](std::uint16_t value) -> std::optional<ClassId> {
        if (byColor) return findClassByColor(mask.palette[value]);
        const bool isIndexed = mask.kind == StoredMask::Kind::indexed;
        const MaskValue maskValue = toMaskValue(mask, value);
        const MaskValue displayedValue =
            isIndexed && value < mask.palette.size() ? colorToMaskValue(mask.palette[value]) : maskValue;
        if (const auto mapped = classIdByValue_.find(displayedValue); mapped != classIdByValue_.end())
            return mapped->second;
        if (maskValue >= colorFlag) return findClassByColor(maskValueToColor(maskValue));
        const bool isId = maskValue == ignoreId || (maskValue < ignoreId && findClassIndexById(classes_, maskValue));
        return isId && (isIndexed || classIdByValue_.empty()) ? std::optional<ClassId>(maskValue) : std::nullopt;
    };
    std::vector<ClassId> ids(std::size_t{usedValues.back()} + 1);
    for (const std::uint16_t value : usedValues) {
        const std::optional<ClassId> id = findClassId(value);
        if (!id) {
            throw Error(file, i18n::tr("contains the value {}, which matches none of the {} declared classes",
                                       formatMaskValue(toMaskValue(mask, value)), classes_.size()));
        }
        ids[value] = *id;
    }
    LabelMap labels(mask.values.size());
    std::ranges::transform(mask.values.pixels(), labels.data(),
                           [table = ids.data()](std::uint16_t value) { return table[value]; });
    return labels;
}

Labels readMaskFiles(const MaskDecoder& decoder, const fs::path& maskFile, const fs::path& objectFile,
                     bool objectsHaveVoid, Size imageSize) {
    Labels labels{decoder.decodeFile(maskFile), {}};
    requireSameSize(maskFile, i18n::tr("its image"), labels.classes.size(), imageSize);
    if (objectFile.empty()) return labels;
    labels.objects = readObjectFile(objectFile, objectsHaveVoid);
    requireSameSize(objectFile, i18n::tr("its image"), labels.objects.size(), imageSize);
    return labels;
}

}  // namespace dn
