# Defines proviso::z3, for this build and for users of the installed package. Debian's Z3 has no CMake package.
find_path(Z3_INCLUDE_DIR z3++.h)
find_library(Z3_LIBRARY z3)
if(Z3_INCLUDE_DIR AND Z3_LIBRARY AND NOT TARGET proviso::z3)
  add_library(proviso::z3 INTERFACE IMPORTED)
  set_target_properties(proviso::z3 PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Z3_INCLUDE_DIR}"
                                               INTERFACE_LINK_LIBRARIES "${Z3_LIBRARY}")
endif()
