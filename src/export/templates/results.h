// ---- The input, and what the results must be ----

enum Type { AS_CHAR, AS_UCHAR, AS_SHORT, AS_USHORT, AS_INT, AS_UINT, AS_LONG, AS_ULONG, AS_FLOAT, AS_DOUBLE };
static const size_t SIZE_OF[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

// Its values repeat to its end. One with none begins as zeros.
struct Buffer { const char *name; enum Type type; size_t length; const void *values; size_t value_count; int is_printed; char *bytes; };
// Folds stretches of a buffer, each an offset in bytes and a count. With `through`, they are indices into that buffer.
struct Fold { const char *operation; int buffer; enum Type type; const size_t *stretches; int through; long double wanted, allowed; };
struct Cell { int buffer; enum Type type; size_t offset; long double wanted, allowed; };

{{arrays}}
// Each table ends with an empty row.
static struct Buffer buffers[] = {
{{buffers}}  {NULL, AS_CHAR, 0, NULL, 0, 0, NULL},
};
static const struct Fold folds[] = {
{{folds}}  {NULL, -1, AS_CHAR, NULL, -1, 0, 0},
};
static const struct Cell cells[] = {
{{cells}}  {-1, AS_CHAR, 0, 0, 0},
};

// ---- Filling, printing and checking ----

// No device takes an empty buffer.
static size_t size_of(const struct Buffer *buffer) { return (buffer->length ? buffer->length : 1) * SIZE_OF[buffer->type]; }

static void fill(struct Buffer *buffer) {
  size_t size = SIZE_OF[buffer->type];
  buffer->bytes = (char *)calloc(size_of(buffer), 1);
  if (!buffer->bytes) { perror("calloc"); exit(2); }
  for (size_t i = 0; buffer->values && i < buffer->length; i++)
    memcpy(buffer->bytes + i * size, (const char *)buffer->values + i % buffer->value_count * size, size);
}

static long double number_at(const void *bytes, size_t offset, enum Type type) {
  const char *at = (const char *)bytes + offset;
  switch (type) {
    case AS_CHAR: return *(const int8_t *)at;
    case AS_UCHAR: return *(const uint8_t *)at;
    case AS_SHORT: return *(const int16_t *)at;
    case AS_USHORT: return *(const uint16_t *)at;
    case AS_INT: return *(const int32_t *)at;
    case AS_UINT: return *(const uint32_t *)at;
    case AS_LONG: return *(const int64_t *)at;
    case AS_ULONG: return *(const uint64_t *)at;
    case AS_FLOAT: return *(const float *)at;
    default: return *(const double *)at;
  }
}

static int digits_of(enum Type type) { return type == AS_FLOAT ? 9 : type == AS_DOUBLE ? 17 : 21; }

static void print_name(const struct Buffer *buffer) {
  for (const char *c = buffer->name; *c; c++) putchar((unsigned char)*c < ' ' ? '?' : *c);
}

static void print_buffer(const struct Buffer *buffer, size_t most) {
  print_name(buffer);
  printf("[%zu] =", buffer->length);
  for (size_t i = 0; i < buffer->length && i < most; i++)
    printf(" %.*Lg", digits_of(buffer->type), number_at(buffer->bytes, i * SIZE_OF[buffer->type], buffer->type));
  puts(buffer->length > most ? " ..." : "");
}

static long double folded(const struct Fold *fold) {
  int is_sum = !strcmp(fold->operation, "sum"), is_product = !strcmp(fold->operation, "product");
  int is_min = !strcmp(fold->operation, "min");
  long double total = is_sum ? 0 : is_product ? 1 : NAN;
  for (const size_t *stretch = fold->stretches; stretch[1]; stretch += 2) {
    for (size_t i = 0; i < stretch[1]; i++) {
      long double x = number_at(buffers[fold->buffer].bytes, stretch[0] + i * SIZE_OF[fold->type], fold->type);
      if (fold->through >= 0) {
        const struct Buffer *input = &buffers[fold->through];
        if (!(x >= 0 && x < input->length)) continue;
        x = number_at(input->values, (size_t)x % input->value_count * SIZE_OF[input->type], input->type);
      }
      if (is_sum) total += x;
      else if (is_product) total *= x;
      else if (total != total || (is_min ? x < total : x > total)) total = x;
    }
  }
  return total;
}

static int is_near(long double got, long double wanted, long double allowed) {
  return got == wanted || (got != got && wanted != wanted) || (got - wanted <= allowed && wanted - got <= allowed);
}

// Gives the exit status.
static int report(int prints_all) {
  size_t checked = 0, failed = 0;
  for (const struct Buffer *buffer = buffers; buffer->name; buffer++)
    if (buffer->is_printed) print_buffer(buffer, prints_all ? buffer->length : 16);
  for (const struct Fold *fold = folds; fold->operation; fold++, checked++) {
    long double got = folded(fold);
    int digits = digits_of(fold->through >= 0 ? buffers[fold->through].type : fold->type);
    failed += !is_near(got, fold->wanted, fold->allowed);
    printf("The %s is %.*Lg, and should be %.*Lg.\n", fold->operation, digits, got, digits, fold->wanted);
  }
  for (const struct Cell *cell = cells; cell->buffer >= 0; cell++, checked++) {
    long double got = number_at(buffers[cell->buffer].bytes, cell->offset, cell->type);
    int digits = digits_of(cell->type);
    if (is_near(got, cell->wanted, cell->allowed) || ++failed > 8) continue;
    print_name(&buffers[cell->buffer]);
    printf("[%zu] is %.*Lg, and should be %.*Lg.\n", cell->offset / SIZE_OF[cell->type], digits, got, digits, cell->wanted);
  }
  puts(failed ? "FAILED" : checked ? "PASSED" : "NOT CHECKED");
  return failed > 0;
}
