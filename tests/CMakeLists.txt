find_package(GTest REQUIRED)
include(GoogleTest)

# atomlens_test(NAME libs...): the .cpp files of this folder become the program NAME-tests.
function(atomlens_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE ${ARGN} fmt::fmt GTest::gmock GTest::gtest_main)
  target_include_directories(${name}-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}-tests PRIVATE
    ATOMLENS_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
  target_compile_options(${name}-tests PRIVATE -O0)  # halves the time to build them
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  atomlens_warnings(${name}-tests)
  gtest_discover_tests(${name}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS engine/*/CMakeLists.txt fuzz/CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
if(NOT ATOMLENS_SANITIZE)  # CUPTI loads libraries in a way that ASan forbids
  add_subdirectory(gpu)
endif()
add_subdirectory(stand_ins)
add_subdirectory(scripts)
add_subdirectory(install)
if(ATOMLENS_WINDOW)
  add_subdirectory(app)
  add_subdirectory(benchmarks)
endif()
