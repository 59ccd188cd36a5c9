pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
get_property(layers GLOBAL PROPERTY QUERENT_LAYERS)
target_link_libraries(test_support PUBLIC ${layers} PkgConfig::CRITERION)

# Each test_*.c is a program of its own, named after its path: common/test_spec.c gives common_spec.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "test_(.*)\\.c$" "\\1" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name} --jobs 1)
  # Criterion reports a leak only through abort_on_error; G_SLICE lets the sanitizer see GLib's blocks.
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS unit
                       ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;G_SLICE=always-malloc")
endforeach()

target_link_libraries(client_library_api PRIVATE libquerent)
target_compile_definitions(client_library_api PRIVATE QUERENTD="$<TARGET_FILE:querentd>")
add_dependencies(client_library_api querentd)
