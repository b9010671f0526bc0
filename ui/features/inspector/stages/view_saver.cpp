#include "ui/features/inspector/stages/view_saver.h"

#include <QFileDialog>
#include <QSettings>
#include <QStandardPaths>

#include "core/image/resample.h"
#include "core/io/image_file.h"
#include "core/platform/output_policy.h"
#include "core/platform/qt_path.h"
#include "ui/common/widgets/output_confirmation.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/image_conversion.h"

namespace dn::ui {
namespace {

Image renderClassOverlay(const ImagePyramid& pyramid, const ClassOverlay& classOverlay, std::uint8_t fillAlpha) {
    Raster<std::uint32_t> pixels(pyramid.image()->size());
    const RenderTarget frame{pixels.data(), pixels.width(), pixels.bounds()};
    pyramid.draw(frame, {});
    classOverlay.draw(frame, fillAlpha);
    return fromQImage(
        QImage(reinterpret_cast<const uchar*>(pixels.data()), pixels.width(), pixels.height(), QImage::Format_RGB32));
}

}  // namespace

ViewSaver::ViewSaver(const InspectionState& inspection, const MaskStyle& style, QWidget* window)
    : QObject(window), inspection_(inspection), style_(style), window_(window) {}

ViewSaver::~ViewSaver() { jobRunner_.waitForJobs(); }

ClassOverlay ViewSaver::makeCurrentOverlay() const {
    const View view = inspection_.view();
    const bool hasStageMap = inspection_.findStage(view) && hasClassMap(view);
    ClassOverlay classOverlay = hasStageMap ? makeViewOverlay(view, inspection_) : makeResultOverlay(inspection_);
    if (!classOverlay.ids) emit inspection_.workspace().statusMessage(tr("There is no prediction to save yet."));
    return classOverlay;
}

void ViewSaver::saveMask() {
    const ClassOverlay classOverlay = makeCurrentOverlay();
    if (!classOverlay.ids) return;
    const SegmentationController& segmentation = inspection_.segmentationController();
    // For a tiled image a stage covers only one tile, so the other pixels are unknown.
    const ClassId fillId =
        segmentation.isTiled()
            ? ignoreId
            : findBackgroundId(inspection_.modelManager().model()->info().classes).value_or(ignoreId);
    save("mask", tr("PNG (*.png)"), [=, size = segmentation.image()->size()](const std::filesystem::path& file) {
        requirePngExtension(file);
        LabelMap mask(size, fillId);
        mask.paste(resampleIds(*classOverlay.ids, classOverlay.ids->bounds(), classOverlay.bounds.size()),
                   {classOverlay.bounds.x0, classOverlay.bounds.y0});
        writeLabelMap(file, mask, classOverlay.classes);
    });
}

void ViewSaver::saveOverlay() {
    const ClassOverlay classOverlay = makeCurrentOverlay();
    if (!classOverlay.ids) return;
    save("overlay", tr("Pictures (*.png *.jpg)"),
         [classOverlay, pyramid = inspection_.workspace().navigator().document()->pyramid(),
          fillAlpha = style_.computeFillAlpha()](const std::filesystem::path& file) {
             writeImage(file, renderClassOverlay(*pyramid, classOverlay, fillAlpha));
         });
}

void ViewSaver::saveImage(const QImage& image, const QString& nameSuffix) {
    save(nameSuffix, tr("Pictures (*.png *.jpg)"),
         [image](const std::filesystem::path& file) { writeImage(file, fromQImage(image)); });
}

void ViewSaver::save(const QString& nameSuffix, const QString& filter, WriteFunction write) {
    Workspace& workspace = inspection_.workspace();
    if (workspace.navigator().document() == nullptr) return;
    const std::filesystem::path imagePath =
        workspace.session().project()->imageFile(workspace.navigator().document()->name());

    // Default to a directory outside the project, where the file would be listed as another image to label.
    const QString key = "stages/save-folder";
    const QDir directory =
        QSettings().value(key, QStandardPaths::writableLocation(QStandardPaths::HomeLocation)).toString();
    QFileDialog dialog(window_, tr("Save as"),
                       directory.filePath(toQString(imagePath.stem()) + '-' + nameSuffix + ".png"), filter);
    OutputConfirmation::prepareSaveDialog(dialog);
    dialog.setDefaultSuffix("png");
    if (dialog.exec() != QDialog::Accepted) return;
    const std::filesystem::path file = toPath(dialog.selectedFiles().constFirst());
    QSettings().setValue(key, toQString(file.parent_path()));

    // The project's images are its labels' inputs, so the view may replace none of them.
    std::vector<std::filesystem::path> inputs{imagePath};
    const auto name = resolvePath(file).lexically_relative(resolvePath(workspace.session().project()->directory()));
    if (workspace.navigator().images().contains(name.generic_string())) inputs.push_back(file);
    OutputConfirmation::confirmWrite(window_, file, inputs, [this, &workspace, file, write = std::move(write)](bool) {
        jobRunner_.enqueueJob(
            [&workspace, file, write](const Task&) -> JobRunner::Callback {
                write(file);
                return [&workspace, file] { emit workspace.statusMessage(tr("Saved %1").arg(toQString(file))); };
            },
            [this](const QString& reason) { showWarning(window_, tr("Not saved"), reason); });
    });
}

}  // namespace dn::ui
