# The same parsers and properties serve a seeded test in every build, and libFuzzer where it is on.
add_library(fuzzed-parsers STATIC parsers.cpp seeds.cpp)
target_link_libraries(fuzzed-parsers PRIVATE atomlens::export atomlens::keys atomlens::lessons
  atomlens::service atomlens::support fmt::fmt)
target_include_directories(fuzzed-parsers PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzzed-parsers PRIVATE ATOMLENS_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_compile_options(fuzzed-parsers PRIVATE -O0)
atomlens_warnings(fuzzed-parsers)

add_subdirectory(seeded)
if(ATOMLENS_SANITIZE)
  add_executable(atomlens-fuzz libfuzzer_main.cpp)
  target_link_libraries(atomlens-fuzz PRIVATE fuzzed-parsers atomlens::support)
  target_link_options(atomlens-fuzz PRIVATE -fsanitize=fuzzer)
  atomlens_warnings(atomlens-fuzz)
else()
  # Still compiled, for the compiler's checks and the linter's.
  add_library(fuzz-entry OBJECT libfuzzer_main.cpp)
  target_link_libraries(fuzz-entry PRIVATE fuzzed-parsers atomlens::support)
  atomlens_warnings(fuzz-entry)
endif()
