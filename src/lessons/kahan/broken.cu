__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  float total = 0;
  for (unsigned i = 0; i < n; i++)
    total += in[i];
  out[0] = total;
}
