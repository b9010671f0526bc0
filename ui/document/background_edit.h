#pragma once

#include "core/project/editing/label_editor.h"
#include "ui/common/job_runner.h"
#include "ui/document/edit.h"

namespace dn::ui {

/// Returns a queued edit whose change is computed on `jobRunner`, from a copy of the labels, once the earlier edits are
/// applied. `commit` then runs on the GUI thread, like Edit::apply.
Edit makeBackgroundEdit(JobRunner& jobRunner, const QString& text,
                        const std::function<LabelChange(const LabelEditor&, const std::vector<Box>& approvedBoxes,
                                                        const ProjectSettings&)>& computeChange,
                        const std::function<QString(Document&, LabelChange)>& commit);

}  // namespace dn::ui
