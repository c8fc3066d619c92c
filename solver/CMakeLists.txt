proviso_library(solver FOLDERS policy queries script LINK proviso::lts proviso::z3)

# The trained policy becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS policy/builtin.policy)
file(READ policy/builtin.policy builtin_policy)
file(CONFIGURE OUTPUT generated/builtin_policy.inc CONTENT "R\"(@builtin_policy@)\"" @ONLY)
target_include_directories(proviso_solver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(PROVISO_TORCH)
  add_subdirectory(training)
endif()
