#pragma once

#include <QString>
#include <cstdint>
#include <optional>
#include <span>

#include "core/inference/stage.h"

namespace dn::ui {

/// What a canvas shows: the user's editable labels, or a stage of the pipeline.
enum class View : std::uint8_t { labels, image, boxes, boxMask, aggregate, wholeImage, ensemble, crf };

struct ViewInfo {
    View view;
    const char* id;
    Qt::Key shortcut;
    const char* englishTitle;
    const char* englishHelp;

    QString title() const;
    QString help() const;
};

/// Returns the labels view, followed by the stage views in pipeline order.
std::span<const ViewInfo> listViews();
const ViewInfo& getViewInfo(View view);

/// Whether `view` assigns a class to each pixel, which a difference comparison requires.
inline bool hasClassMap(View view) { return view != View::image && view != View::boxes; }

/// Returns the stage that `view` needs, if any. `resultBranch` is the branch that the options select.
std::optional<Stage> getViewStage(View view, Branch resultBranch);

}  // namespace dn::ui
