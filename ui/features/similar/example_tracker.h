#pragma once

#include <QObject>

#include "core/review/examples.h"
#include "ui/common/job_runner.h"

namespace dn::ui {

class Document;
class Workspace;

/// Keeps the project's labels available as examples. They are read and converted in the background.
class ExampleTracker : public QObject {
    Q_OBJECT

public:
    explicit ExampleTracker(Workspace& workspace);

    /// Reads the examples again. Nullopt discards them and ends the tracking.
    void setKind(std::optional<ExampleKind> kind);
    std::optional<ExampleKind> kind() const { return kind_; }

    /// The next two are outdated while this is true.
    bool isBusy() const { return pendingJobCount_ > 0; }
    const ExampleList& examples() const { return examples_; }

    /// The labels of the displayed image, which may be empty. Null if there is no image.
    const std::shared_ptr<const ImageExamples>& currentExamples() const { return currentExamples_; }

signals:
    /// The tracker is up to date again.
    void changed();

private:
    enum class Cause : std::uint8_t { opened, edited };

    void readProject();
    void readCurrentImage();
    void readDocument(const Document& document, Cause cause);
    void updateImage(const std::shared_ptr<const ImageExamples>& image, Cause cause);
    void enqueueJob(JobRunner::Job job);

    Workspace& workspace_;
    std::optional<ExampleKind> kind_;
    /// The settings that `examples_` depend on.
    std::pair<ClassLookupTable<ClassId>, std::optional<ClassId>> classSettings_{};
    ExampleList examples_;
    std::shared_ptr<const ImageExamples> currentExamples_;
    int pendingJobCount_ = 0;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
