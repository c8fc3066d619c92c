proviso_library(osek FOLDERS oil headers kernel abstraction refinement stubs LINK proviso::program proviso::agreason)

# The C headers that applications include become string literals.
file(GLOB headers CONFIGURE_DEPENDS headers/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(rows "")
foreach(file IN LISTS headers)
  file(READ ${file} text)
  cmake_path(GET file FILENAME name)
  string(APPEND rows "{\"${name}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/os_headers.inc @ONLY CONTENT "@rows@")
target_include_directories(proviso_osek PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
