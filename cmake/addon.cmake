# The GDExtension library, and the rest of what makes addons/earshot complete.

set(addon "${PROJECT_SOURCE_DIR}/addons/earshot")

add_library(quickjs OBJECT EXCLUDE_FROM_ALL)
foreach(file quickjs.c dtoa.c libregexp.c libunicode.c)
  target_sources(quickjs PRIVATE "${DEPENDENCIES}/quickjs/${file}")
endforeach()
target_compile_options(quickjs PRIVATE -std=gnu11 -D_GNU_SOURCE -DNDEBUG -funsigned-char)
if(IS_GCC)
  # The interpreter is one huge function, into which GCC would otherwise not inline even a property's look-up.
  set_property(SOURCE "${DEPENDENCIES}/quickjs/quickjs.c" PROPERTY COMPILE_OPTIONS
    --param=large-function-growth=1000 --param=large-stack-frame-growth=2000 --param=inline-unit-growth=100)
endif()

# This runs in every build, since GODOT or the PATH may name another Godot by now.
set(godot_api "${GENERATED}/godot/extension_api.json")
add_custom_target(godot-api
  COMMAND ${RUN_GENERATOR} tools/codegen/godot-api.ts "${CMAKE_BINARY_DIR}/stamps/godot-api" "${GENERATED}/godot"
  BYPRODUCTS "${godot_api}" "${GENERATED}/godot/gdextension_interface.h"
  COMMENT "Checking Godot"
  USES_TERMINAL VERBATIM)

set(BINDINGS class-table.ts enums.ts game-tables.ts godot.ts)
list(TRANSFORM BINDINGS PREPEND "${PROJECT_SOURCE_DIR}/ts/bindings/generated/")
earshot_generate(bindings
  SCRIPT tools/codegen/bindings.ts ARGS "${godot_api}" "${GENERATED}"
  OUTPUTS ${BINDINGS} "${GENERATED}/method_hashes.h" DEPENDS "${godot_api}")
earshot_generate(typings
  SCRIPT tools/codegen/game-typings.ts ARGS "${godot_api}"
  OUTPUTS "${addon}/godot.d.ts" DEPENDS "${godot_api}" ${BINDINGS})
# All that the type checker and the linters need, and git does not hold.
add_custom_target(generated-sources)
add_dependencies(generated-sources layouts bindings typings)

set(HRTF "${CMAKE_BINARY_DIR}/kemar.hrtf")
earshot_generate(hrtf
  SCRIPT tools/codegen/hrtf.ts ARGS "${DEPENDENCIES}/kemar/MIT_KEMAR_normal_pinna.sofa" "${HRTF}" OUTPUTS "${HRTF}")

# As earshot_objects, for C++ that includes QuickJS's or Godot's header.
function(earshot_godot_objects name)
  earshot_objects(${name} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE "${DEPENDENCIES}/quickjs" "${GENERATED}/godot")
  add_dependencies(${name} bindings)
endfunction()
earshot_godot_objects(godot-glue ${GODOT_SOURCES})
earshot_precompile_headers(godot-glue)

# Makes the object library `name` of the scripts and data that SCRIPT embeds.
function(earshot_embed name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "SCRIPT" "ARGS;DEPENDS")
  set(source "${CMAKE_BINARY_DIR}/embedded/${name}/embedded.cpp")
  earshot_generate(${name}-source
    SCRIPT ${_SCRIPT} ARGS "${source}" ${CMAKE_SYSTEM_NAME} ${_ARGS} OUTPUTS "${source}" DEPENDS ${_DEPENDS})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_compile_options(${name} PRIVATE -std=c++20)
  add_dependencies(${name} ${name}-source)
endfunction()

# A GDExtension library. Further arguments go to library-resources.ts: with them, tests build faulty libraries.
function(earshot_library name)
  earshot_embed(${name}-resources
    SCRIPT tools/codegen/library-resources.ts ARGS "${HRTF}" ${ARGN} DEPENDS "${HRTF}" ${BINDINGS})
  earshot_binary(${name} MODULE quickjs godot-glue ${name}-resources)
  # One exported symbol and a private C++ runtime, or other addons' copies clash with ours.
  if(APPLE)
    target_link_options(${name} PRIVATE -exported_symbol _earshot_init -install_name @rpath/${LIBRARY_FILE})
  elseif(WIN32)
    target_link_options(${name} PRIVATE "${EXPORTS_DEF}")
  else()
    # Not `LINKER:`, which becomes -Xlinker for Clang. Zig takes no version script after that.
    target_link_options(${name} PRIVATE
      "$<${IS_GCC}:-static-libstdc++;-static-libgcc>" -Wl,-z,defs "-Wl,--version-script=${EXPORTS_MAP}")
  endif()
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${EXPORTS_MAP};${EXPORTS_DEF}")
endfunction()

# As earshot.gdextension lists them.
if(APPLE)
  set(LIBRARY_FILE libearshot.macos.universal.dylib)
elseif(WIN32)
  set(LIBRARY_FILE earshot.windows.x86_64.dll)
else()
  string(REPLACE aarch64 arm64 LIBRARY_FILE libearshot.linux.${CMAKE_SYSTEM_PROCESSOR}.so)
endif()
earshot_library(library)
set_target_properties(library PROPERTIES OUTPUT_NAME ${LIBRARY_FILE})

# Only this machine's plain build goes into the checkout's addon.
if(NOT CMAKE_CROSSCOMPILING AND NOT EARSHOT_SANITIZER)
  set(notices "${addon}/CREDITS.md" "${addon}/LICENSE" "${addon}/CHANGELOG.md")
  earshot_generate(notices
    SCRIPT tools/codegen/licences.ts ARGS "${CMAKE_BINARY_DIR}" "${addon}"
    OUTPUTS ${notices} DEPENDS "${CMAKE_BINARY_DIR}/embedded/library-resources/embedded.cpp")
  # It is renamed into place, so a running Godot keeps the library that it loaded. It comes last: where it is, all is.
  set(installed "${addon}/bin/${LIBRARY_FILE}")
  add_custom_command(
    OUTPUT "${installed}"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:library> "${installed}.partial"
    COMMAND "${CMAKE_COMMAND}" -E rename "${installed}.partial" "${installed}"
    DEPENDS library
    COMMENT "Copying the library into addons/earshot"
    VERBATIM)
  add_custom_target(addon ALL DEPENDS "${installed}")
  add_dependencies(addon notices typings)
endif()
