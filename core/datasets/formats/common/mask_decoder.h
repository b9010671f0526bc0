#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/datasets/diagnostics.h"
#include "core/datasets/formats/common/class_list.h"
#include "core/domain/dataset.h"
#include "core/domain/task.h"

namespace dn {

struct StoredMask;

/// Maps the pixel values of a set of mask files to class ids. Values may be class ids, gray levels (0/255, 0/128/255)
/// or colors. The mapping is inferred once for the whole set, so a class has the same id in every image.
class MaskDecoder {
public:
    /// Reads masks until the encoding is determined; for ids with a class list, one mask suffices. Without
    /// `declaredClasses`, infers the classes from the values. Throws Error if the values are ambiguous.
    MaskDecoder(std::optional<ClassList> declaredClasses, const std::vector<std::filesystem::path>& maskFiles,
                Diagnostics& diagnostics, const Task& task);

    const ClassTable& classes() const { return classes_; }

    /// Throws Error for a value that maps to no class.
    LabelMap decodeFile(const std::filesystem::path& file) const;

private:
    /// A gray level, or 24-bit RGB combined with `colorFlag`. A color with R = G = B is stored as its gray level.
    using MaskValue = std::uint32_t;

    struct MaskStatistics {
        std::map<MaskValue, std::filesystem::path> maskValues;  ///< Maps each value to one file that contains it.
        std::set<MaskValue> paletteIndices;
        std::vector<Rgb> palette;
        bool hasClassIds = false;
    };

    MaskStatistics scanMasks(const std::vector<std::filesystem::path>& maskFiles, const Task& task) const;
    void mapToDeclaredClasses(const MaskStatistics& statistics, Diagnostics& diagnostics);
    void inferClasses(const MaskStatistics& statistics, Diagnostics& diagnostics);
    void createClassesFromIds(const std::set<MaskValue>& ids);
    std::optional<ClassId> findClassByColor(Rgb color) const;
    bool canMatchByColor(const StoredMask& mask, const std::vector<std::uint16_t>& usedValues) const;

    ClassTable classes_;
    bool hasColors_ = false;
    std::map<MaskValue, ClassId> classIdByValue_;  ///< Empty if the mask values are the class ids.
};

/// Reads one image's labels from `maskFile`, and from `objectFile` unless that path is empty. With `objectsHaveVoid`
/// (VOC), the object mask value 255 means no object.
Labels readMaskFiles(const MaskDecoder& decoder, const std::filesystem::path& maskFile,
                     const std::filesystem::path& objectFile, bool objectsHaveVoid, Size imageSize);

}  // namespace dn
