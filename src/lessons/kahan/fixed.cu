__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  float total = 0;
  float lost = 0;
  for (unsigned i = 0; i < n; i++) {
    float term = in[i] + lost;
    float next = total + term;
    lost = term - (next - total);
    total = next;
  }
  out[0] = total;
}
