# Defines OpenCV::ximgproc, from the static library where there is one: the shared one loads some 200 others, and
# Edge Boxes needs only OpenCV's core.
find_library(Ximgproc_LIBRARY NAMES libopencv_ximgproc.a opencv_ximgproc HINTS "${OpenCV_INSTALL_PATH}/lib")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Ximgproc REQUIRED_VARS Ximgproc_LIBRARY)

if(Ximgproc_FOUND AND NOT TARGET OpenCV::ximgproc)
    add_library(OpenCV::ximgproc UNKNOWN IMPORTED)
    set_target_properties(OpenCV::ximgproc PROPERTIES
        IMPORTED_LOCATION "${Ximgproc_LIBRARY}" INTERFACE_LINK_LIBRARIES "opencv_imgproc;opencv_core")
endif()
