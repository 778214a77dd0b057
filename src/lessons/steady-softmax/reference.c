void softmax(const float *in, float *out, int columns, int in_length) {
  for (int start = 0; start < in_length; start += columns) {
    double top = in[start], sum = 0;
    for (int c = 0; c < columns; c++) top = fmax(top, (double)in[start + c]);
    for (int c = 0; c < columns; c++) sum += exp(in[start + c] - top);
    for (int c = 0; c < columns; c++) out[start + c] = exp(in[start + c] - top) / sum;
  }
}
