#pragma once

#include <cstdint>
#include <string>

/// Operating system calls used by the networks and the trainer.
namespace dn::platform {

std::int64_t getPhysicalMemoryBytes();

/// Raises malloc's mmap and trim thresholds. Otherwise freed tensors are returned to the OS, and the next allocation
/// faults on every page.
void retainFreedMemory();

/// Makes all threads allocate from one heap; otherwise each retains its own freed memory. Call it before any thread
/// starts, in a program whose threads take turns at large jobs.
void useSingleHeap();

bool hasNvidiaDriver();

/// Loads libtorch_cuda permanently from the directory of the library that contains `cpuLibraryAddress`. Returns the
/// loader's error message, or an empty string on success.
std::string loadCudaLibrary(const void* cpuLibraryAddress);

/// Returns null unless NCCL was loaded as a dependency of libtorch_cuda.
void* findNcclSymbol(const char* name);

}  // namespace dn::platform
