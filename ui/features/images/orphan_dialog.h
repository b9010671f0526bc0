#pragma once

#include <QCoreApplication>
#include <QDialog>

#include "ui/document/workspace.h"

class QLabel;
class QListWidget;
class QPushButton;

namespace dn::ui {

/// Lists the labels whose image is missing, and relinks or drops them.
class OrphanDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(OrphanDialog)

public:
    OrphanDialog(Workspace& workspace, QWidget* parent);

private:
    void listOrphans();
    void listCandidates();
    void updateButtons();

    /// Calls `change` for each selected orphan, and shows the message that the last call returns.
    void changeOrphans(const std::function<QString(const Project&, const std::string& storedName)>& change);

    Workspace& workspace_;
    QListWidget* orphanList_;
    QListWidget* imageList_;
    QLabel* messageLabel_;
    QPushButton* relinkButton_;
    QPushButton* dropButton_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
