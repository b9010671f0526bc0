#include <mpi.h>

#include "core/platform/mpi/channel.h"

namespace dn {
namespace {

/// Return codes are not checked, since MPI's default error handler aborts the job.
class MpiChannel : public Channel {
public:
    MpiChannel() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    }

    int rankCount() const override {
        int count = 0;
        MPI_Comm_size(MPI_COMM_WORLD, &count);
        return count;
    }

    void startBroadcast(void* bytes, int count) override {
        MPI_Ibcast(bytes, count, MPI_BYTE, 0, MPI_COMM_WORLD, &request_);
    }

    void startSum(float* values, int count) override {
        MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD, &request_);
    }

    bool isDone() override {
        int done = 0;
        MPI_Test(&request_, &done, MPI_STATUS_IGNORE);
        return done != 0;
    }

    void close() override { MPI_Finalize(); }

private:
    MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace
}  // namespace dn

dn::Channel* deconvnetOpenChannel() {
    static dn::MpiChannel channel;
    return &channel;
}
