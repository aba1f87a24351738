# Zig's own Mach-O linker takes no list of exports, and would offer our `operator new` to all of Godot. So LLVM's links
# Zig's objects, with Zig's runtime.
find_program(MACH_O_LINKER NAMES ld64.lld-19 ld64.lld REQUIRED)

block(PROPAGATE CMAKE_CXX_LINK_EXECUTABLE CMAKE_CXX_CREATE_SHARED_MODULE)
  # Linking nothing makes Zig build its runtime, and say where it is.
  file(TOUCH "${CMAKE_BINARY_DIR}/empty.cpp")
  execute_process(
    COMMAND "${ZIG}" c++ ${ZIG_FLAGS} ${ZIG_LINK_FLAGS} -shared -v empty.cpp -o empty.dylib
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT output MATCHES "zig ld [^\n]*-platform_version macos [^ ]+ ([^ ]+) [^\n]*")
    message(FATAL_ERROR "Zig did not name its runtime for macOS:\n${output}")
  endif()
  set(sdk_version ${CMAKE_MATCH_1})
  string(REGEX REPLACE " (/|-l)" ";\\1" libraries "${CMAKE_MATCH_0}")
  list(FILTER libraries INCLUDE REGEX "\\.a$")

  # First, so that memcpy and the like are the system's.
  execute_process(COMMAND "${ZIG}" env WORKING_DIRECTORY / OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "lib_dir[ =:\"]+([^\"]+)" _ "${output}")
  cmake_path(APPEND system / "${CMAKE_MATCH_1}" libc/darwin/libSystem.tbd)
  list(PREPEND libraries "${system}")
  list(JOIN libraries "\" \"" libraries)

  string(REPLACE aarch64 arm64 architecture ${MACOS_PROCESSOR})
  # The padding is room for the signature that Godot gives an export.
  string(JOIN " " CMAKE_CXX_LINK_EXECUTABLE
    "\"${MACH_O_LINKER}\"" -arch ${architecture} -platform_version macos ${OLDEST_MACOS} ${sdk_version}
    -dead_strip -x -S -adhoc_codesign -headerpad 1000 "\"${libraries}\"" <OBJECTS> <LINK_FLAGS> -o <TARGET>)
  set(CMAKE_CXX_CREATE_SHARED_MODULE "${CMAKE_CXX_LINK_EXECUTABLE} -dylib")
endblock()
