# Debian's Z3 has no CMake package.
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
add_library(proviso_z3 INTERFACE)
target_include_directories(proviso_z3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(proviso_z3 INTERFACE ${Z3_LIBRARY})

proviso_library(solver FOLDERS policy queries script LINK proviso::lts proviso_z3)

# The trained policy becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS policy/builtin.policy)
file(READ policy/builtin.policy builtin_policy)
file(CONFIGURE OUTPUT generated/builtin_policy.inc CONTENT "R\"(@builtin_policy@)\"" @ONLY)
target_include_directories(proviso_solver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(PROVISO_TORCH)
  add_subdirectory(training)
endif()
