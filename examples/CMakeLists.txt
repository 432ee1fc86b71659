# Builds the C examples. Set studeval_DIR to the folder that holds studeval.c:
#
#   cmake -S examples -B build/examples -Dstudeval_DIR=/path/to/studeval-c
#   cmake --build build/examples
cmake_minimum_required(VERSION 3.15)
project(studeval_examples C)

find_package(studeval 0.5 CONFIG REQUIRED)

foreach(example census rollouts)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE studeval::studeval)
endforeach()
