atomlens_test(gpu atomlens::io atomlens::keys atomlens::worker)
add_dependencies(gpu-tests atomlens-cli stand-in-libraries)
