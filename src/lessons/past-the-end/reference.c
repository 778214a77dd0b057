void add(const int *a, const int *b, int *sum, int n) {
  for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
}
