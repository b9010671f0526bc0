#include "app/gui/features/features.h"

#include "ui/shell/main_window.h"

/// Declares and calls an entry function, so that it needs no header.
#define DN_INSTALL(add, argument) \
    void add(decltype(argument)); \
    (add)(argument)

#define DN_TOOL(add) DN_INSTALL(add, toolContext)
#define DN_FEATURE(add) DN_INSTALL(add, featureContext)
#define DN_SHELL_PART(add) DN_INSTALL(add, window)  // Only for ui/shell.

namespace dn::ui {

void installFeatures(MainWindow& window) {
    const FeatureContext& featureContext = window.featureContext();
    const ToolContext& toolContext = featureContext;

    DN_SHELL_PART(addOpenCommands);
    DN_FEATURE(addImportExportCommands);
    DN_SHELL_PART(addEditCommands);
    DN_FEATURE(addImageCommands);
    DN_SHELL_PART(addViewCommands);
    DN_SHELL_PART(addKeyboardUse);
    DN_FEATURE(addObjectCommands);
    DN_FEATURE(addBoxConversion);

    DN_TOOL(addPromptTool);
    DN_TOOL(addAcceptTool);
    DN_TOOL(addBrushTools);
    DN_TOOL(addPolygonTool);
    DN_TOOL(addPolylineTool);
    DN_TOOL(addWandTool);
    DN_TOOL(addFillTool);
    DN_TOOL(addSnapTool);
    DN_TOOL(addSplitTool);
    DN_TOOL(addSelectTool);
    DN_TOOL(addRectangleTool);

    DN_FEATURE(addImagePanel);
    DN_FEATURE(addClassPanel);
    DN_FEATURE(addObjectPanel);
    DN_FEATURE(addReadingCommand);
    DN_FEATURE(addPredictions);
    DN_FEATURE(addSuggestionTags);
    DN_FEATURE(addStages);  // After the tools, because it synchronizes them with the views.
    DN_FEATURE(addSimilarityCommands);
    DN_FEATURE(addPromptModelControls);
    DN_FEATURE(addTraining);

    DN_SHELL_PART(addEditBarriers);  // After the actions that the barriers guard.
    DN_SHELL_PART(addEditQueueView);
    DN_SHELL_PART(addStatusLine);
    DN_SHELL_PART(addClosingCommands);  // The last entries of their menus.
}

}  // namespace dn::ui
