# DT_RPATH rather than DT_RUNPATH, so that an older libstdc++ in LD_LIBRARY_PATH cannot replace the installed one.
add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)

# The commands are a library, so that tests can run them with a model of their own.
deconvnet_library(cli FILES cli/*.cpp cli/*.h DIRECTORIES cli/bench cli/commands cli/shared GLUE
    PUBLIC dn_domain
    PRIVATE dn_platform dn_image dn_io dn_inference dn_evaluation dn_project dn_datasets dn_nn dn_runs dn_training
        dn_diagnostics dn_review
        CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
set_source_files_properties(cli/arguments.cpp PROPERTIES
    COMPILE_DEFINITIONS "DECONVNET_VERSION=\"${PROJECT_VERSION}\"")

add_executable(deconvnet)
deconvnet_sources(deconvnet DIRECTORIES cli/main GLUE)
target_link_libraries(deconvnet PRIVATE dn_cli dn_nn)

if(DECONVNET_GUI)
    # The list of features is a library, so that tests can build the same window.
    deconvnet_library(gui DIRECTORIES gui/features GLUE
        PUBLIC dn_ui_common dn_ui_shell
        PRIVATE dn_ui_features)

    add_executable(deconvnet-gui)
    deconvnet_sources(deconvnet-gui FILES gui/main.cpp GLUE)
    target_compile_definitions(deconvnet-gui PRIVATE "DECONVNET_VERSION=\"${PROJECT_VERSION}\"")
    target_link_libraries(deconvnet-gui PRIVATE dn_platform dn_nn dn_ui_common dn_ui_shell dn_gui)
    add_dependencies(deconvnet-gui deconvnet)
endif()
