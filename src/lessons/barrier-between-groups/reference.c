void leibniz(float *partial, float *pi, int partial_length, int group_size) {
  for (int k = 0; k < partial_length * group_size; k++) {
    float term = (k % 2 == 0 ? 4.0f : -4.0f) / (2 * k + 1);
    partial[k / group_size] += term;
    *pi += term;
  }
}
