#pragma once

class QAction;

namespace dn::ui {

class InspectionState;
struct FeatureContext;
class ViewSaver;

/// Adds the inspector's panel and its tool. Returns the action that shows and hides the panel.
QAction* addInspector(const FeatureContext& context, InspectionState& inspection, ViewSaver& saver);

}  // namespace dn::ui
