$lead cudaError_t scatter($parameters, size_t count, Value* table,
    size_t tableSize, Mode mode, cudaStream_t stream = nullptr, void* scratch = nullptr) {
  return queue<$Key>($arguments, count, table, tableSize, mode, stream, scratch);
}
$lead cudaError_t launch($parameters, size_t count, Value* table,
    cudaStream_t stream = nullptr, void* scratch = nullptr) {
  return queue<$Key>($arguments, count, table, targets, Mode::overwrite, stream,
      scratchBytesFor(count, targets) <= scratchBytes ? scratch : nullptr);
}
