# These read /proc and send signals. docs/development/stress.md says how to run them at their full counts.
deconvnet_test(stress_programs DIRECTORIES programs LIBRARIES dn_training)
target_sources(test_stress_programs PRIVATE ../core/training/block_scenes.cpp)
add_dependencies(test_stress_programs deconvnet)
set_tests_properties(stress_programs PROPERTIES TIMEOUT 3600)

if(DECONVNET_GUI)
    deconvnet_test(stress_window DIRECTORIES window LIBRARIES dn_gui
        PCH <QMainWindow> <QDialog>)
    # The batch by its files, so that the sanitizers need not build the networks.
    target_sources(test_stress_window PRIVATE ../ui/main_window_fixture.cpp ../../app/cli/console.cpp
        ../../app/cli/shared/batch_processor.cpp)
    set_tests_properties(stress_window PROPERTIES TIMEOUT 3600)
endif()
