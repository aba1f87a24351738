# The kernels, compiled once for the addon, the tests' modules and the benchmarks.

earshot_generate(layouts
  SCRIPT tools/codegen/layout-header.ts ARGS "${GENERATED}"
  OUTPUTS "${GENERATED}/constants.h" "${GENERATED}/layouts.h" "${GENERATED}/surround_gains.h")

set(simd_sources ${KERNEL_SOURCES})
list(FILTER simd_sources INCLUDE REGEX "\\.simd\\.cpp$")
list(REMOVE_ITEM KERNEL_SOURCES ${simd_sources})
list(REMOVE_ITEM simd_sources ${SAMPLE_LOOP_SOURCES})

earshot_objects(kernels ${KERNEL_SOURCES})
earshot_precompile_headers(kernels)
# KISS FFT multiplies with std::complex, which would otherwise check each product for NaN.
set_source_files_properties(${FFT_SOURCE} PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<BOOL:${EARSHOT_SANITIZER}>>:-O3>;-fcx-limited-range" SKIP_PRECOMPILE_HEADERS ON)

# A `*.simd.cpp` file is compiled once for each instruction set. These are in the order in which they are linked.
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND instruction_sets avx2)
  set(avx2_options -mavx2 -mfma)
endif()
if(EARSHOT_SANITIZER STREQUAL "thread")
  # The loops over samples cross no thread, and watching them takes longer than all the rest.
  set(sample_loop_mode UNSANITIZED)
elseif(EARSHOT_SANITIZER STREQUAL "address")
  # That check would keep every vector in memory.
  set_source_files_properties(${simd_sources} ${SAMPLE_LOOP_SOURCES} PROPERTIES
    COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
set(loop_options -O3 -ffp-contract=fast)
foreach(isa IN LISTS instruction_sets)
  set(options ${${isa}_options} ${loop_options} -DEARSHOT_ISA=${isa})
  earshot_objects(ray-loops-${isa} ${simd_sources} OPTIONS ${options})
  earshot_objects(sample-loops-${isa} ${SAMPLE_LOOP_SOURCES} ${sample_loop_mode} OPTIONS ${options})
  list(APPEND SIMD_OBJECTS ray-loops-${isa} sample-loops-${isa})
endforeach()
if("avx2" IN_LIST instruction_sets)
  # Only the renderer's loops are long enough to gain from it.
  set(renderer_loop_sources ${SAMPLE_LOOP_SOURCES})
  list(FILTER renderer_loop_sources EXCLUDE REGEX "/dsp/convolution/")
  # GCC 12 takes the undefined vectors in its own intrinsics for mistakes. The same code is checked for AVX2.
  set(quiet "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized>" "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
  earshot_objects(sample-loops-avx512 ${renderer_loop_sources} ${sample_loop_mode}
    OPTIONS ${avx2_options} -mavx512f -mavx512vl ${loop_options} ${quiet} -DEARSHOT_ISA=avx512)
  list(APPEND SIMD_OBJECTS sample-loops-avx512)
endif()

# Links the object libraries that follow, and the kernels, into a program or, as a MODULE, a library that is loaded.
function(earshot_binary name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "MODULE" "" "")
  # The linker keeps the first copy of an inline function, and that copy must run on every processor. So AVX is last.
  set(objects kernels ${_UNPARSED_ARGUMENTS} ${SIMD_OBJECTS})
  list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  if(_MODULE)
    add_library(${name} MODULE EXCLUDE_FROM_ALL ${objects})
  else()
    add_executable(${name} EXCLUDE_FROM_ALL ${objects})
  endif()
endfunction()
