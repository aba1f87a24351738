# For one of the universal library's two halves. MACOS_PROCESSOR is aarch64 or x86_64.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR ${MACOS_PROCESSOR})
set(OLDEST_MACOS 11.0)
set(ZIG_TARGET ${MACOS_PROCESSOR}-macos.${OLDEST_MACOS})
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")

find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool-19 llvm-install-name-tool REQUIRED)
set(CMAKE_USER_MAKE_RULES_OVERRIDE_CXX "${CMAKE_CURRENT_LIST_DIR}/macos-link-rules.cmake")
