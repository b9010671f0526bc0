
#include <format>
#include <ranges>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/writer.h"
#include "core/domain/translation.h"
#include "core/io/image_file.h"
#include "core/platform/csv.h"

namespace dn {
namespace {

struct PixelSums {
    double x = 0;
    double y = 0;
    double intensity = 0;
};

class MeasurementsWriter : public DatasetWriter {
public:
    explicit MeasurementsWriter(const ExportContext& context)
        : DatasetWriter(context), rows_(context.dataset.items.size()) {}

    void addEntry(const ExportEntry& entry) override {
        const LabelLayers layers = loadLayers(entry);
        std::vector<ObjectPtr> objects = listExportedObjects(entry, layers);
        if (isPreview()) return;
        // Class regions have the id 0, and are numbered after the records.
        std::ranges::stable_sort(objects, {}, [](const ObjectPtr& object) { return object->id - 1; });
        std::int64_t nextRegionId = layers.objects.nextId();
        const std::vector<PixelSums> sums = sumPixels(entry, objects);
        const std::string imageField = escapeCsvField(
            isOutsideRoot(entry.item->name) ? joinRelativePath(entry.splitDirectory, entry.name) : entry.item->name);
        for (const auto& [object, sum] : std::views::zip(objects, sums)) {
            const std::int64_t area = computeArea(object->region);
            const auto pixelCount = static_cast<double>(area);
            const Box box = object->computeBounds();
            const std::string means = area == 0 ? ",,"
                                                : std::format("{:.3f},{:.3f},{:.3f}", sum.x / pixelCount,
                                                              sum.y / pixelCount, sum.intensity / pixelCount);
            rows_[entry.index] += std::format("{},{},{},{},{},{},{},{},{},{}\n", imageField,
                                              object->id == 0 ? nextRegionId++ : object->id,
                                              escapeCsvField(getClassName(object->classId)), object->classId, area,
                                              box.x0, box.y0, box.x1, box.y1, means);
        }
    }

    void finish(std::span<const ExportEntry> entries) override {
        std::vector<std::string_view> parts{
            "image,object,class,class_id,area,x0,y0,x1,y1,centroid_x,centroid_y,mean_intensity\n"};
        for (const ExportEntry& entry : entries) parts.emplace_back(rows_[entry.index]);
        writeFile("measurements.csv", parts);
    }

private:
    std::vector<PixelSums> sumPixels(const ExportEntry& entry, const std::vector<ObjectPtr>& objects) const {
        const auto spansByRow = groupSpansByRow(objects, entry.size.height);
        std::vector<PixelSums> sums(objects.size());
        int y = 0;
        readIntensities(entry.item->imageFile, decodeOptions().pageMode, [&](std::span<const float> row) {
            for (const auto& [objectIndex, x0, x1] : spansByRow[y]) {
                PixelSums& sum = sums[objectIndex];
                for (int x = x0; x < x1; ++x) sum = {sum.x + x, sum.y + y, sum.intensity + row[x]};
            }
            ++y;
        });
        return sums;
    }

    std::vector<std::string> rows_;
};

}  // namespace

DatasetFormat makeMeasurementsFormat() {
    return {"measurements", i18n::trLater("Object measurements (CSV)"), nullptr, makeWriter<MeasurementsWriter>, false,
            ".csv"};
}

}  // namespace dn
