#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/domain/class_table.h"
#include "core/project/labels/ignore_label.h"

namespace dn {

class DatasetSource;

struct ClassList {
    ClassTable classes;
    /// True if the file specifies the colors; otherwise they come from the default palette.
    bool hasColors = false;
};

/// Reads one class name per line, or CVAT's `name:R,G,B::`. The class id is the 0-based index among non-blank lines.
ClassList readClassList(const std::filesystem::path& file);

/// Reads the source's labelmap.txt, classes.txt, class_names.txt or labels.txt. Throws Error if copies in different
/// directories disagree.
std::optional<ClassList> findClassList(DatasetSource& source);

/// Return the contents of classes.txt and labelmap.txt. Gaps in the ids become placeholder lines, which readClassList
/// skips.
std::string formatClassNamesFile(const ClassTable& classes);
std::string formatLabelMapFile(const ClassTable& classes, bool includeIgnored);

/// Returns `classes` with duplicate colors changed slightly, for formats that identify classes by color.
ClassTable makeColorsDistinct(ClassTable classes);

/// Throws Error, naming `file`, if `count` exceeds `maxClasses`.
void checkClassCount(const std::filesystem::path& file, std::size_t count);

/// Assigns class ids for formats whose shapes refer to classes by name.
class ClassNameResolver {
public:
    /// Starts from the source's class list, if any, and then adds `labels` in order.
    ClassNameResolver(DatasetSource& source, const std::vector<std::string>& labels);

    const ClassTable& table() const { return table_; }

    /// The class of pixels that no shape covers: the background, or `ignoreId` if the label map has no background.
    ClassId defaultClassId() const;

    /// Throws Error for an unknown label.
    ClassId getClassId(const std::string& label) const;

private:
    ClassTable table_;
    std::map<std::string, ClassId> idByLabel_;
};

}  // namespace dn
