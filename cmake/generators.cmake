# The TypeScript generators in tools/codegen, as build steps.

set(GENERATED "${CMAKE_BINARY_DIR}/generated")
set(RUN_GENERATOR node "${CMAKE_SOURCE_DIR}/tools/codegen/run.mjs")

# Makes the target `name`, which runs SCRIPT with ARGS. The script lists its own sources and all that it read in a
# depfile, and leaves alone those OUTPUTS that have not changed, so nothing is compiled again for them.
function(earshot_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "SCRIPT" "ARGS;OUTPUTS;DEPENDS")
  set(stamp "${CMAKE_BINARY_DIR}/stamps/${name}")
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${_OUTPUTS}
    COMMAND ${RUN_GENERATOR} ${_SCRIPT} "${stamp}" ${_ARGS}
    DEPENDS ${_DEPENDS}
    DEPFILE "${stamp}.d"
    COMMENT "Generating ${name}"
    VERBATIM)
  add_custom_target(${name} DEPENDS "${stamp}")
endfunction()
