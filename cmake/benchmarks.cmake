# The programs of `npm run bench`. They link the very objects that the addon does.

earshot_objects(bench-convolution-main extension/bench/convolution.cpp)
earshot_binary(bench-convolution bench-convolution-main)

earshot_objects(bench-renderer-main
  extension/bench/renderers.cpp extension/bench/earshot_engine.cpp extension/bench/openal_engine.cpp)
earshot_binary(bench-renderer bench-renderer-main)
target_link_libraries(bench-renderer PRIVATE openal)

# Embree comes with a C library of its own. So its headers are last in the search, and its folder is never searched.
set(embree "${CMAKE_BINARY_DIR}/embree")
earshot_generate(embree-files SCRIPT tools/bench/embree.ts ARGS "${embree}")
earshot_objects(bench-rays-main extension/bench/rays.cpp OPTIONS "-idirafter${embree}/include")
add_dependencies(bench-rays-main embree-files)
earshot_binary(bench-rays bench-rays-main)
target_link_libraries(bench-rays PRIVATE -Wl,embree/libembree4.so -Wl,--allow-shlib-undefined)
