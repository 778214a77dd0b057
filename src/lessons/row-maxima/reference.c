void row_maxima(const float *in, float *out, int columns, int in_length) {
  for (int row = 0; row < in_length / columns; row++) {
    out[row] = in[row * columns];
    for (int c = 1; c < columns; c++) out[row] = fmaxf(out[row], in[row * columns + c]);
  }
}
