# Zig is Clang with the headers and the C++ runtime of every system, so one machine compiles for all.
# The file that includes this one sets ZIG_TARGET. The program is the one that ZIG names, else the one on the PATH.

find_program(ZIG NAMES $ENV{ZIG} zig REQUIRED)
set(ZIG_FLAGS -target ${ZIG_TARGET} -g0)
set(CMAKE_C_COMPILER "${ZIG}" cc)
set(CMAKE_CXX_COMPILER "${ZIG}" c++)
# Zig builds its C++ runtime, which takes minutes, once for each set of these.
set(ZIG_LINK_FLAGS -O2 -s)

# CMake's probes of the compiler would link with other flags, and so have that runtime built once more.
foreach(language C CXX)
  list(JOIN ZIG_FLAGS " " CMAKE_${language}_FLAGS_INIT)
  set(CMAKE_${language}_COMPILER_ID_RUN ON)
  set(CMAKE_${language}_COMPILER_FORCED ON)
  set(CMAKE_${language}_COMPILER_ID Clang)
  set(CMAKE_${language}_COMPILER_VERSION 20)
  set(CMAKE_${language}_COMPILER_FRONTEND_VARIANT GNU)
endforeach()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  list(JOIN ZIG_LINK_FLAGS " " CMAKE_EXE_LINKER_FLAGS_INIT)
  list(JOIN ZIG_LINK_FLAGS " " CMAKE_MODULE_LINKER_FLAGS_INIT)
endif()
