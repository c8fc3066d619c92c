cmake_minimum_required(VERSION 3.25)
project(proviso VERSION 0.1.0 DESCRIPTION "A compositional model checker" LANGUAGES CXX)

option(PROVISO_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROVISO_TORCH "Build proviso-train, which needs libtorch" ON)
option(PROVISO_WERROR "Treat warnings as errors" OFF)
set(PROVISO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
set(PROVISO_SHARED_DIR "" CACHE PATH "Folder of public test files; without it their tests are skipped")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/targets.cmake)

add_subdirectory(lts)
add_subdirectory(lstar)
add_subdirectory(solver)
add_subdirectory(agreason)
add_subdirectory(cli)

if(PROVISO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
