#pragma once

namespace dn::ui {

struct ToolContext;

/// Waits in a modal dialog, with the event loop running, until no image has a queued edit. The user may discard them
/// instead. False if the user cancels or an edit fails meanwhile; the caller must then not proceed.
bool waitForQueuedEdits(const ToolContext& context);

}  // namespace dn::ui
