deconvnet_library(test_support FILES support/*.cpp support/*.h GLUE
    PUBLIC dn_domain Qt6::Test
    PRIVATE dn_image)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "DECONVNET_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";DECONVNET_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

set(DECONVNET_PYTHON "${DECONVNET_CACHE}/python/bin/python" CACHE FILEPATH
    "A Python with tests/reference/requirements.txt; tests that need it skip where it does not exist")
set_source_files_properties(support/oracle.cpp PROPERTIES COMPILE_DEFINITIONS
    "DECONVNET_PYTHON=\"${DECONVNET_PYTHON}\";DECONVNET_PYTHON_BYTECODE_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/pycache\"")

# One program test_<name> from the Qt Test classes under DIRECTORIES; each class registers itself with DN_TEST.
# With LIBTORCH, the tests may include LibTorch, and must write Q_SLOTS: Qt's `slots` macro would break its headers.
function(deconvnet_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "LIBTORCH" "" "DIRECTORIES;FILES;LIBRARIES;PCH")
    add_executable(test_${name})
    if(ARG_LIBTORCH)
        # Reusing dn_nn's precompiled header requires its optimization level and Highway's definitions.
        deconvnet_sources(test_${name} GLUE MOC DIRECTORIES ${ARG_DIRECTORIES} support/tensors FILES ${ARG_FILES}
            PCH_FROM dn_nn)
        # Each translation unit instantiates LibTorch's templates again, and moc must not parse its headers.
        set_target_properties(test_${name} PROPERTIES
            UNITY_BUILD_BATCH_SIZE 0 AUTOMOC_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}")
        target_compile_definitions(test_${name} PRIVATE QT_NO_KEYWORDS)
        target_link_libraries(test_${name} PRIVATE dn_nn LibTorch::cpu hwy::hwy)
    else()
        deconvnet_sources(test_${name} GLUE MOC DIRECTORIES ${ARG_DIRECTORIES} FILES ${ARG_FILES}
            PCH <QtTest/QTest> ${ARG_PCH})
        target_compile_options(test_${name} PRIVATE -O0)
    endif()
    target_link_libraries(test_${name} PRIVATE dn_test_support ${ARG_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_DISABLE_STACK_DUMP=1;DECONVNET_EMBEDDING_CACHE_MB=0" TIMEOUT 600)
endfunction()

deconvnet_test(domain DIRECTORIES core/domain LIBRARIES dn_image)
deconvnet_test(platform DIRECTORIES core/platform support/faults LIBRARIES dn_platform Qt6::Network)
deconvnet_test(crf DIRECTORIES core/crf LIBRARIES dn_crf opencv_core hwy::hwy OpenMP::OpenMP_CXX)
deconvnet_test(inference DIRECTORIES core/inference core/evaluation
    LIBRARIES dn_evaluation dn_datasets opencv_core opencv_imgproc)
deconvnet_test(project DIRECTORIES core/project support/faults LIBRARIES dn_project opencv_core opencv_imgproc)
deconvnet_test(datasets DIRECTORIES core/io core/datasets support/faults
    LIBRARIES dn_datasets Qt6::Gui PkgConfig::libzip nlohmann_json::nlohmann_json pugixml::pugixml)
deconvnet_test(runs DIRECTORIES core/runs LIBRARIES dn_runs)
deconvnet_test(review DIRECTORIES core/review LIBRARIES dn_review)

deconvnet_test(nn LIBTORCH DIRECTORIES core/kernels core/nn LIBRARIES dn_kernels dn_training dn_diagnostics dn_review)
deconvnet_test(training LIBTORCH DIRECTORIES core/training LIBRARIES dn_training)
add_dependencies(test_training deconvnet)

deconvnet_test(cli DIRECTORIES e2e/cli support/faults LIBRARIES dn_cli Qt6::Gui)
add_dependencies(test_cli deconvnet)
deconvnet_test(similarity DIRECTORIES e2e/similarity FILES e2e/cli/command_fixture.h LIBRARIES dn_cli)
deconvnet_test(stored DIRECTORIES e2e/stored LIBRARIES dn_training)
deconvnet_test(install DIRECTORIES e2e/install LIBRARIES dn_io)
add_dependencies(test_install deconvnet engine)

# On the CPU, so that the script keeps working between runs on a GPU.
if(EXISTS "${DECONVNET_PYTHON}")
    add_test(NAME gpu_script COMMAND "${DECONVNET_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/gpu/check_gpu.py" --device cpu
        --program $<TARGET_FILE:deconvnet> --images "${DECONVNET_CACHE}/samples")
endif()

add_executable(bench_queue_order)
deconvnet_sources(bench_queue_order FILES benchmarks/queue_order.cpp GLUE PCH_FROM dn_nn)
target_compile_options(bench_queue_order PRIVATE -fPIC)  # Matches the precompiled header.
target_link_libraries(bench_queue_order PRIVATE dn_training LibTorch::cpu hwy::hwy)

add_executable(bench_annotator)
deconvnet_sources(bench_annotator DIRECTORIES benchmarks/annotator GLUE)
target_link_libraries(bench_annotator PRIVATE dn_platform dn_image dn_inference dn_datasets dn_nn)

if(DECONVNET_GUI)
    deconvnet_test(window FILES ui/*.cpp ui/*.h ui/common/*.cpp
        DIRECTORIES ui/document ui/inference ui/canvas ui/shell ui/features support/faults
        LIBRARIES dn_gui opencv_core opencv_imgproc PCH <QMainWindow> <QDialog> <QUndoStack>)
    add_dependencies(test_window deconvnet)

    deconvnet_test(photograph DIRECTORIES e2e/photograph LIBRARIES dn_gui dn_nn)

    deconvnet_test(language DIRECTORIES ui/common/language LIBRARIES dn_gui pugixml::pugixml)
    set_source_files_properties(ui/common/language/catalog_test.cpp PROPERTIES
        COMPILE_DEFINITIONS "DECONVNET_LUPDATE=\"$<TARGET_FILE:Qt6::lupdate>\"")
    add_dependencies(test_language deconvnet)

    add_executable(bench_window)
    deconvnet_sources(bench_window DIRECTORIES benchmarks/window GLUE)
    target_link_libraries(bench_window PRIVATE dn_gui dn_nn dn_test_support)

    deconvnet_test(loop DIRECTORIES e2e/loop ui/common/charts LIBRARIES dn_gui dn_nn)
    add_dependencies(test_loop deconvnet)
    add_dependencies(test_install deconvnet-gui)

    add_executable(bench_charts)
    deconvnet_sources(bench_charts GLUE FILES benchmarks/charts_bench.cpp)
    target_link_libraries(bench_charts PRIVATE dn_ui_common)
endif()

if(LINUX)
    add_subdirectory(stress)
endif()
