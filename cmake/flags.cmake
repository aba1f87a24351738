# How everything is compiled and linked. No build type is needed: these flags are the ones that are tested and released.

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_SHARED_MODULE_PREFIX "")
set(CMAKE_SHARED_MODULE_SUFFIX "")
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID}" GNU IS_GCC)

# A newer compiler's new warning must not stop a user's install, and npm leaves the lock file out of a package.
set(strict OFF)
if(IS_GCC AND EXISTS "${PROJECT_SOURCE_DIR}/package-lock.json" AND NOT "$ENV{EARSHOT_WERROR}" STREQUAL "0")
  set(strict ON)
endif()
option(EARSHOT_WERROR "Treat the compiler's warnings as errors" ${strict})
set(EARSHOT_SANITIZER "" CACHE STRING "address, thread, or nothing")

add_compile_options(-O2 -fPIC -fvisibility=hidden -pthread -ffunction-sections -fdata-sections)
if(NOT IS_GCC)
  # Only the SIMD files may fuse a product with a sum. On arm64 Clang would everywhere, and break ties in other ways.
  add_compile_options(-ffp-contract=off)
endif()
if(NOT APPLE)
  add_link_options(-pthread LINKER:--gc-sections)
endif()

if(EARSHOT_SANITIZER STREQUAL "address")
  set(SANITIZER_FLAGS
      -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -O1 -g1)
elseif(EARSHOT_SANITIZER STREQUAL "thread")
  # GCC warns of the fences in readerwriterqueue, which tells the sanitizer of them in another way.
  set(SANITIZER_FLAGS -fsanitize=thread $<${IS_GCC}:-Wno-tsan> -O1 -g1)
elseif(EARSHOT_SANITIZER)
  message(FATAL_ERROR "EARSHOT_SANITIZER is \"${EARSHOT_SANITIZER}\". It can be address, thread, or nothing.")
endif()
add_link_options(${SANITIZER_FLAGS})

# Makes an object library of Earshot's own C++. A sanitizer's flags come after the OPTIONS, unless it is UNSANITIZED.
function(earshot_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "UNSANITIZED" "" "OPTIONS")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${_UNPARSED_ARGUMENTS})
  add_dependencies(${name} layouts)
  target_include_directories(${name} PRIVATE extension "${GENERATED}")
  target_include_directories(${name} SYSTEM PRIVATE "${DEPENDENCIES}")
  target_compile_options(${name} PRIVATE
    -std=c++20 -fno-math-errno -Wall -Wextra -Wshadow $<$<BOOL:${EARSHOT_WERROR}>:-Werror> ${_OPTIONS})
  if(NOT _UNSANITIZED)
    target_compile_options(${name} PRIVATE ${SANITIZER_FLAGS})
  endif()
endfunction()

# The standard headers take up to two thirds of a file's time. The host build parses them anew, which suits ccache.
function(earshot_precompile_headers name)
  if(EARSHOT_SANITIZER OR CMAKE_CROSSCOMPILING)
    target_precompile_headers(${name} PRIVATE
      <algorithm> <array> <atomic> <bit> <chrono> <cmath> <cstdint> <cstring> <deque> <functional> <limits> <map>
      <memory> <mutex> <numbers> <numeric> <optional> <random> <span> <stdexcept> <string> <string_view> <thread>
      <unordered_map> <utility> <vector>)
  endif()
endfunction()
