proviso_library(cli FOLDERS commands reference report report/html simulate
                LINK proviso::agreason proviso::solver nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_definitions(proviso_cli PRIVATE PROVISO_VERSION="${PROJECT_VERSION}")
if(PROVISO_CLANG)
  target_link_libraries(proviso_cli PUBLIC proviso::osek)
  file(GLOB c_reports CONFIGURE_DEPENDS report/osek/*.cpp report/paths/*.cpp)
  target_sources(proviso_cli PRIVATE ${c_reports})
endif()

# Where dot is not on PATH, the program looks beside itself. So no path of this machine is compiled into it.
find_program(PROVISO_DOT dot DOC "Graphviz's dot, for when it is not on PATH")
if(PROVISO_DOT)
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${PROVISO_DOT} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/proviso-dot SYMBOLIC)
endif()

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
if(PROVISO_CLANG AND NOT PROVISO_SANITIZE)
  # Relocating Clang's tables at each start would take as long as checking a small model.
  target_link_options(proviso PRIVATE -no-pie)
endif()
if(PROVISO_INSTALL)
  add_custom_command(
    TARGET proviso POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory reference
    COMMAND proviso manual > reference/proviso.1
    COMMAND proviso completion bash > reference/proviso
    COMMAND proviso completion zsh > reference/_proviso
    COMMAND proviso completion fish > reference/proviso.fish)
endif()

if(PROVISO_TORCH)
  add_executable(proviso-train train/main.cpp)
  proviso_configure(proviso-train)
  target_link_libraries(proviso-train PRIVATE proviso::cli proviso::training)
endif()

# For each finding in CLI11's headers, which it then hides, clang-tidy walks the whole unit. So that unit stays small.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
