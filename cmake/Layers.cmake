# Holds a target to the warnings that all source must pass.
function(querent_strict target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
                         -Wmissing-prototypes -Wformat=2 -Wvla $<$<BOOL:${QUERENT_WERROR}>:-Werror>)
endfunction()

# A layer is a static library, so the linker enforces what it may use.
#   querent_layer(NAME SOURCES pattern... USES target...)
function(querent_layer name)
  cmake_parse_arguments(LAYER "" "" "SOURCES;USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${LAYER_SOURCES})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${LAYER_USES})
  querent_strict(${name})
  set_property(GLOBAL APPEND PROPERTY QUERENT_LAYERS ${name})
endfunction()

# Adds to a target the table `NAME_table`: every `const TYPE NAME_... = {` of its sources, sorted, then NULL.
# So a new entry is one new file, and it cannot be left out of the table.
function(querent_table target type name header)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "_table\\.c$")
  set(table ${CMAKE_CURRENT_BINARY_DIR}/${name}_table.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteTable.cmake)
  add_custom_command(OUTPUT ${table} DEPENDS ${sources} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DTYPE=${type} -DNAME=${name} -DHEADER=${header} -DOUTPUT=${table}
            "-DSOURCES=${sources}" -P ${script})
  target_sources(${target} PRIVATE ${table})
endfunction()
