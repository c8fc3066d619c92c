name: proviso
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - libz3=5.1.0
  - libtorch=2.8.0=cpu_generic*
  - libboost-devel
  - fmt
  - gtest
  - cli11
  - clangdev=19.1.7
  - zlib
  - nlohmann_json
  - graphviz
