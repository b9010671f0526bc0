#pragma once

#include "core/project/editing/region.h"
#include "ui/inference/encoding_request.h"

namespace dn::ui {

class EncodingCache;

/// One thread for each stage of a prompt, so that the refinement of queued prompts does not delay a new prompt's first
/// mask.
struct PromptJobRunners {
    JobRunner decoder;
    JobRunner candidates;
    JobRunner refinement;
};

/// What the prompt model has computed for one prompt.
struct PromptTrace {
    std::shared_ptr<const Image> image;
    std::shared_ptr<const MaskCandidates> candidates;  ///< Null until the prompt model has answered.
    int selectedIndex = 0;
    std::shared_ptr<const CroppedMask> refinedMask;  ///< Null unless the selected candidate has been refined.
};

/// The mask of one prompt, which improves in stages: the preview from the segmentation model's decoder, the prompt
/// model's candidate, and its refinement. Create it with std::make_shared; destroying it cancels the jobs.
class PromptRequest : public QObject, public std::enable_shared_from_this<PromptRequest> {
    Q_OBJECT

public:
    /// At least one of `decoderEncodings` and `encodingRequest` is set.
    struct Sources {
        std::shared_ptr<const Image> image;
        std::shared_ptr<EncodingCache> decoderEncodings;
        Box decoderWindow;
        std::shared_ptr<EncodingRequest> encodingRequest;  ///< If null, the decoder's mask is final.
        std::shared_ptr<const EncodedImage> guide;
    };

    /// `candidateIndex` overrides the prompt model's best candidate.
    PromptRequest(PromptJobRunners& jobRunners, Prompt prompt, std::optional<int> candidateIndex)
        : jobRunners_(jobRunners), prompt_(std::move(prompt)), candidateIndex_(candidateIndex) {}

    void start(Sources sources);
    /// Finishes without a model.
    void finish(Region region) { setMask(std::move(region), true); }
    void fail(const QString& reason);

    /// Replaces the mask with that element of trace().candidates, and refines it.
    void selectCandidate(int index);

    const Prompt& prompt() const { return prompt_; }
    const PromptTrace& trace() const { return trace_; }

    /// Whether region() is final.
    bool isFinished() const { return finished_; }
    /// The best mask so far. After an error it is that of an earlier stage, if there is one.
    const Region& region() const { return region_; }
    const std::optional<QString>& error() const { return error_; }

signals:
    /// Emitted for each provisional mask, and before `finished`.
    void maskChanged();
    void finished();
    void noticeReported(const QString& message);

private:
    void startDecoder();
    void onEncodingFinished();
    void setCandidate(int index, Region region);
    void onPromptModelFailed(const QString& reason);
    void setMask(Region region, bool isFinal);
    void notifyReceivers(bool isFinal);

    PromptJobRunners& jobRunners_;
    Prompt prompt_;
    std::optional<int> candidateIndex_;
    Sources sources_;
    PromptTrace trace_;
    bool isDecoderRunning_ = false;
    bool finished_ = false;
    Region region_;
    std::optional<QString> error_;
    JobScope jobs_{[this](const QString& message) { emit noticeReported(message); }};
};

}  // namespace dn::ui
