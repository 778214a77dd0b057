void scan(const int *in, int *out, int in_length) {
  int sum = 0;
  for (int i = 0; i < in_length; i++) {
    out[i] = sum;
    sum += in[i];
  }
}
