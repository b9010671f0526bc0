#pragma once

#include <QWidget>
#include <filesystem>

#include "ui/canvas/label_layers.h"
#include "ui/common/job_runner.h"
#include "ui/features/inspector/stages/class_overlay.h"

namespace dn::ui {

/// Asks for a file name, and saves the current view to it on a worker thread. If the view has no predicted class map,
/// the mask and the overlay use the final result.
class ViewSaver : public QObject {
    Q_OBJECT

public:
    ViewSaver(const InspectionState& inspection, const MaskStyle& style, QWidget* window);
    ~ViewSaver() override;

    /// Saves a palette PNG of the model's class ids, at the image's size.
    void saveMask();

    /// Saves the image at full resolution with the class overlay.
    void saveOverlay();

    /// `nameSuffix` is appended to the suggested file name.
    void saveImage(const QImage& image, const QString& nameSuffix);

private:
    using WriteFunction = std::function<void(const std::filesystem::path&)>;

    ClassOverlay makeCurrentOverlay() const;
    void save(const QString& nameSuffix, const QString& filter, WriteFunction write);

    const InspectionState& inspection_;
    const MaskStyle& style_;
    QWidget* window_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
