void leibniz(float *pi, int group_size) {
  for (int k = 0; k < group_size; k++) *pi += (k % 2 == 0 ? 4.0f : -4.0f) / (2 * k + 1);
}
