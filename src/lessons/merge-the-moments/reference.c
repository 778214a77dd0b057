float variance(const float *in, int n) {
  double mean = 0, squares = 0;
  for (int i = 0; i < n; i++) mean += in[i];
  mean /= n;
  for (int i = 0; i < n; i++) squares += (in[i] - mean) * (in[i] - mean);
  return squares / n;
}
