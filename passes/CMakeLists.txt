hlofuzz_library(hlofuzz_passes_archive hlofuzz_reference_interp)

# Passes are code under test, so an index past the end of a vector must crash.
target_compile_definitions(hlofuzz_passes_archive PRIVATE _GLIBCXX_ASSERTIONS)

# Passes register themselves, so the linker must keep those that nothing names.
add_library(hlofuzz_passes INTERFACE)
target_link_libraries(hlofuzz_passes
                      INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,hlofuzz_passes_archive>")
