$kernel void clear(Call<Key> call, unsigned) {
  constexpr unsigned inStore = 16 / sizeof(Cell);
  using Store = Several<Cell, inStore>;
  Cell* const cells = cellsOf(call);
  const size_t count = size_t(tables) * pitchOf(call.targets) * width;
  const size_t stores =
      size_t(cells) % 16 == 0 && (inScratch || !call.accumulates) ? count / inStore : 0;
  Store empty;
  for (Cell& cell : empty.at) cell = toCell(noPart());
  for (size_t k = threadOfGrid(); k < stores; k += threadsOfGrid())
    reinterpret_cast<Store*>(cells)[k] = empty;
  for (size_t k = stores * inStore + threadOfGrid(); k < count; k += threadsOfGrid())
    reset(call, cells[k]);
}
