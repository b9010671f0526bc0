# One library for each layer, in order. None links the networks: the program passes them in (inference/backend.h).

deconvnet_library(ui_common DIRECTORIES common GLUE MOC
    PCH <QAbstractItemView> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QMainWindow> <QMenu> <QMouseEvent>
        <QPainter> <QPushButton> <QThreadPool> <QTimer> <QToolBar> <QUndoStack> <filesystem> <functional> <map> <set> <stop_token>
    PUBLIC dn_domain Qt6::Widgets
    PRIVATE dn_platform dn_project dn_runs)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ../resources/*.svg ../resources/*.qss)
qt_add_resources(dn_ui_common resources PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${resources})

file(GLOB catalogs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/translations/*.ts")
qt_add_lrelease(dn_ui_common TS_FILES ${catalogs} QM_FILES_OUTPUT_VARIABLE compiled OPTIONS -silent)
add_dependencies(dn_ui_common dn_ui_common_lrelease)
qt_add_resources(dn_ui_common compiled_catalogs PREFIX /translations BASE "${CMAKE_CURRENT_BINARY_DIR}" FILES ${compiled})

# Only one file includes QCustomPlot.
target_link_libraries(dn_ui_common PRIVATE $<LINK_ONLY:QCustomPlotQt6::QCustomPlotQt6> $<LINK_ONLY:Qt6::PrintSupport>)
get_target_property(plot_headers QCustomPlotQt6::QCustomPlotQt6 INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(dn_ui_common SYSTEM PRIVATE ${plot_headers})
set_source_files_properties(common/charts/chart.cpp PROPERTIES COMPILE_DEFINITIONS QCUSTOMPLOT_USE_LIBRARY)

deconvnet_library(ui_document DIRECTORIES document GLUE MOC PCH_FROM dn_ui_common
    PUBLIC dn_domain dn_ui_common
    PRIVATE dn_platform dn_image dn_io dn_project dn_datasets)

deconvnet_library(ui_inference DIRECTORIES inference GLUE MOC PCH_FROM dn_ui_common
    PUBLIC dn_domain dn_ui_common
    PRIVATE dn_inference dn_project)

deconvnet_library(ui_canvas DIRECTORIES canvas GLUE MOC PCH_FROM dn_ui_common
    PUBLIC dn_domain dn_ui_common
    PRIVATE dn_image dn_project dn_ui_document)
# The per-pixel loops need the full optimizer.
set_source_files_properties(canvas/rendering/overlay.cpp canvas/rendering/shapes.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

deconvnet_library(ui_shell DIRECTORIES shell GLUE MOC PCH_FROM dn_ui_common
    PUBLIC dn_domain dn_ui_common
    PRIVATE dn_platform dn_io dn_ui_document dn_ui_inference dn_ui_canvas)

deconvnet_library(ui_features DIRECTORIES features GLUE MOC PCH_FROM dn_ui_common
    PUBLIC dn_domain dn_ui_common
    PRIVATE dn_platform dn_image dn_io dn_inference dn_project dn_datasets dn_runs dn_review dn_ui_document
        dn_ui_inference dn_ui_canvas dn_ui_shell opencv_core opencv_imgproc)
