# One library for each directory, in the order of the layers: each links only those above it, and includes only those
# that it links (.ci/lint includes).

deconvnet_library(domain DIRECTORIES domain PRIVATE OpenMP::OpenMP_CXX)

deconvnet_library(platform DIRECTORIES platform
    PUBLIC dn_domain
    PRIVATE CURL::libcurl Qt6::Core ZLIB::ZLIB nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(platform/source_directory.cpp PROPERTIES
    COMPILE_DEFINITIONS "DECONVNET_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
if(MPI_CXX_FOUND)
    deconvnet_plugin(mpi FOR dn_platform FILES platform/mpi/plugin/*.cpp LIBRARIES MPI::MPI_CXX)
endif()

deconvnet_library(image DIRECTORIES image
    PUBLIC dn_domain
    PRIVATE opencv_core opencv_imgproc OpenMP::OpenMP_CXX)

deconvnet_library(io DIRECTORIES io
    PUBLIC dn_domain
    PRIVATE dn_platform Qt6::Core Qt6::Gui PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::libzip nlohmann_json::nlohmann_json
        pugixml::pugixml)

deconvnet_library(kernels DIRECTORIES kernels
    PUBLIC dn_domain dn_image hwy::hwy
    PRIVATE OpenMP::OpenMP_CXX)

deconvnet_library(crf DIRECTORIES crf
    PUBLIC dn_domain
    PRIVATE dn_kernels OpenMP::OpenMP_CXX)
target_compile_options(dn_crf PRIVATE -fno-math-errno)
# Highway makes a source file include itself once for each instruction set.
set_target_properties(dn_kernels dn_crf PROPERTIES UNITY_BUILD OFF)

deconvnet_library(inference DIRECTORIES inference
    PUBLIC dn_domain dn_crf
    PRIVATE dn_platform dn_image OpenCV::ximgproc opencv_core opencv_imgproc OpenMP::OpenMP_CXX
        nlohmann_json::nlohmann_json)

deconvnet_library(evaluation DIRECTORIES evaluation
    PUBLIC dn_domain dn_inference
    PRIVATE dn_image opencv_core opencv_imgproc)

deconvnet_library(project DIRECTORIES project
    PUBLIC dn_domain dn_image
    PRIVATE dn_platform dn_io dn_crf opencv_core opencv_imgproc nlohmann_json::nlohmann_json)

deconvnet_library(datasets DIRECTORIES datasets
    PUBLIC dn_domain dn_project
    PRIVATE dn_platform dn_image dn_io opencv_core opencv_imgproc nlohmann_json::nlohmann_json
        pugixml::pugixml yaml-cpp PkgConfig::matio)

# Only nn, training and diagnostics see LibTorch, whose headers they precompile once. Sharing that header takes the
# same definitions, hence hwy::hwy.
deconvnet_library(nn DIRECTORIES nn GLUE
    PCH <torch/nn/module.h> <torch/types.h> <torch/utils.h> <format> <nlohmann/json.hpp>
    PUBLIC dn_domain
    PRIVATE dn_platform dn_image dn_io dn_kernels dn_crf LibTorch::cpu opencv_core opencv_imgproc
        nlohmann_json::nlohmann_json)
include(CudaPlugin)

deconvnet_library(runs DIRECTORIES runs GLUE
    PUBLIC dn_domain
    PRIVATE dn_platform dn_io Qt6::Core nlohmann_json::nlohmann_json)

deconvnet_library(training DIRECTORIES training GLUE PCH_FROM dn_nn
    PUBLIC dn_domain dn_runs
    PRIVATE dn_platform dn_image dn_io dn_inference dn_evaluation dn_datasets dn_nn LibTorch::cpu hwy::hwy opencv_core
        opencv_imgproc nlohmann_json::nlohmann_json)

deconvnet_library(diagnostics DIRECTORIES diagnostics GLUE PCH_FROM dn_nn
    PUBLIC dn_domain
    PRIVATE dn_image dn_inference dn_nn dn_training LibTorch::cpu hwy::hwy)

deconvnet_library(review DIRECTORIES review
    PUBLIC dn_domain dn_inference dn_project
    PRIVATE dn_platform dn_image dn_io dn_datasets dn_runs opencv_core opencv_imgproc)
