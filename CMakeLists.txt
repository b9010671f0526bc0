cmake_minimum_required(VERSION 4.4)
project(DeconvNetWorkbench VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "GCC 16 or later is required, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
        "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to its g++, and delete ${CMAKE_BINARY_DIR}/CMakeCache.txt.")
endif()

option(DECONVNET_GUI "Build the window; without it only the command line is built" ON)
option(DECONVNET_TESTS "Build the tests" ON)
option(DECONVNET_CUDA "Build our own CUDA kernels, where nvcc 13 works" ON)
option(DECONVNET_PCH "Precompile the LibTorch and Qt headers" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # Scanning would turn off unity builds.
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

cmake_file_api(QUERY API_VERSION 1 CODEMODEL 2.9)  # For .ci/lint, which compares includes with links.

include(Dependencies)
include(Targets)

add_subdirectory(core)
if(DECONVNET_GUI)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
include(Install)
if(DECONVNET_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
