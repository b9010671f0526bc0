#pragma once

#include <QDeadlineTimer>
#include <QElapsedTimer>

#include "ui/features/training/run_list_model.h"

namespace dn::ui {

struct FeatureContext;

/// Makes the newest weights of an active run the model that suggestions come from. Each reload also segments the image
/// again, on the processors that the trainer uses, so reloads are limited to a fifth of the time.
class RunPreview {
public:
    explicit RunPreview(const FeatureContext& context) : context_(context) {}

    /// Call after each poll of an active run.
    void updateWeights(const Run& run);

private:
    const FeatureContext& context_;
    std::optional<std::filesystem::file_time_type> loadedModelTime_;
    QElapsedTimer reloadTimer_;  ///< Valid from the start of a reload until its segmentation has finished.
    QDeadlineTimer nextReloadDeadline_;
};

}  // namespace dn::ui
