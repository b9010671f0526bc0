# cmake --install, the packages, and the bundle for servers. docs/guide/install.md describes them.
# Programs find models and plug-ins from their own place (core/platform/locations.cpp), so the directories are fixed.
set(private lib/deconvnet)

install(TARGETS deconvnet DESTINATION bin COMPONENT programs)
set_target_properties(deconvnet PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
install(DIRECTORY models DESTINATION share/deconvnet COMPONENT programs)
install(DIRECTORY "${DECONVNET_CACHE}/samples" DESTINATION share/deconvnet COMPONENT programs OPTIONAL
    DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(FILES LICENSE DESTINATION share/doc/deconvnet COMPONENT programs)
if(TARGET deconvnet-mpi)
    install(TARGETS deconvnet-mpi DESTINATION ${private} COMPONENT programs)
endif()

# Debian 12 and most servers have a C++ runtime older than the compiler's. The programs load this one for every library.
set(runtime_libraries libstdc++.so.6 libgcc_s.so.1)
foreach(library IN LISTS runtime_libraries)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${library}
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    add_custom_command(OUTPUT runtime/${library} DEPENDS "${path}" VERBATIM
        COMMAND "${CMAKE_STRIP}" --strip-unneeded -o runtime/${library} "${path}")
    install(FILES "${PROJECT_BINARY_DIR}/runtime/${library}" DESTINATION ${private} COMPONENT programs)
endforeach()
list(TRANSFORM runtime_libraries PREPEND runtime/ OUTPUT_VARIABLE runtime_files)
add_custom_target(cxx_runtime DEPENDS ${runtime_files})
add_dependencies(deconvnet cxx_runtime)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/deconvnet COMPONENT manual)
install(DIRECTORY docs DESTINATION share/doc/deconvnet COMPONENT manual)

if(DECONVNET_GUI)
    install(TARGETS deconvnet-gui DESTINATION bin COMPONENT window)
    set_target_properties(deconvnet-gui PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
    install(FILES resources/desktop/deconvnet-gui.desktop DESTINATION share/applications COMPONENT window)
    install(FILES resources/icons/application.svg DESTINATION share/icons/hicolor/scalable/apps
        RENAME deconvnet-gui.svg COMPONENT window)
endif()

# LibTorch's CPU half, and what it brings for itself.
file(GLOB companions "${LibTorch_LIBRARY_DIR}/libgomp*" "${LibTorch_LIBRARY_DIR}/../../nvidia/*/lib/libcudart.so.*"
    "${LibTorch_LIBRARY_DIR}/../../nvidia/*/lib/libcupti.so.*")
install(FILES "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}" ${companions} DESTINATION ${private} COMPONENT libtorch)
foreach(wheel torch nvidia_cuda_runtime nvidia_cuda_cupti)
    file(GLOB_RECURSE terms "${LibTorch_LIBRARY_DIR}/../../${wheel}-*.dist-info/L[Ii][Cc][Ee][Nn][Ss][Ee]*"
        "${LibTorch_LIBRARY_DIR}/../../${wheel}-*.dist-info/NOTICE")
    install(FILES ${terms} DESTINATION share/doc/deconvnet/${wheel} COMPONENT libtorch)
endforeach()

# The engine as one shared library, so that a program that uses it needs none of our dependencies' headers.
set(parts dn_domain dn_io dn_crf dn_inference dn_nn)
add_library(engine SHARED core/platform/source_directory.cpp)
# Unlike the programs, it never looks into the checkout.
target_compile_definitions(engine PRIVATE DECONVNET_SOURCE_DIR="")
target_link_libraries(engine PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${parts}>")
list(JOIN parts , joined)
set_property(TARGET engine PROPERTY LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${joined}")
target_link_options(engine PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-undefined>)
target_compile_features(engine INTERFACE cxx_std_20)
set_target_properties(engine PROPERTIES OUTPUT_NAME deconvnet INSTALL_RPATH "$ORIGIN/deconvnet"
    SOVERSION "${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# The headers that docs/library.md lists, and those that they include. They stay C++20.
target_sources(engine PUBLIC FILE_SET HEADERS FILES
    core/crf/dense_crf.h core/domain/aggregation.h core/domain/crf_options.h
    core/domain/class_table.h core/domain/dataset.h core/domain/error.h core/domain/geometry.h
    core/domain/decode_options.h core/domain/model.h core/domain/option.h core/domain/raster.h
    core/domain/score_map.h core/domain/task.h core/domain/tiling.h core/inference/box_set.h
    core/inference/encoded_image.h core/inference/object_seeds.h core/inference/pipeline.h core/inference/segment.h
    core/domain/enum_names.h core/domain/message.h core/domain/precision.h
    core/inference/stage.h core/io/image_file.h core/nn/load_model.h)
# A program from an older compiler would link and load the system's runtime, which lacks symbols that the engine needs.
set(is_newer_gcc "$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER:$<CXX_COMPILER_VERSION>,${CMAKE_CXX_COMPILER_VERSION}>>")
foreach(library IN LISTS runtime_libraries)
    target_link_libraries(engine INTERFACE
        "$<INSTALL_INTERFACE:$<$<NOT:${is_newer_gcc}>:$<INSTALL_PREFIX>/${private}/${library}>>")
endforeach()
install(TARGETS engine EXPORT DeconvNet LIBRARY DESTINATION lib COMPONENT engine
    FILE_SET HEADERS DESTINATION include/deconvnet COMPONENT engine)
install(EXPORT DeconvNet NAMESPACE DeconvNet:: FILE DeconvNetConfig.cmake DESTINATION lib/cmake/DeconvNet COMPONENT engine)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(DeconvNetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/DeconvNetConfigVersion.cmake" DESTINATION lib/cmake/DeconvNet COMPONENT engine)

# What the bundle adds to the programs. The kernels are only here, since the packages have no CUDA half to run them.
if(TARGET deconvnet-cuda)
    install(TARGETS deconvnet-cuda DESTINATION ${private} COMPONENT server EXCLUDE_FROM_ALL)
endif()
configure_file(cmake/server_launcher.sh.in server/deconvnet @ONLY)
install(PROGRAMS "${PROJECT_BINARY_DIR}/server/deconvnet" DESTINATION . COMPONENT server EXCLUDE_FROM_ALL)
install(PROGRAMS tests/gpu/check_gpu.py DESTINATION tests/gpu COMPONENT server EXCLUDE_FROM_ALL)
install(FILES tests/reference/torch_peers.py DESTINATION tests/reference COMPONENT server EXCLUDE_FROM_ALL)
add_custom_target(bundle DEPENDS deconvnet VERBATIM USES_TERMINAL
    COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}" "-DPROGRAM=$<TARGET_FILE:deconvnet>"
        "-DQT_PLUGINS=${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}" -P "${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME deconvnet-workbench)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Segment images, correct the masks and train on them")
set(CPACK_PACKAGE_DESCRIPTION "A desktop application and a command line for semantic segmentation with DeconvNet.")
set(CPACK_PACKAGE_CONTACT "DeconvNet Workbench" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so escapes dpkg-shlibdeps.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, qt6-image-formats-plugins")
if(DECONVNET_GUI)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins, qt6-wayland, libqt6svg6, fonts-dejavu-core")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-wqy-microhei | fonts-noto-cjk, qt6-translations-l10n")  # For Chinese.
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
