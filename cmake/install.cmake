# Installs the tool, its shell completion and manual, and a CMake package for
# programs that bring their own passes.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS hlofuzz)
install(TARGETS hlofuzz_base hlofuzz_ir hlofuzz_reference_interp hlofuzz_passes_archive hlofuzz_passes
                hlofuzz_gpu_exec hlofuzz_fuzz EXPORT hlofuzz)

# Only the headers that users may rely on. docs/library.md says which those are.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/hlofuzz)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/public_headers.txt)
file(STRINGS cmake/public_headers.txt public_headers REGEX "^[^#]")
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${headers}/${folder})
endforeach()
install(DIRECTORY compat/ DESTINATION ${headers} FILES_MATCHING PATTERN *.h)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/hlofuzz)
install(EXPORT hlofuzz DESTINATION ${package} FILE targets.cmake)
write_basic_package_version_file(hlofuzz-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hlofuzz-config.cmake ${PROJECT_BINARY_DIR}/hlofuzz-config-version.cmake
        DESTINATION ${package})

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES share/completion/hlofuzz.bash DESTINATION ${data}/bash-completion/completions
        RENAME hlofuzz)
install(FILES share/completion/hlofuzz.zsh DESTINATION ${data}/zsh/vendor-completions
        RENAME _hlofuzz)
install(FILES share/completion/hlofuzz.fish DESTINATION ${data}/fish/vendor_completions.d)
install(PROGRAMS share/campaign.sbatch DESTINATION ${data}/hlofuzz)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
