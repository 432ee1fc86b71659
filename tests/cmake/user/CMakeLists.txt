# A program that uses the installed library.
cmake_minimum_required(VERSION 3.24)
project(score CXX)

find_package(studeval CONFIG REQUIRED)
find_package(scorer CONFIG REQUIRED)
add_executable(score score.cpp)
target_link_libraries(score PRIVATE scorer)
