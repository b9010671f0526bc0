# Defines LibTorch::cpu. PyTorch's own package file demands a CUDA toolkit, so only the CPU half is linked here and
# core/nn/runtime.cpp loads the CUDA half at run time. LibTorch_ROOT, a CMake or environment variable, names a LibTorch
# directory or a wheel's torch/; by default it is the one that ./run installs.
if(NOT "$ENV{LibTorch_ROOT}" STREQUAL "")
    set(LibTorch_ROOT "$ENV{LibTorch_ROOT}" CACHE PATH "A LibTorch of your own" FORCE)
endif()
if(LibTorch_ROOT)
    set(directory "${LibTorch_ROOT}")
else()
    set(directory "${DECONVNET_CACHE}/libtorch-2.16.0/torch")
endif()

# Searched afresh each time, and in that directory alone, so that headers and libraries are always of one release.
foreach(part INCLUDE_DIR CPU_LIBRARY C10_LIBRARY)
    unset(LibTorch_${part} CACHE)
endforeach()
find_path(LibTorch_INCLUDE_DIR ATen/ATen.h PATHS "${directory}/include" NO_DEFAULT_PATH)
find_library(LibTorch_CPU_LIBRARY torch_cpu PATHS "${directory}/lib" NO_DEFAULT_PATH)
find_library(LibTorch_C10_LIBRARY c10 PATHS "${directory}/lib" NO_DEFAULT_PATH)
set(LibTorch_LIBRARY_DIR "${directory}/lib")

set(LibTorch_VERSION 0)
foreach(header torch/csrc/api/include/torch/version.h torch/headeronly/version.h)
    if(EXISTS "${LibTorch_INCLUDE_DIR}/${header}")
        file(READ "${LibTorch_INCLUDE_DIR}/${header}" text)
        if(text MATCHES "#define TORCH_VERSION_MAJOR ([0-9]+).*#define TORCH_VERSION_MINOR ([0-9]+)")
            set(LibTorch_VERSION "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
        endif()
    endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
    REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_C10_LIBRARY LibTorch_INCLUDE_DIR
    VERSION_VAR LibTorch_VERSION
    REASON_FAILURE_MESSAGE "Looked in ${directory}. Use ./run build, or set LibTorch_ROOT to a LibTorch of your own.")

if(LibTorch_FOUND AND NOT TARGET LibTorch::cpu)
    add_library(LibTorch::cpu INTERFACE IMPORTED)
    target_include_directories(LibTorch::cpu INTERFACE
        "${LibTorch_INCLUDE_DIR}" "${LibTorch_INCLUDE_DIR}/torch/csrc/api/include")
    target_link_libraries(LibTorch::cpu INTERFACE "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
endif()
