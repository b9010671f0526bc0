find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    # These settings let precompiled headers, and other checkouts, hit the cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        CCACHE_NOHASHDIR=1 CCACHE_INODECACHE=1 "${CCACHE_PROGRAM}")
endif()
find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    set(CMAKE_LINKER_TYPE MOLD)
endif()

# A file that includes LibTorch takes up to 2 GB to compile.
cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR compilers "${megabytes} / 2500 + 1")
set_property(GLOBAL APPEND PROPERTY JOB_POOLS compilers=${compilers})
set(CMAKE_JOB_POOL_COMPILE compilers)

# Gives a target the project's warnings, its include root and the sources under its directories.
#   DIRECTORIES  searched recursively     FILES     single files or patterns
#   PCH          headers to precompile    PCH_FROM  a target with the same flags, whose precompiled header is reused
#   MOC          contains Qt objects      GLUE      mostly calls libraries, so -O1 is as fast and compiles sooner
function(deconvnet_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "GLUE;MOC" "PCH_FROM" "DIRECTORIES;FILES;PCH")
    set(sources "${CMAKE_CURRENT_LIST_FILE}")
    if(ARG_FILES)
        file(GLOB sources CONFIGURE_DEPENDS ${ARG_FILES})
    endif()
    foreach(directory IN LISTS ARG_DIRECTORIES)
        file(GLOB_RECURSE found CONFIGURE_DEPENDS "${directory}/*.cpp" "${directory}/*.h")
        list(APPEND sources ${found})
    endforeach()
    if(ARG_DIRECTORIES)
        list(FILTER sources EXCLUDE REGEX "/plugin/[^/]*$")  # A plug-in names its files.
    endif()
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
    set_target_properties(${target} PROPERTIES AUTOMOC ${ARG_MOC} LINKER_LANGUAGE CXX)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
        $<$<AND:$<BOOL:${ARG_GLUE}>,$<CONFIG:Release>>:-O1>)
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
        target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/windows.manifest")
    endif()
    if(ARG_PCH AND DECONVNET_PCH)
        target_precompile_headers(${target} PRIVATE ${ARG_PCH})
    elseif(ARG_PCH_FROM AND DECONVNET_PCH)
        target_precompile_headers(${target} REUSE_FROM ${ARG_PCH_FROM})
    endif()
endfunction()

# A static library dn_<name>. Takes deconvnet_sources' arguments, followed by PUBLIC and PRIVATE libraries.
function(deconvnet_library name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "PUBLIC;PRIVATE")
    foreach(library IN LISTS ARG_PUBLIC ARG_PRIVATE)
        if(library MATCHES "^dn_" AND NOT TARGET ${library})
            message(FATAL_ERROR "dn_${name} links ${library}, which is not an earlier layer")
        endif()
    endforeach()
    add_library(dn_${name} STATIC)
    deconvnet_sources(dn_${name} ${ARG_UNPARSED_ARGUMENTS})
    target_link_libraries(dn_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# lib/deconvnet/libdeconvnet-<name>.so, which the library FOR loads at run time (core/platform/plugin.h).
function(deconvnet_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FOR" "FILES;LIBRARIES")
    add_library(deconvnet-${name} MODULE)
    deconvnet_sources(deconvnet-${name} FILES ${ARG_FILES})
    target_link_libraries(deconvnet-${name} PRIVATE ${ARG_LIBRARIES})
    set_target_properties(deconvnet-${name} PROPERTIES
        PREFIX lib SUFFIX .so LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/deconvnet")
    add_dependencies(${ARG_FOR} deconvnet-${name})
endfunction()
