proviso_library(lts FOLDERS base deadlock formats fsp guarded liveness reduce search
                LINK Boost::headers fmt::fmt Threads::Threads)

# The search counts bits for every state. Every x86-64 processor since 2008 has the instruction.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(search/product.cpp PROPERTIES COMPILE_OPTIONS -mpopcnt)
endif()
