#pragma once

#include <QWidget>

#include "ui/features/training/run_list_model.h"

namespace dn::ui {

/// Base class for a page that displays the current run. It updates only while visible.
class RunPage : public QWidget {
public:
    explicit RunPage(const RunListModel& runs) : runs_(runs) {
        connect(&runs, &RunListModel::updated, this, [this] {
            if (isVisible()) showCurrentRun();
        });
    }

protected:
    /// If there is no current run, `run` is an empty placeholder.
    virtual void showRun(const Run& run) = 0;

    void showCurrentRun() {
        static const Run emptyRun{.history = std::make_shared<RunHistory>()};
        showRun(runs_.currentRun() != nullptr ? *runs_.currentRun() : emptyRun);
    }

    void showEvent(QShowEvent* /*event*/) override { showCurrentRun(); }

private:
    const RunListModel& runs_;
};

}  // namespace dn::ui
