# What the tests load and run. Each target is named as its file, and a test asks for it with `buildTarget`.

# Node-API modules, through which tests call the kernels with no Godot.
earshot_objects(node-api ${NODE_API_SOURCE})
target_include_directories(node-api SYSTEM PRIVATE node_modules/node-api-headers/include)
foreach(name rays dsp convolution)
  string(TOUPPER ${name}_MODULE_SOURCE source)
  earshot_objects(${name}-module ${${source}})
  earshot_binary(${name}.node MODULE ${name}-module node-api)
endforeach()

# Libraries with a planted fault.
earshot_library(faulty-script.so --main tests/godot/faulty-main.ts)
earshot_library(unruly-simulation.so --simulation tests/godot/unruly-simulation.ts)
set(version_write "tally[GpuTally_version] = LAYOUT_VERSION")
earshot_library(other-shader-layout.so --replace "${version_write}" --with "${version_write} + 1u")
earshot_library(lost-device.so --replace "${version_write}" --with "tally[GpuTally_version] = 0u")

# A library that counts what its scripts hold.
earshot_library(heap-counts.so --main tests/godot/heap-counts-main.ts --simulation tests/godot/heap-counts-simulation.ts)

# The self-test is made of its library's own objects. Each Node-API module defines the same function, and here two meet.
earshot_godot_objects(self-test-main ${SELF_TEST_SOURCES})
earshot_objects(self-test-dsp ${DSP_MODULE_SOURCE} OPTIONS -DscriptFunctions=dspFunctions)
earshot_objects(self-test-convolution ${CONVOLUTION_MODULE_SOURCE} OPTIONS -DscriptFunctions=convolutionFunctions)
earshot_embed(self-test-resources SCRIPT tools/codegen/self-test-resources.ts)
earshot_binary(self-test
  quickjs godot-glue library-resources self-test-main self-test-dsp self-test-convolution self-test-resources)

# Many threads against the kernels, for the sanitizers' presets.
earshot_objects(stress-main ${STRESS_SOURCES})
earshot_precompile_headers(stress-main)
earshot_binary(stress stress-main)
