#include "core/training/data/label_statistics.h"

#include <array>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/image/objects.h"

namespace dn {
namespace {

// Lengths in model pixels. Thickness is 2 × area / perimeter: the width of a line, or the radius of a disc.
constexpr double thinObjectThickness = 6;
constexpr double targetObjectThickness = 16;
constexpr double targetObjectDiameter = 22;
/// An object below this fraction of its image's area is small. Images of small objects have no global layout to
/// preserve.
constexpr double smallObjectAreaFraction = 0.01;
constexpr double maxSparseForegroundFraction = 0.2;

double computeLabelQuantile(std::vector<double> values, double quantile) {
    const auto nth = values.begin() + static_cast<int>(quantile * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// The area and perimeter of each class in one image. Perimeters are counted in pixel edges.
struct BoundaryStatistics {
    std::array<double, 256> areas{};
    std::array<double, 256> perimeters{};
    /// Edges adjacent to another class, directly or across a thin ignored border.
    std::array<double, 256> sharedEdges{};

    explicit BoundaryStatistics(const LabelMap& classes) {
        std::vector<ScanState> columnStates(classes.width());
        for (int y = 0; y < classes.height(); ++y) {
            ScanState rowState;
            for (int x = 0; x < classes.width(); ++x) {
                ++areas[classes.at(x, y)];
                scanPixel(rowState, classes.at(x, y), x);
                scanPixel(columnStates[x], classes.at(x, y), y);
            }
        }
    }

    bool isScribbleAnnotation(std::optional<ClassId> background) const {
        double balance = 0;
        for (int id = 0; id < ignoreId; ++id)
            balance += id == background ? 0 : perimeters.at(id) - 2 * sharedEdges.at(id);
        return balance > 0;
    }

private:
    struct ScanState {
        ClassId previousId = ignoreId;
        ClassId lastLabeledId = ignoreId;
        int lastLabeledPosition = 0;
        int runLength = 0;  ///< Length of the run that ends at lastLabeledPosition.
    };

    void scanPixel(ScanState& state, ClassId id, int position) {
        constexpr int maxBorderWidth = 8;
        if (position > 0 && id != state.previousId) {
            ++perimeters[id];
            ++perimeters[state.previousId];
        }
        const bool continuesRun = std::exchange(state.previousId, id) == id;
        if (id == ignoreId) return;
        const int borderWidth = position - state.lastLabeledPosition - 1;
        if (id != state.lastLabeledId && state.lastLabeledId != ignoreId &&
            borderWidth <= std::min(maxBorderWidth, state.runLength / 2)) {
            ++sharedEdges[id];
            ++sharedEdges[state.lastLabeledId];
        }
        state = {id, id, position, continuesRun ? state.runLength + 1 : 1};
    }
};

struct LabelMeasurements {
    std::array<double, 256> areas{};
    std::array<double, 256> perimeters{};
    std::vector<double> fitZooms;  ///< For each image, the zoom that fits it into one window.
    std::vector<double> objectAreas;
    std::vector<double> objectSides;
    // By class id: the sums of the objects' area fractions, and of the small objects' alone.
    std::array<double, 256> objectCoverages{};
    std::array<double, 256> smallObjectCoverages{};
    bool hasInstanceLabels = false;

    void addImage(Labels labels, std::optional<ClassId> background) {
        const LabelMap& classes = labels.classes;
        const auto pixelCount = static_cast<double>(classes.size().area());
        const BoundaryStatistics boundaries(classes);
        if (boundaries.isScribbleAnnotation(background)) return;
        fitZooms.push_back(std::sqrt(defaultWorkingPixels / pixelCount));
        std::ranges::transform(areas, boundaries.areas, areas.begin(), std::plus());
        std::ranges::transform(perimeters, boundaries.perimeters, perimeters.begin(), std::plus());

        labelUnassignedComponents(labels, background);
        const std::vector<ObjectInfo> objects = listObjects(labels);
        // Small fragments are not objects, so exclude them from the connected components too.
        std::ranges::transform(classes.pixels(), labels.objects.pixels(), labels.classes.data(),
                               [](ClassId id, ObjectId objectId) { return objectId == 0 ? ignoreId : id; });
        hasInstanceLabels = hasInstanceLabels ||
                            objects.size() != std::ranges::max(labelConnectedComponents(classes, background).pixels());
        for (const ObjectInfo& object : objects) {
            const auto area = static_cast<double>(object.area);
            objectAreas.push_back(area);
            objectSides.push_back(object.box.longerSide());
            objectCoverages[object.classId] += area / pixelCount;
            if (area < smallObjectAreaFraction * pixelCount) smallObjectCoverages[object.classId] += area / pixelCount;
        }
    }

    bool hasMostlySmallObjects() const {
        return std::reduce(smallObjectCoverages.begin(), smallObjectCoverages.end()) >
               std::reduce(objectCoverages.begin(), objectCoverages.end()) / 2;
    }

    bool hasClassOfOnlySmallObjects() const {
        return std::ranges::any_of(std::views::zip(objectCoverages, smallObjectCoverages), [](const auto& coverages) {
            const auto [coverage, smallCoverage] = coverages;
            return coverage > 0 && smallCoverage == coverage;
        });
    }

    double computeForegroundFraction(std::optional<ClassId> background) const {
        const double labeledArea = std::accumulate(areas.begin(), areas.begin() + ignoreId, 0.0);
        return background ? 1 - areas.at(*background) / labeledArea : 1;
    }

    std::vector<double> computeThicknesses(std::optional<ClassId> background) const {
        // A perimeter counted in pixel edges overestimates the Euclidean length by this factor (4/π).
        constexpr double gridPerimeterFactor = 1.27;
        std::vector<double> result;
        for (int id = 0; id < ignoreId; ++id) {
            if (id != background && perimeters.at(id) > 0)
                result.push_back(2 * gridPerimeterFactor * areas.at(id) / perimeters.at(id));
        }
        return result;
    }
};

}  // namespace

LabelStatistics computeLabelStatistics(std::span<const Sample> samples, const ClassTable& classes, const Task& task) {
    constexpr int maxImageCount = 24;
    constexpr std::int64_t maxPixelCount = 30'000'000;
    const auto background = findBackgroundId(classes);
    LabelMeasurements measurements;
    int readCount = 0;
    std::int64_t pixelCount = 0;
    for (const Sample& sample : samples) {
        // Images without objects carry no information, so the limits are 8 times higher until an object is found.
        const int limitFactor = measurements.objectAreas.empty() ? 8 : 1;
        if (readCount++ >= limitFactor * maxImageCount || pixelCount >= limitFactor * maxPixelCount) break;
        task.throwIfStopped();
        try {
            Labels labels = sample.readLabels();
            pixelCount += labels.classes.size().area();
            measurements.addImage(std::move(labels), background);
        } catch (const Error&) {
            continue;
        }
    }
    const std::vector<double> thicknesses = measurements.computeThicknesses(background);
    if (thicknesses.empty() || measurements.objectAreas.empty()) return {};

    const double fitZoom = computeLabelQuantile(measurements.fitZooms, 0.5);
    const double lowerQuartileThickness = computeLabelQuantile(thicknesses, 0.25);
    const double medianThickness = computeLabelQuantile(thicknesses, 0.5);
    const double minThickness = std::ranges::min(thicknesses);
    // One thin or small class among large ones needs the detail too, unless the labels are of scenes.
    const bool hasSmallSparseClass =
        (minThickness * fitZoom < thinObjectThickness || measurements.hasClassOfOnlySmallObjects()) &&
        measurements.computeForegroundFraction(background) < maxSparseForegroundFraction;
    LabelStatistics statistics{.hasSmallObjects = medianThickness * fitZoom < thinObjectThickness ||
                                                  hasSmallSparseClass || measurements.hasMostlySmallObjects()};
    double zoom = std::min(1.0, thinObjectThickness / lowerQuartileThickness);
    if (statistics.hasSmallObjects) {
        // Upscaling adds no detail, but makes the smallest objects large enough to have a core.
        const double maxSmallObjectZoom = std::clamp(
            targetObjectDiameter / std::sqrt(computeLabelQuantile(measurements.objectAreas, 0.5) * 1.27), 1.0, 2.0);
        zoom = std::min(
            medianThickness < thinObjectThickness && !measurements.hasInstanceLabels ? 1 : maxSmallObjectZoom,
            std::max({fitZoom, targetObjectThickness / lowerQuartileThickness, thinObjectThickness / minThickness}));
    }
    // Snap to the native resolution if it is close, to avoid resampling.
    if (zoom > 0.8 && zoom < 1.25) zoom = 1;
    if (statistics.hasSmallObjects || zoom > 1.25 * fitZoom) statistics.scale.zoom = zoom;
    if (statistics.scale.zoom == 0) zoom = fitZoom;

    const double longSide = computeLabelQuantile(measurements.objectSides, 0.9) * zoom;
    const bool isLineLike = longSide > 20 * medianThickness * zoom && medianThickness * zoom < thinObjectThickness;
    statistics.hasInstances = measurements.hasInstanceLabels && !isLineLike;
    if (statistics.hasInstances) statistics.scale.overlap = std::clamp(static_cast<int>(1.2 * longSide), 56, 168);
    statistics.scale.minObjectArea = static_cast<int>(
        std::clamp(computeLabelQuantile(measurements.objectAreas, 0.05) * zoom * zoom / 2, 8.0, 200.0));
    return statistics;
}

}  // namespace dn
