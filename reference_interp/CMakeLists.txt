hlofuzz_library(hlofuzz_reference_interp hlofuzz_ir)
# Only headers, and only for the sources here, so users of the package need no Eigen.
target_include_directories(hlofuzz_reference_interp SYSTEM PRIVATE ${EIGEN3_INCLUDE_DIRS})
