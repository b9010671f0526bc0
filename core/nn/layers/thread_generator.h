#pragma once

#include <ATen/core/Generator.h>

#include <optional>

namespace dn {

/// Returns the generator that dropout uses on this thread, or nullopt for the device's default one.
std::optional<at::Generator> getThreadGenerator();

/// RAII guard that gives this thread its own CPU generator. Concurrent forward passes would otherwise draw from the
/// default generator in an arbitrary order.
class ThreadGeneratorScope {
public:
    explicit ThreadGeneratorScope(std::uint64_t seed);
    ThreadGeneratorScope(const ThreadGeneratorScope&) = delete;
    ThreadGeneratorScope& operator=(const ThreadGeneratorScope&) = delete;
    ~ThreadGeneratorScope();
};

}  // namespace dn
