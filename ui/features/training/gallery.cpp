#include "ui/features/training/gallery.h"

#include "core/io/image_file.h"
#include "core/platform/qt_path.h"
#include "ui/canvas/rendering/overlay.h"
#include "ui/document/image_conversion.h"

namespace dn::ui {

QImage renderLabelOverlay(const Image& image, const LabelMap& labels, const ClassTable& classes) {
    QImage rendering = toQImage(image);
    Overlay overlay{.ids = &labels, .imageBox = image.bounds()};
    for (const ClassInfo& info : classes) {
        if (!isSameClassName(info.name, "background")) overlay.styles[info.id] = {info.color, 130, true};
    }
    drawOverlay({reinterpret_cast<std::uint32_t*>(rendering.bits()), image.width(), image.bounds()}, overlay);
    return rendering;
}

std::vector<CaptionedImage> readExampleSheets(const RunDirectory& run) {
    std::vector<CaptionedImage> sheets;
    if (!exists(run.examplesDirectory())) return sheets;
    for (const std::filesystem::path& name : listImages(run.examplesDirectory())) {
        sheets.push_back({Gallery::tr("Stage “%1”").arg(toQString(name.stem())),
                          toQImage(readImage(run.examplesDirectory() / name))});
    }
    return sheets;
}

Gallery::Gallery(Flow direction) {
    setViewMode(IconMode);
    setFlow(direction);
    setWrapping(false);
    setMovement(Static);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerPixel);
    setTextElideMode(Qt::ElideMiddle);
    setSpacing(2);
}

void Gallery::setImages(const std::vector<CaptionedImage>& images) {
    // Items are reused, so that a newer prediction does not move the scroll bar.
    while (count() > std::ssize(images)) delete takeItem(count() - 1);
    for (int row = 0; row < std::ssize(images); ++row) {
        if (row == count()) addItem(new QListWidgetItem);
        item(row)->setText(images[row].caption);
        item(row)->setData(Qt::UserRole, images[row].image);
    }
    rescaleImages();
}

void Gallery::rescaleImages() {
    // Always reserve space for the scroll bar; otherwise showing and hiding it would cause an endless resize loop.
    const int margin = style()->pixelMetric(QStyle::PM_ScrollBarExtent) + 18;
    const int unbounded = 4096;
    const QSize maxIconSize = flow() == LeftToRight
                                  ? QSize(unbounded, std::max(32, height() - margin - fontMetrics().height()))
                                  : QSize(std::max(32, width() - margin), unbounded);
    setIconSize(maxIconSize);
    for (int row = 0; row < count(); ++row) {
        const auto image = item(row)->data(Qt::UserRole).value<QImage>();
        QPixmap scaledPixmap = QPixmap::fromImage(
            image.scaled(maxIconSize * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
        scaledPixmap.setDevicePixelRatio(devicePixelRatioF());
        item(row)->setData(Qt::DecorationRole, scaledPixmap);
    }
}

void Gallery::resizeEvent(QResizeEvent* event) {
    rescaleImages();
    QListWidget::resizeEvent(event);
}

}  // namespace dn::ui
