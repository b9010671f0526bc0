#pragma once

class QWidget;

namespace dn::ui {

struct FeatureContext;
class RunListModel;

// The pages for the current run, other than the charts. Each reads its files only while visible.

/// Shows a few validation images with their ground truth and their prediction at a selectable validation step.
QWidget* makePreviewPage(const RunListModel& runs);

/// Shows the best validation's confusion matrix. Selecting a cell lists and opens the images that contribute to it.
QWidget* makeConfusionPage(const RunListModel& runs, const FeatureContext& context);

QWidget* makeExamplesPage(const RunListModel& runs);

/// Shows the run's command line and the trainer's output.
QWidget* makeLogPage(const RunListModel& runs);

}  // namespace dn::ui
