// NumPy's inner loops for float32, with SIMD: four numbers to each instruction.
// `python -m scripts.simd` compiles this to loops.wasm, and __init__.py gives the loops to NumPy.
//
// Each result is rounded exactly as in NumPy's own loop. A sum adds its terms in order, whatever
// the shapes and strides, so a run gives the same numbers alone as in a stack.

typedef float Four __attribute__((vector_size(16), aligned(1)));
typedef int Mask __attribute__((vector_size(16)));
typedef signed char Flags __attribute__((vector_size(4), aligned(1)));

// NumPy's PyUFuncGenericFunction. Its strides are in bytes.
typedef void Loop(char **arrays, const long *sizes, const long *strides, void *unused);

#define EXPORT __attribute__((visibility("default")))
#define INLINE static inline __attribute__((always_inline))
#define ONE(address) (*(float *)(address))
#define FOUR(address) (*(Four *)(address))

EXPORT const char source_sha256[] = SOURCE_SHA256;  // by which a test knows that the build is fresh

INLINE Four repeated(float value) { return (Four){value, value, value, value}; }
INLINE long least(long a, long b) { return a < b ? a : b; }

// ---- The matrix product

typedef struct {
  char *start;
  long down, across;  // the strides
} Matrix;

enum { ROWS = 4, COLUMNS = 8, DEPTH = 800 };

// Up to DEPTH rows of COLUMNS columns of the right matrix, side by side. It fits the fastest cache.
static Four panel[DEPTH][2];

INLINE Matrix from(Matrix m, long row, long column) {
  return (Matrix){m.start + row * m.down + column * m.across, m.down, m.across};
}

// Where fewer than four numbers are left, the last is repeated, and its results are never stored.
INLINE Four gather(const char *at, long stride, long count) {
  if (stride == 4 && count >= 4) return FOUR(at);
  return (Four){ONE(at), ONE(at + least(1, count - 1) * stride),
                ONE(at + least(2, count - 1) * stride), ONE(at + least(3, count - 1) * stride)};
}

INLINE void scatter(char *at, long stride, long count, Four values) {
  if (stride == 4 && count >= 4) {
    FOUR(at) = values;
    return;
  }
  for (int i = 0; i < 4; i++)
    if (i < count) ONE(at + i * stride) = values[i];
}

// A block of the product, ROWS high and `fours` × 4 wide, whose sums stay in registers.
INLINE void block(Matrix left, Matrix out, long rows, long columns, long depth, int fours,
                  int is_first) {
  Four sums[ROWS][2] = {0};
  const char *row[ROWS];
  for (int i = 0; i < ROWS; i++) {
    long kept = least(i, rows - 1);
    row[i] = from(left, kept, 0).start;
    for (int j = 0; j < fours && !is_first; j++)
      sums[i][j] = gather(from(out, kept, 4 * j).start, out.across, columns - 4 * j);
  }
  for (long k = 0, along = 0; k < depth; k++, along += left.across)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < fours; j++) sums[i][j] += repeated(ONE(row[i] + along)) * panel[k][j];
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < fours && i < rows; j++)
      scatter(from(out, i, 4 * j).start, out.across, columns - 4 * j, sums[i][j]);
}

INLINE void strip(Matrix left, Matrix right, Matrix out, long rows, long columns, long depth,
                  int fours, int is_first) {
  for (long k = 0; k < depth; k++)
    for (int j = 0; j < fours; j++)
      panel[k][j] = gather(from(right, k, 4 * j).start, right.across, columns - 4 * j);
  for (long i = 0; i < rows; i += ROWS)
    block(from(left, i, 0), from(out, i, 0), rows - i, columns, depth, fours, is_first);
}

static void product(Matrix left, Matrix right, Matrix out, long rows, long depth, long columns) {
  for (long k = 0; k < depth || k == 0; k += DEPTH)
    for (long j = 0; j < columns; j += COLUMNS) {
      Matrix a = from(left, 0, k), b = from(right, k, j), c = from(out, 0, j);
      long part = least(DEPTH, depth - k);
      if (columns - j > 4) strip(a, b, c, rows, columns - j, part, 2, k == 0);
      else strip(a, b, c, rows, columns - j, part, 1, k == 0);
    }
}

// ---- The same product when most of the left matrix is 0, as four fifths of MNIST's pixels are

enum { SPARSE_SIDE = 1024, SPARSE_SIZE = 256 * 1024, WIDE = 8 };

typedef struct {
  float value;
  const Four *line;  // the row of the right matrix that it multiplies
} Term;

// Python provides this memory. As a static variable, its zeros would be stored in loops.wasm.
EXPORT struct {
  Four lines[SPARSE_SIDE * WIDE];  // some columns of the right matrix, side by side
  Term terms[SPARSE_SIZE];         // the left matrix without its zeros, row by row
  const Term *ends[SPARSE_SIDE];   // of each row's terms
} *scratch;
EXPORT const long scratch_bytes = sizeof *scratch;

// A guess from a few of its numbers. A wrong one costs only time.
static int is_sparse(Matrix m, long rows, long depth) {
  if (rows > SPARSE_SIDE || depth > SPARSE_SIDE || rows * depth > SPARSE_SIZE) return 0;
  if (rows * depth < 4096) return 0;
  int zeros = 0;
  for (long i = 0; i < 64; i++) zeros += ONE(from(m, i * 151 % rows, i * 211 % depth).start) == 0;
  return zeros >= 24;
}

static void list_terms(Matrix left, long rows, long depth, int fours) {
  Term *term = scratch->terms;
  for (long i = 0; i < rows; scratch->ends[i++] = term)
    for (long k = 0; k < depth; k++) {
      *term = (Term){ONE(from(left, i, k).start), scratch->lines + k * fours};
      term += term->value != 0;
    }
}

// It fails if the right matrix is not finite, since 0 × infinity is NaN and cannot be left out.
INLINE int sparse_product(Matrix right, Matrix out, long rows, long depth, long columns, int fours) {
  for (long first = 0; first < columns; first += 4 * fours) {
    long width = columns - first;
    Four zero = {0};
    for (long k = 0; k < depth; k++) {
      Four total = {0};
      for (int j = 0; j < fours; j++) {
        long at = least(4 * j, width - 1);
        total += scratch->lines[k * fours + j] =
            gather(from(right, k, first + at).start, right.across, width - at);
      }
      zero += total * 0;
    }
    if (zero[0] + zero[1] + zero[2] + zero[3] != 0) return 0;
    const Term *term = scratch->terms;
    for (long i = 0; i < rows; i++) {
      Four sums[WIDE] = {0};
      for (const Term *end = scratch->ends[i]; term < end; term++)
        for (int j = 0; j < fours; j++) sums[j] += repeated(term->value) * term->line[j];
      for (int j = 0; j < fours; j++)
        scatter(from(out, i, first + 4 * j).start, out.across, width - 4 * j, sums[j]);
    }
  }
  return 1;
}

// `sizes` is the number of products, then n, k and m in (n, k) @ (k, m). `strides` has three from
// one product to the next, then each matrix's two.
EXPORT void simd_matmul(char **arrays, const long *sizes, const long *strides, void *unused) {
  long count = sizes[0], rows = sizes[1], depth = sizes[2], columns = sizes[3];
  int is_shared = strides[0] == 0, is_narrow = columns <= 12, is_listed = 0;
  int is_worth_listing = columns * (is_shared ? count : 1) >= 24;
  for (long at = 0; at < count; at++) {
    Matrix m[3];
    for (int i = 0; i < 3; i++)
      m[i] = (Matrix){arrays[i] + at * strides[i], strides[3 + 2 * i], strides[4 + 2 * i]};
    if (at == 0 || !is_shared) {
      is_listed = is_worth_listing && is_sparse(m[0], rows, depth);
      if (is_listed) list_terms(m[0], rows, depth, is_narrow ? 3 : WIDE);
    }
    int is_done = is_listed && (is_narrow ? sparse_product(m[1], m[2], rows, depth, columns, 3)
                                          : sparse_product(m[1], m[2], rows, depth, columns, WIDE));
    if (!is_done) product(m[0], m[1], m[2], rows, depth, columns);
  }
}

// ---- Arithmetic, element by element. NumPy's own loop takes any other layout, and the last few.

// Whether four inputs can be read before their results are stored. In a running total they cannot.
INLINE int is_readable(const char *in, long stride, const char *out, long count) {
  if (stride == 4) return in >= out || in + 16 <= out;
  return stride == 0 && (in < out || in >= out + 4 * count);
}

#define FOR_FOURS(Result, result, first, second)              \
  for (; done + 4 <= count; done += 4) {                      \
    Four a = first, b = second;                               \
    *(Result *)(out + done * (sizeof(Result) / 4)) = result;  \
  }

#define ELEMENTWISE(name, inputs, Result, result)                                                  \
  EXPORT Loop *numpy_##name;                                                                       \
  EXPORT void simd_##name(char **arrays, const long *sizes, const long *strides, void *unused) {   \
    char *x = arrays[0], *y = arrays[inputs - 1], *out = arrays[inputs];                           \
    long count = sizes[0], done = 0, x_step = strides[0], y_step = strides[inputs - 1];            \
    if (strides[inputs] == sizeof(Result) / 4 && is_readable(x, x_step, out, count) &&             \
        is_readable(y, y_step, out, count)) {                                                      \
      if (x_step && y_step) FOR_FOURS(Result, result, FOUR(x + 4 * done), FOUR(y + 4 * done))      \
      else if (x_step) FOR_FOURS(Result, result, FOUR(x + 4 * done), repeated(ONE(y)))             \
      else if (y_step) FOR_FOURS(Result, result, repeated(ONE(x)), FOUR(y + 4 * done))             \
    }                                                                                              \
    char *rest[3];                                                                                 \
    for (int i = 0; i <= inputs; i++) rest[i] = arrays[i] + done * strides[i];                     \
    if ((count -= done)) numpy_##name(rest, &count, strides, unused);                              \
  }

INLINE Four chosen(Mask mask, Four a, Four b) { return (Four)((mask & (Mask)a) | (~mask & (Mask)b)); }
INLINE Flags flags(Mask mask) { return __builtin_convertvector(mask & 1, Flags); }

ELEMENTWISE(add, 2, Four, a + b)
ELEMENTWISE(subtract, 2, Four, a - b)
ELEMENTWISE(multiply, 2, Four, a * b)
ELEMENTWISE(divide, 2, Four, a / b)
ELEMENTWISE(maximum, 2, Four, chosen((a >= b) | (a != a), a, b))
ELEMENTWISE(greater, 2, Flags, flags(a > b))
ELEMENTWISE(greater_equal, 2, Flags, flags(a >= b))
ELEMENTWISE(square, 1, Four, a * a)
ELEMENTWISE(sqrt, 1, Four, __builtin_elementwise_sqrt(a))
