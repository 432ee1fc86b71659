# Gives studeval::studeval, a static library that is built from the studeval.c beside this file.
cmake_minimum_required(VERSION 3.15...4.0)
project(studeval_c C)

add_library(studeval STATIC studeval.c)
target_include_directories(studeval PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
set_target_properties(studeval PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)

# With no build type, CMake would not optimise, and the kernels would be many times slower.
if(NOT MSVC)
  target_compile_options(studeval PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O3>")
endif()

# Only an imported target can be left out of the export set of a library that links it.
add_library(studeval::studeval INTERFACE IMPORTED GLOBAL)
target_link_libraries(studeval::studeval INTERFACE studeval)
