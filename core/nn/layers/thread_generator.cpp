#include "core/nn/layers/thread_generator.h"

#include <ATen/CPUGeneratorImpl.h>

namespace dn {
namespace {

thread_local std::optional<at::Generator> threadGenerator;

}  // namespace

std::optional<at::Generator> getThreadGenerator() { return threadGenerator; }

ThreadGeneratorScope::ThreadGeneratorScope(std::uint64_t seed) {
    threadGenerator = at::make_generator<at::CPUGeneratorImpl>(seed);
}

ThreadGeneratorScope::~ThreadGeneratorScope() { threadGenerator.reset(); }

}  // namespace dn
