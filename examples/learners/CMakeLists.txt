# Part of Querent's own build, and also a model for a project that uses an installed libquerent.
cmake_minimum_required(VERSION 4.4)
project(learners LANGUAGES C)

if(NOT TARGET Querent::querent)
  find_package(Querent 0.1 REQUIRED)
endif()

add_executable(monotone_dnf monotone_dnf.c)
target_link_libraries(monotone_dnf PRIVATE Querent::querent)
