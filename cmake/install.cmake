# What `cmake --install` and CPack deliver, in the components program, library and train. docs/install.md lists it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(exported lts lstar solver agreason)
foreach(name IN LISTS exported)
  set_target_properties(proviso_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS proviso_${name} EXPORT proviso COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/proviso)
endforeach()
install(DIRECTORY ${exported} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/proviso COMPONENT library
        FILES_MATCHING PATTERN *.hpp PATTERN training EXCLUDE)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/proviso)
install(EXPORT proviso NAMESPACE proviso:: FILE provisoTargets.cmake DESTINATION ${package_folder} COMPONENT library)
configure_file(cmake/provisoConfig.cmake.in provisoConfig.cmake @ONLY)
write_basic_package_version_file(provisoConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/provisoConfig.cmake ${PROJECT_BINARY_DIR}/provisoConfigVersion.cmake cmake/z3.cmake
        DESTINATION ${package_folder} COMPONENT library)

# install_program(TARGET install options...): the program, and the shared libraries that it needs beyond the C library.
function(install_program target)
  if(NOT PROVISO_BUNDLE)
    install(TARGETS ${target} ${ARGN})
    return()
  endif()
  set(bundle ${CMAKE_INSTALL_LIBDIR}/proviso)
  file(RELATIVE_PATH to_bundle ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/proviso)
  # The search path is replaced whole, in the room that this entry makes. INSTALL_RPATH would keep the folder that
  # conda's compiler adds, and would pad the built program's path with empty entries, which mean the current folder.
  # RPATH, unlike RUNPATH, also serves the libraries that those libraries need.
  target_link_options(${target} PRIVATE LINKER:-rpath,/nonexistent/${to_bundle} LINKER:--disable-new-dtags)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${target} ${ARGN})
  install(CODE "cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${CMAKE_INSTALL_BINDIR}]] ${target} OUTPUT_VARIABLE copy)
                file(RPATH_SET FILE \"\$ENV{DESTDIR}\${copy}\" NEW_RPATH [[$ORIGIN/${to_bundle}]])" ${ARGN})
  install(RUNTIME_DEPENDENCY_SET ${target} PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|util)\\.so"
          DESTINATION ${bundle} ${ARGN})
endfunction()

if(PROVISO_CLI)
  install_program(proviso COMPONENT program)
  if(PROVISO_TORCH)
    # libtorch is several times the size of all the rest, so the trainer comes only when it is asked for.
    install_program(proviso-train COMPONENT train EXCLUDE_FROM_ALL)
  endif()
  set(reference ${PROJECT_BINARY_DIR}/cli/reference)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(FILES ${reference}/proviso.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
  install(FILES ${reference}/proviso DESTINATION ${data}/bash-completion/completions COMPONENT program)
  install(FILES ${reference}/_proviso DESTINATION ${data}/zsh/site-functions COMPONENT program)
  install(FILES ${reference}/proviso.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT program)
  install(DIRECTORY models DESTINATION ${data}/proviso COMPONENT program)
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
  install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
