#pragma once

#include <functional>

/// Plug-in entry point: captures the GPU work of `function` as a CUDA graph, and sets `replay` to launch it. `function`
/// is called more than once and must not synchronize with the GPU. Host values that it uses become constants in the
/// graph.
extern "C" void deconvnetCapture(const std::function<void()>& function, std::function<void()>& replay);
