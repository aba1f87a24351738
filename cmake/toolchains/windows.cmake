set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(ZIG_TARGET x86_64-windows-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")

# CMake insists on a resource compiler, and by default links ten of the system's libraries that nothing here calls.
set(CMAKE_RC_COMPILER "${ZIG}")
set(CMAKE_CXX_STANDARD_LIBRARIES "" CACHE STRING "")
