#pragma once

#include <QString>
#include <filesystem>
#include <random>

#include "core/datasets/export.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

namespace dn::test {

/// Returns classes with a gap in their ids, and with names that need escaping in most formats.
ClassTable makeEdgeCaseClasses();

/// Returns labels with a ring around an object of another class, a two-part object, touching objects, a single pixel, a
/// thin line and ignored pixels.
Labels makeEdgeCaseLabels();

/// Returns labels of random overlapping rectangles, large and small, with object ids.
Labels makeRandomLabels(std::mt19937& rng, Size size);

/// Writes an image of `size` whose red channel changes from pixel to pixel, and returns `file`.
std::filesystem::path writeTestImage(const std::filesystem::path& file, Size size);

/// Returns a dataset index with in-memory labels. Its images are written to `directory`.
DatasetIndex makeDatasetIndex(const std::filesystem::path& directory,
                              const std::vector<std::pair<std::string, Labels>>& images);

const DatasetFormat& getFormat(const QString& name);
DatasetIndex openSource(const std::filesystem::path& source, const DatasetOpenOptions& options = {});
ExportReport convertDataset(const std::filesystem::path& source, const std::filesystem::path& destination,
                            const QString& format);

/// Throws Error if `datasetIndex` has no labeled image called `name`.
Labels loadItemLabels(const DatasetIndex& datasetIndex, const std::string& name);

float readPixelIntensity(const std::filesystem::path& file, Point point);

/// Whether `a` and `b` are equal up to a renumbering of the object ids.
bool hasSameObjectPartition(const ObjectMap& a, const ObjectMap& b);

/// Formats `labels` as rows of digits, with '#' for ignored pixels and '/' after each row.
QString formatLabelMap(const LabelMap& labels);

QString joinLines(const std::vector<std::string>& lines);
QString joinLines(const std::vector<Message>& messages);
QString formatClassNames(const DatasetIndex& datasetIndex);

}  // namespace dn::test

#define DN_CONTAINS(text, part)                                      \
    do {                                                             \
        const QString actualText = (text);                           \
        QVERIFY2(actualText.contains(part), qPrintable(actualText)); \
    } while (false)
