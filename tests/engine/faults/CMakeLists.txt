atomlens_test(faults atomlens::io atomlens::worker)
target_compile_definitions(faults-tests PRIVATE ATOMLENS_CLI="$<TARGET_FILE:atomlens-cli>")
add_dependencies(faults-tests atomlens-cli stand-in-libraries)
