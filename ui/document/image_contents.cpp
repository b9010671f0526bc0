#include "ui/document/image_contents.h"

#include "core/io/image_file.h"
#include "core/io/intensity.h"
#include "core/project/storage/fingerprint_cache.h"
#include "ui/common/async_release.h"
#include "ui/document/document.h"

namespace dn::ui {
namespace {

Revision makeUnpaintedRevision(Size size, ImageStatus status) {
    return {.base = std::make_shared<const LabelLayers>(makeUnpaintedLayers(size)), .status = status};
}

}  // namespace

void requireLabeledSize(const std::filesystem::path& file, Size imageSize, Size labeledSize) {
    if (labeledSize == imageSize) return;
    const QString messageFormat = Document::tr("the image is now %1 × %2, but it was labelled at %3 × %4");
    throw Error(file, messageFormat.arg(imageSize.width)
                          .arg(imageSize.height)
                          .arg(labeledSize.width)
                          .arg(labeledSize.height)
                          .toStdString());
}

LabelState LabelState::read(const Project& project, const std::string& name, Size imageSize) {
    // A larger file would delay the image, so the first save hashes it.
    constexpr std::uint64_t maxHashedBytes = 64'000'000;
    const auto status = readImageFileStatus(project.imageFile(name));
    StoredBase storedBase;
    if (status && status->fileSize <= maxHashedBytes) storedBase.fingerprint = project.computeFingerprint(name);
    storedBase.digest = project.labelFiles(name, storedBase.fingerprint).computeDigest();
    Annotation stored = project.readAnnotation(name, &storedBase.report);
    if (!isLabeled(stored.status)) return {makeUnpaintedRevision(imageSize, stored.status), storedBase};
    requireLabeledSize(project.imageFile(name), imageSize, stored.layers.size());
    const RecordId nextObjectId = stored.layers.objects.nextId();
    return {{makeSharedWithAsyncRelease<LabelLayers>(std::move(stored.layers)),
             {},
             stored.status,
             stored.approvedBoxes,
             nextObjectId},
            storedBase};
}

ImageContents ImageContents::read(const Project& project, const std::string& name, DecodeOptions decodeOptions,
                                  const std::optional<LabelState>& cachedState) {
    ImageContents contents;
    const std::filesystem::path file = project.imageFile(name);
    if (decodeOptions.intensity.empty())
        decodeOptions.intensity = contents.measuredIntensity = measureIntensity({file}, decodeOptions.pageMode, {});
    contents.pyramid =
        makeSharedWithAsyncRelease<ImagePyramid>(makeSharedWithAsyncRelease<Image>(readImage(file, decodeOptions)));
    const Size size = contents.pyramid->image()->size();
    try {
        contents.state = cachedState ? *cachedState : LabelState::read(project, name, size);
        requireLabeledSize(file, size, contents.state.revision.size());
    } catch (const Error& error) {
        contents.labelLoadError = QString::fromUtf8(error.what());
        contents.state = {makeUnpaintedRevision(size, ImageStatus::inProgress)};
    }
    contents.labelEditor = LabelEditor(contents.state.revision.buildLayers());

    try {
        auto prediction = project.readPrediction(name);
        if (prediction && prediction->labels.classes.size() == size) {
            contents.prediction = makeSharedWithAsyncRelease<StoredPrediction>(std::move(*prediction));
        }
    } catch (const Error&) {
        contents.prediction = nullptr;  // A corrupt prediction is not an error: it can be recomputed.
    }
    return contents;
}

}  // namespace dn::ui
