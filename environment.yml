name: proviso
channels:
  - conda-forge
dependencies:
  - gxx=16
  - cmake>=4.4
  - ninja
  - libz3=5.1.0
  - libtorch=2.14.1=cpu*
  - libboost-devel>=1.91
  - fmt>=12.1  # libtorch decides which
  - gtest>=1.18
  - cli11>=2.7
  - clangdev=22.1
  - zlib
  - nlohmann_json>=3.12
  - graphviz
