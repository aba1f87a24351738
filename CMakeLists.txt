# Earshot's native code. docs/internals/building.md explains the presets and the dependencies.
cmake_minimum_required(VERSION 3.25)

include(cmake/generators.cmake)
include(cmake/dependencies.cmake)

# Releases and tests are checked with GCC, so it comes before whatever `c++` is.
if(NOT CMAKE_TOOLCHAIN_FILE AND NOT DEFINED ENV{CC} AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER NAMES gcc cc REQUIRED)
  find_program(CMAKE_CXX_COMPILER NAMES g++ c++ REQUIRED)
endif()
project(Earshot LANGUAGES C CXX)

include(cmake/sources.cmake)
include(cmake/flags.cmake)
include(cmake/kernels.cmake)
include(cmake/addon.cmake)

# The npm package has neither tests nor benchmarks.
if(EXISTS "${PROJECT_SOURCE_DIR}/tests")
  include(cmake/tests.cmake)
  include(cmake/benchmarks.cmake)
endif()
