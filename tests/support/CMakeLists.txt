proviso_library(test_support LINK proviso::lts)
target_compile_definitions(
  proviso_test_support PRIVATE PROVISO_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PROVISO_SHARED_DIR="${PROVISO_SHARED_DIR}"
                               PROVISO_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
