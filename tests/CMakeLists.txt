find_package(GTest REQUIRED)

# One program for each code folder. Tests of lts/ and agreason/ share the naive twins in support/.
function(proviso_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  proviso_configure(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE proviso::${folder} proviso::test_support GTest::gtest_main ${ARGN})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Test bodies are not hot, and GoogleTest's macros are slow to optimise.
  target_compile_options(${folder}_tests PRIVATE -O0)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

add_subdirectory(support)
proviso_tests(lts nlohmann_json::nlohmann_json)
proviso_tests(lstar)
proviso_tests(solver)
if(PROVISO_TORCH)
  proviso_tests(training)
endif()
proviso_tests(agreason)
proviso_tests(cli nlohmann_json::nlohmann_json)
add_dependencies(cli_tests proviso)
