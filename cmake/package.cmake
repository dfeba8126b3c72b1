# `cpack` makes a .deb and a .tar.gz of all that is installed.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The hlofuzz developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fuzzer and differential tester for XLA's HLO")
set(CPACK_PACKAGE_DESCRIPTION "It finds miscompilations in compilers of HLO, names the pass at fault
and reduces the case. This package has the tool, and the libraries, headers
and CMake package for programs that bring their own passes.")
set(CPACK_PACKAGE_FILE_NAME hlofuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "clang-19, cmake, libabsl-dev, libcli11-dev, libminizip-dev, nlohmann-json3-dev, zlib1g-dev")

include(CPack)
