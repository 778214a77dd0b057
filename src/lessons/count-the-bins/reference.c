void histogram(const unsigned *keys, unsigned *bins, unsigned n) {
  for (unsigned i = 0; i < n; i++) bins[keys[i]]++;
}
