#pragma once

namespace dn {

/// Interface of the MPI plug-in: one non-blocking collective operation at a time, polled with isDone().
class Channel {
public:
    virtual ~Channel() = default;

    virtual int rankCount() const = 0;
    virtual void startBroadcast(void* bytes, int count) = 0;
    virtual void startSum(float* values, int count) = 0;
    virtual bool isDone() = 0;

    /// Finalizes MPI. Blocks until every rank has called it.
    virtual void close() = 0;
};

}  // namespace dn

/// Call at most once per process.
extern "C" dn::Channel* deconvnetOpenChannel();
