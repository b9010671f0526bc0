# The plug-in with our CUDA kernels. It is left out unless nvcc can really compile them and LibTorch has CUDA support.
set(architectures 75-virtual 80-real 90-real)  # The driver compiles the PTX for any other GPU from Turing on.
set(kernel_source "${PROJECT_SOURCE_DIR}/core/kernels/cuda/plugin/launch.cu")

# find_program's validator. nvcc rejects host compilers newer than itself, and headers that they bring.
function(deconvnet_check_host_compiler is_valid compiler)
    execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${compiler}" -std=c++20 --expt-relaxed-constexpr
            -arch=compute_75 "-I${PROJECT_SOURCE_DIR}" --shared -Xcompiler=-fPIC "${kernel_source}"
            -o "${CMAKE_CURRENT_BINARY_DIR}/nvcc_check.so"
        RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
    if(NOT status EQUAL 0)
        message(CONFIGURE_LOG "nvcc failed with the host compiler ${compiler}:\n${errors}")
        set(${is_valid} FALSE PARENT_SCOPE)
    endif()
endfunction()

if(NOT DECONVNET_CUDA OR NOT EXISTS "${LibTorch_LIBRARY_DIR}/libtorch_cuda.so")
    return()
endif()
find_package(CUDAToolkit 13 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    message(NOTICE "Building without our CUDA kernels, which need nvcc 13; a GPU still works through LibTorch's")
    return()
endif()

find_program(DECONVNET_CUDA_HOST_COMPILER
    NAMES ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX} "${CMAKE_CXX_COMPILER}" g++-15 g++-14 g++-13 g++-12
    VALIDATOR deconvnet_check_host_compiler DOC "The first compiler with which nvcc builds our kernels")
if(NOT DECONVNET_CUDA_HOST_COMPILER)
    message(NOTICE "Building without our CUDA kernels: ${CUDAToolkit_NVCC_EXECUTABLE} works with neither "
        "${CMAKE_CXX_COMPILER} nor g++-12 to g++-15 (see CMakeFiles/CMakeConfigureLog.yaml). "
        "Set CUDAHOSTCXX to a compiler that it accepts. A GPU still works through LibTorch's kernels.")
    return()
endif()

set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
set(CMAKE_CUDA_HOST_COMPILER "${DECONVNET_CUDA_HOST_COMPILER}")
set(ENV{CUDAHOSTCXX} "${DECONVNET_CUDA_HOST_COMPILER}")  # It would override the variable.
set(CMAKE_CUDA_ARCHITECTURES ${architectures})
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)

# A target of its own, because the project's C++ warning flags and standard do not apply to nvcc.
add_library(dn_cuda_kernels OBJECT "${kernel_source}")
target_include_directories(dn_cuda_kernels PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(dn_cuda_kernels PRIVATE --expt-relaxed-constexpr)
set_target_properties(dn_cuda_kernels PROPERTIES CUDA_RUNTIME_LIBRARY None UNITY_BUILD OFF)

deconvnet_plugin(cuda FOR dn_nn FILES nn/ops/cuda/plugin/*.cpp
    LIBRARIES dn_cuda_kernels LibTorch::cpu "${LibTorch_LIBRARY_DIR}/libtorch_cuda.so"
        "${LibTorch_LIBRARY_DIR}/libc10_cuda.so" CUDA::cudart)
set_target_properties(deconvnet-cuda PROPERTIES CUDA_RUNTIME_LIBRARY None)
