# find_package(studeval CONFIG) builds the project in this folder. As a subdirectory it can enable C
# for itself, which a function in the caller's project could not.
if(NOT TARGET studeval::studeval)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_BINARY_DIR}/studeval-c" EXCLUDE_FROM_ALL)
endif()
