atomlens_test(fuzz fuzzed-parsers atomlens::support)
