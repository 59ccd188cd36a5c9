add_subdirectory(teacher)
