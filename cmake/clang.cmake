# Defines CLANG_INCLUDE_DIR and the target proviso_clang_archives.
# Clang's own targets would load libLLVM.so, which costs every command 15 ms at its start. So its archives are linked
# with those of LLVM's components. They are found by name, since the CMake packages demand every optional library.
find_path(CLANG_INCLUDE_DIR clang/AST/ASTContext.h PATHS /usr/lib/llvm-22/include REQUIRED)
cmake_path(GET CLANG_INCLUDE_DIR PARENT_PATH clang_root)
find_library(ZLIB_LIBRARY z REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

set(archives
    clangTooling clangFrontend clangDriver clangOptions clangParse clangSerialization clangSema clangAPINotes
    clangAnalysisLifetimeSafety clangAnalysis clangASTMatchers clangEdit clangSupport clangAST clangLex clangBasic
    LLVMWindowsDriver LLVMOption LLVMFrontendOpenMP LLVMFrontendOffloading LLVMFrontendHLSL LLVMFrontendDirective
    LLVMScalarOpts LLVMTransformUtils LLVMAnalysis LLVMProfileData LLVMSymbolize LLVMDebugInfoDWARF
    LLVMDebugInfoDWARFLowLevel LLVMObject LLVMTextAPI LLVMMCParser LLVMMC LLVMIRReader LLVMAsmParser LLVMBitReader
    LLVMCore LLVMRemarks LLVMBitstreamReader LLVMBinaryFormat LLVMTargetParser LLVMSupport LLVMDemangle)
list(TRANSFORM archives REPLACE "(.+)" "${clang_root}/lib/lib\\1.a")

add_library(proviso_clang_archives INTERFACE)
target_link_libraries(proviso_clang_archives INTERFACE ${archives} ${ZLIB_LIBRARY} ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(proviso_clang_archives INTERFACE LINKER:--gc-sections)
