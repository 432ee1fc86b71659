# A C++ library that links studeval, and is installed with its own export set.
cmake_minimum_required(VERSION 3.24)
project(scorer CXX)

function(find_studeval)
  find_package(studeval ${WANTED} CONFIG REQUIRED)
endfunction()

if(ARCHIVE)
  include(FetchContent)
  FetchContent_Declare(studeval URL "${ARCHIVE}")
  FetchContent_MakeAvailable(studeval)
else()
  find_studeval()
endif()

add_library(scorer STATIC scorer.cpp)
target_link_libraries(scorer PRIVATE studeval::studeval)
add_executable(score ../user/score.cpp)
target_link_libraries(score PRIVATE scorer)
install(TARGETS scorer EXPORT scorer)
install(EXPORT scorer FILE scorerConfig.cmake DESTINATION cmake)
