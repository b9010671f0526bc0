# Run by the target "bundle": packs the command line with every library that a server with PyTorch may lack.
set(name deconvnet-server)
set(packages "${BUILD}/packages")
if(DEFINED ENV{DECONVNET_BUNDLE_DIRECTORY})
    set(packages "$ENV{DECONVNET_BUNDLE_DIRECTORY}")
endif()
set(root "${packages}/${name}")
file(REMOVE_RECURSE "${root}")
foreach(component programs server)
    execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${root}" --component ${component} --strip
        OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Servers often have no network. The default model cannot run without its encoder, and prompts need SAM.
file(GLOB license /usr/share/common-licenses/Apache-2.0)
foreach(model dinov2-small sam2.1-hiera-tiny)
    execute_process(COMMAND "${PROGRAM}" models download ${model}
        OUTPUT_VARIABLE weights OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE "${weights}" "${root}/share/deconvnet/models/${model}.safetensors")
    file(WRITE "${root}/share/doc/deconvnet/${model}/NOTICE" "${model}.safetensors is facebook/${model}, unchanged. "
        "Copyright Meta Platforms, Inc. and affiliates; licensed under the Apache License, Version 2.0.\n")
    file(COPY ${license} DESTINATION "${root}/share/doc/deconvnet/${model}")
endforeach()

file(GLOB formats "${QT_PLUGINS}/imageformats/libq*.so")
list(FILTER formats INCLUDE REGEX "libq(gif|jpeg|tiff|webp)")
file(COPY ${formats} DESTINATION "${root}/lib/qt/imageformats")

# The C runtime is the server's own, GCC's is already installed, and LibTorch and what it links are the wheel's.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" MODULES ${formats} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+|gomp|c10|torch_cpu)\\.so")
file(MAKE_DIRECTORY "${root}/lib/system")
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME file)
    file(COPY_FILE "${library}" "${root}/lib/system/${file}")
endforeach()

execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf ${name}.tar.gz ${name}
    WORKING_DIRECTORY "${packages}" COMMAND_ERROR_IS_FATAL ANY)
message("${root}.tar.gz")
