proviso_library(cli FOLDERS commands report LINK proviso::agreason proviso::solver nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_definitions(proviso_cli PRIVATE PROVISO_VERSION="${PROJECT_VERSION}")

find_program(PROVISO_DOT dot DOC "Graphviz's dot, for when it is not on PATH")
set_property(SOURCE graphviz.cpp PROPERTY COMPILE_DEFINITIONS PROVISO_DOT="${PROVISO_DOT}")

add_executable(proviso main.cpp)
proviso_configure(proviso)
target_link_libraries(proviso PRIVATE proviso::cli)

if(PROVISO_TORCH)
  add_executable(proviso-train train/main.cpp)
  proviso_configure(proviso-train)
  target_link_libraries(proviso-train PRIVATE proviso::cli proviso::training)
endif()
