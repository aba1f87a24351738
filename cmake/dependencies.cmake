# Checks each library of dependencies.json, and copies it into the build folder. One whose folder is not given is fetched.

set(DEPENDENCIES "${CMAKE_BINARY_DIR}/dependencies")

block()
  file(READ "${CMAKE_CURRENT_LIST_DIR}/dependencies.json" manifest)
  string(JSON count LENGTH "${manifest}" libraries)
  foreach(place RANGE 1 ${count})
    math(EXPR index "${place} - 1")
    string(JSON name MEMBER "${manifest}" libraries ${index})
    string(TOUPPER "EARSHOT_${name}_DIR" variable)
    set(${variable} "$ENV{${variable}}" CACHE PATH "The folder that holds ${name}. Leave it empty to fetch that.")
    list(APPEND folders "${name}=${${variable}}")
  endforeach()

  set(stamp "${CMAKE_BINARY_DIR}/stamps/dependencies")
  execute_process(
    COMMAND ${RUN_GENERATOR} tools/codegen/dependencies.ts "${stamp}" "${DEPENDENCIES}" ${folders}
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "The dependencies are not ready (${status}).")
  endif()
  file(STRINGS "${stamp}" inputs ENCODING UTF-8)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
endblock()
