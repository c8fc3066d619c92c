proviso_library(cli FOLDERS commands report report/html simulate
                LINK proviso::agreason proviso::solver nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_definitions(proviso_cli PRIVATE PROVISO_VERSION="${PROJECT_VERSION}")
if(PROVISO_CLANG)
  target_link_libraries(proviso_cli PUBLIC proviso::osek)
  file(GLOB paths_reports CONFIGURE_DEPENDS report/paths/*.cpp)
  target_sources(proviso_cli PRIVATE ${paths_reports})
endif()

find_program(PROVISO_DOT dot DOC "Graphviz's dot, for when it is not on PATH")
set_property(SOURCE graphviz.cpp PROPERTY COMPILE_DEFINITIONS PROVISO_DOT="${PROVISO_DOT}")

# The markup, style and scripts of the HTML page become string literals. base.js defines what the other scripts use.
set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/html/assets)
file(GLOB scripts CONFIGURE_DEPENDS ${assets}/*.js)
list(PREPEND scripts ${assets}/base.js)
list(REMOVE_DUPLICATES scripts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets}/page.html ${assets}/page.css ${scripts})
file(READ ${assets}/page.html markup)
file(READ ${assets}/page.css style)
foreach(file IN LISTS scripts)
  file(READ ${file} text)
  string(APPEND script "${text}")
endforeach()
file(CONFIGURE OUTPUT generated/page_assets.inc @ONLY CONTENT [[
constexpr const char* page_markup = R"asset(@markup@)asset";
constexpr const char* page_style = R"asset(@style@)asset";
constexpr const char* page_script = R"asset(@script@)asset";
]])
target_include_directories(proviso_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(proviso main.cpp)
proviso_configure(proviso)
target_link_libraries(proviso PRIVATE proviso::cli)

if(PROVISO_TORCH)
  add_executable(proviso-train train/main.cpp)
  proviso_configure(proviso-train)
  target_link_libraries(proviso-train PRIVATE proviso::cli proviso::training)
endif()
