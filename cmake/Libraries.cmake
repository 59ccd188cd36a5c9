# The system libraries, each as an imported target. `./dev` lists the packages that hold them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(CGRAPH REQUIRED IMPORTED_TARGET libcgraph)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
find_package(OpenSSL 3 REQUIRED)

# CaDiCaL comes as a C++ archive with no pkg-config file.
find_library(CADICAL_LIBRARY cadical REQUIRED)
find_path(CADICAL_INCLUDE_DIR ccadical.h REQUIRED)
add_library(CaDiCaL INTERFACE IMPORTED)
target_include_directories(CaDiCaL INTERFACE ${CADICAL_INCLUDE_DIR})
# Loading the shared C++ runtime would slow every start. The sanitizers load it anyway.
if(QUERENT_SANITIZE)
  target_link_libraries(CaDiCaL INTERFACE ${CADICAL_LIBRARY} stdc++ m)
else()
  target_link_libraries(CaDiCaL INTERFACE ${CADICAL_LIBRARY} -l:libstdc++.a m -static-libgcc)
endif()
