#pragma once

#include <string>

namespace dn {

/// The index of a process among those of one MPI launch.
struct RankInfo {
    int index = 0;
    int count = 1;
    int localIndex = 0;  ///< Index among the ranks on the same node.
};

/// Reads the rank from the environment variables of Open MPI's mpirun or Slurm's srun, without loading MPI. Returns
/// rank 0 of 1 under neither launcher, and also in an interactive Slurm shell or batch script, regardless of inherited
/// variables.
RankInfo detectRank();

/// Returns an id that is shared by all ranks of one mpirun job or srun step, and differs between launches.
std::string getLaunchId();

}  // namespace dn
