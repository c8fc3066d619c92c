# Torch's own CMake package sets compiler flags for the whole project and looks for CUDA and MKL; the two libraries
# and their headers are all that is needed.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)

proviso_library(training LINK proviso::solver)
target_include_directories(proviso_training SYSTEM PRIVATE ${TORCH_INCLUDE_DIR}
                                                           ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(proviso_training PRIVATE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
# The arithmetic is all inside libtorch, whose headers are slow to optimise.
set_source_files_properties(learner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O0;-g0")
