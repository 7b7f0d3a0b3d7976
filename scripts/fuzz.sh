#!/usr/bin/env bash
# Usage: fuzz.sh BUILD-FOLDER LIMIT [PARSER...]
# LIMIT is a flag of libFuzzer's, such as -max_total_time=60. The corpus of each parser, and any
# input that breaks it, stay in BUILD-FOLDER/fuzz.
set -euo pipefail

fuzzer=$1/bin/atomlens-fuzz
work=$1/fuzz
limit=$2
shift 2
parsers=("$@")
((${#parsers[@]} > 0)) || mapfile -t parsers < <("$fuzzer")

status=0
for parser in "${parsers[@]}"; do
  mkdir -p "$work/$parser"
  if ATOMLENS_FUZZ=$parser "$fuzzer" "$limit" -seed="${ATOMLENS_FUZZ_SEED:-0}" -timeout=30 \
    -artifact_prefix="$work/$parser-" "$work/$parser" &>"$work/$parser.log"; then
    echo "$parser: $(tail -n 1 "$work/$parser.log")"
  else
    tail -n 60 "$work/$parser.log"
    echo "$parser: failed; see $work/$parser.log" >&2
    status=1
  fi
done
exit "$status"
