# Which C++ files make which part. A new file in one of these folders needs no change here.

# Each pattern is under extension/, and also matches in the folders below its own.
function(earshot_sources variable)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/extension/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# The kernels know neither Godot nor QuickJS.
earshot_sources(KERNEL_SOURCES
  core/*.cpp geometry/*.cpp propagation/*.cpp dsp/*.cpp bindings/propagation/*.cpp bindings/dsp/*.cpp)
earshot_sources(SAMPLE_LOOP_SOURCES dsp/*.simd.cpp)
set(FFT_SOURCE extension/dsp/convolution/fft.cpp)

earshot_sources(GODOT_SOURCES godot/*.cpp)
set(EXPORTS_MAP "${PROJECT_SOURCE_DIR}/extension/godot/exports.map")
set(EXPORTS_DEF "${PROJECT_SOURCE_DIR}/extension/godot/exports.def")

set(NODE_API_SOURCE extension/bindings/node/module.cpp)
set(RAYS_MODULE_SOURCE extension/bindings/node/rays_module.cpp)
set(DSP_MODULE_SOURCE extension/bindings/node/dsp_module.cpp)
set(CONVOLUTION_MODULE_SOURCE extension/bindings/node/convolution_module.cpp)

earshot_sources(SELF_TEST_SOURCES self_test/*.cpp)
earshot_sources(STRESS_SOURCES stress/*.cpp)
list(APPEND STRESS_SOURCES extension/godot/audio/inlet.cpp)
