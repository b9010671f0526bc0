# Where ./run keeps what it installs outside the system's packages.
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(DECONVNET_CACHE "$ENV{XDG_CACHE_HOME}/deconvnet")
else()
    set(DECONVNET_CACHE "$ENV{HOME}/.cache/deconvnet")
endif()

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
# By its flag rather than its path, so that CMake does not warn that LibTorch's own libgomp may serve instead.
set_target_properties(OpenMP::OpenMP_CXX PROPERTIES INTERFACE_LINK_LIBRARIES -fopenmp)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui)
find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc)
find_package(Ximgproc REQUIRED)
find_package(CURL 7.84 REQUIRED)  # Earlier ones send the token to a redirect target on another port or scheme.
find_package(hwy REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LibTorch 2.11 REQUIRED)

# Optional: without it, training runs on one rank.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(DECONVNET_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport LinguistTools)
    find_package(QCustomPlotQt6 REQUIRED)
endif()
if(DECONVNET_TESTS)
    find_package(Qt6 REQUIRED COMPONENTS Test Network)
endif()
