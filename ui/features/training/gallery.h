#pragma once

#include <QImage>
#include <QListWidget>
#include <vector>

#include "core/domain/class_table.h"
#include "core/runs/run_directory.h"

namespace dn::ui {

struct CaptionedImage {
    QString caption;
    QImage image;
};

/// Returns `image` with the class colors of `labels` blended over it; `labels` may have a different size. Thread-safe.
QImage renderLabelOverlay(const Image& image, const LabelMap& labels, const ClassTable& classes);

/// Reads each stage's contact sheet of augmented examples.
std::vector<CaptionedImage> readExampleSheets(const RunDirectory& run);

/// A scrollable row or column of captioned images, scaled to the row's height or the column's width.
class Gallery : public QListWidget {
    Q_OBJECT

public:
    explicit Gallery(Flow direction);

    void setImages(const std::vector<CaptionedImage>& images);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void rescaleImages();
};

}  // namespace dn::ui
