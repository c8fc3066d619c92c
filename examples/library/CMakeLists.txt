# A project of its own, which uses Proviso as a library. docs/install.md says how to build it.
cmake_minimum_required(VERSION 4.4)
project(proviso_example LANGUAGES CXX)

set(PROVISO_REPOSITORY "" CACHE STRING "A git URL to fetch Proviso from; by default, the installed package is used")
set(PROVISO_REVISION main CACHE STRING "The branch, tag or commit to fetch")

if(PROVISO_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(proviso GIT_REPOSITORY ${PROVISO_REPOSITORY} GIT_TAG ${PROVISO_REVISION})
  FetchContent_MakeAvailable(proviso)
else()
  find_package(proviso 0.1 REQUIRED)
endif()

add_executable(learn learn.cpp)
target_link_libraries(learn PRIVATE proviso::lstar)

add_executable(verify verify.cpp)
target_link_libraries(verify PRIVATE proviso::agreason)
