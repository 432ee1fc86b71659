# find_package(studeval CONFIG) gives studeval::studeval, a static library that is built from the
# studeval.c beside this file.
if(TARGET studeval::studeval)
  return()
endif()

enable_language(C) # a C++ project may not have
add_library(studeval STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/studeval.c")
add_library(studeval::studeval ALIAS studeval)
target_include_directories(studeval PUBLIC "${CMAKE_CURRENT_LIST_DIR}")
set_target_properties(studeval PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)

# With no build type, CMake would not optimise, and the kernels would be many times slower.
if(NOT MSVC)
  target_compile_options(studeval PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-O3>")
endif()
