#include <mutex>
#include <opencv2/ximgproc/structured_edge_detection.hpp>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/image/mat.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/inference/proposals/edges.h"

namespace dn {
namespace {

using Forest = cv::Ptr<cv::ximgproc::StructuredEdgeDetection>;

/// OpenCV divides by these values and indexes these lists without validating them.
bool isValidForestFile(const cv::FileStorage& file) {
    const cv::FileNode options = file["options"];
    const auto isPositive = [&](const char* name) { return options[name].isInt() && options[name].real() > 0; };
    const auto hasEntryPerTree = [&](const char* name) {
        return file[name].isSeq() && static_cast<double>(file[name].size()) == options["numberOfTrees"].real();
    };
    return std::ranges::all_of(std::array{"stride", "shrinkNumber", "patchSize", "patchInnerSize", "numberOfTrees",
                                          "numberOfTreesToEvaluate", "numberOfGradientOrientations"},
                               isPositive) &&
           std::ranges::all_of(std::array{"childs", "featureIds", "thresholds"}, hasEntryPerTree) &&
           file["edgeBoundaries"].isSeq() && file["edgeBins"].isSeq();
}

Forest readForest(const std::filesystem::path& model) {
    const Message errorMessage = i18n::tr("not a structured edge model in OpenCV's format (model.yml.gz)");
    if (!std::filesystem::is_regular_file(model)) throw Error(model, i18n::tr("no such file"));
    try {
        if (!isValidForestFile(cv::FileStorage(model.string(), cv::FileStorage::READ)))
            throw Error(model, errorMessage);
        return cv::ximgproc::createStructuredEdgeDetection(model.string());
    } catch (const cv::Exception&) {
        throw Error(model, errorMessage);
    }
}

Forest getCachedForest(const std::filesystem::path& model) {
    static std::mutex mutex;
    static std::pair<std::filesystem::path, Forest> cache;
    const std::scoped_lock lock(mutex);
    if (cache.first != model) cache = {model, readForest(model)};
    return cache.second;
}

}  // namespace

void validateEdgeModel(const std::filesystem::path& model) {
    if (!model.empty()) getCachedForest(model);
}

EdgeMap detectStructuredEdges(const Image& image, const std::filesystem::path& model) {
    const Forest forest = getCachedForest(model);
    cv::Mat floatImage;
    asMat(image).convertTo(floatImage, CV_32F, 1.0 / 255);
    cv::Mat1f rawEdges;
    EdgeMap edges;
    forest->detectEdges(floatImage, rawEdges);
    forest->computeOrientation(rawEdges, edges.orientation);
    forest->edgesNms(rawEdges, edges.orientation, edges.strength);
    return edges;
}

}  // namespace dn
