# Configures a preset if need be, and builds targets in it. Tests ask from several processes at once, and two runs of
# Ninja in one folder would spoil each other's files, so each waits for its turn.
#
#   cmake -DPRESET=host -DTARGETS=addon -DJOBS=2 -DSETTINGS=... -P cmake/locked-build.cmake
#
# SETTINGS is any text that changes when the folder must be configured afresh.

set(folder "${CMAKE_CURRENT_LIST_DIR}/../build/${PRESET}")
file(LOCK "${folder}" DIRECTORY)

set(record "${folder}/settings.txt")
if(EXISTS "${record}")
  file(READ "${record}" previous)
  if(NOT previous STREQUAL SETTINGS)
    file(REMOVE_RECURSE "${folder}/CMakeCache.txt" "${folder}/CMakeFiles" "${folder}/build.ninja")
  endif()
endif()
file(WRITE "${record}" "${SETTINGS}")

if(NOT EXISTS "${folder}/build.ninja")
  execute_process(COMMAND "${CMAKE_COMMAND}" --preset ${PRESET} --log-level=NOTICE COMMAND_ERROR_IS_FATAL ANY)
endif()
execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${folder}" --parallel ${JOBS} --target ${TARGETS} COMMAND_ERROR_IS_FATAL ANY)
