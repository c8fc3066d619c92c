include(${PROJECT_SOURCE_DIR}/cmake/clang.cmake)

proviso_library(program FOLDERS analysis input link paths synth LINK proviso::solver)
target_link_libraries(proviso_program PRIVATE proviso_clang_archives)
target_compile_definitions(proviso_program INTERFACE PROVISO_CLANG)

# The files that see Clang form one unit, since its headers take most of their time to compile.
file(GLOB clang_sources CONFIGURE_DEPENDS clang/*.cpp)
add_library(proviso_clang OBJECT ${clang_sources})
proviso_configure(proviso_clang)
set_target_properties(proviso_clang PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(proviso_clang SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
# Clang's inline functions must behave as they were built in its archives: without assertions or poisoned memory.
target_compile_options(proviso_clang PRIVATE -Wno-nonnull -fno-sanitize=address)
target_compile_definitions(proviso_clang PRIVATE NDEBUG)
target_link_libraries(proviso_clang PRIVATE proviso::lts)
target_sources(proviso_program PRIVATE $<TARGET_OBJECTS:proviso_clang>)

# The headers of the C library become string literals.
file(GLOB libc_files CONFIGURE_DEPENDS input/libc/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${libc_files})
foreach(file IN LISTS libc_files)
  file(READ ${file} text)
  cmake_path(GET file FILENAME name)
  string(APPEND libc "{\"${name}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/libc_headers.inc CONTENT "@libc@" @ONLY)
set_property(SOURCE input/files.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
