// The small matrices of GMRES, which are column-major with `pitch` rows.
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl.

// The order of an iteration_state's numbers.
enum { RUNNING, STEPS, RESIDUAL, TARGET };

// Row i of (2I - G) times the projections, where G is the Gram matrix of the basis. Its upper triangle is kept, and
// its column j is `newest`.
INLINE void correct_projection_task(long i, long j, long pitch, global const element* newest, global const element* projections,
                                    global element* gram, global element* coefficients) {
  element sum = projections[i];
  for (long k = 0; k <= j; ++k) {
    const long row = min(i, k), column = max(i, k);
    const element entry = column == j ? newest[row] : gram[column * pitch + row];
    sum -= k == i ? 0 : TIMES(k > i ? entry : CONJ(entry), projections[k]);
  }
  coefficients[i] = sum;
  gram[j * pitch + i] = newest[i];
}

// Turns column j of the Hessenberg matrix into that of a triangle. A rotation is a cosine and a real sine.
INLINE void rotate_column_task(long task, long j, long pitch, global const element* restrict coefficients, global const number* length,
                               global element* restrict triangle, global element* restrict rotations, global element* sides, global number* state) {
  if (state[RUNNING] == 0)
    return;
  element top = coefficients[0];
  for (long k = 0; k < j; ++k) {
    const element cosine = rotations[2 * k], next = coefficients[k + 1];
    const number sine = REAL_PART(rotations[2 * k + 1]);
    triangle[j * pitch + k] = TIMES(CONJ(cosine), top) + sine * next;
    top = TIMES(cosine, next) - sine * top;
  }
  const number larger = fmax(ABS(top), *length), smaller = fmin(ABS(top), *length) / larger;
  const number size = larger * sqrt(1 + smaller * smaller);
  if (!isfinite(size) || isnan(ABS(top) + *length)) {
    state[RUNNING] = 0;
    return;
  }
  const element cosine = top / size;
  const number sine = *length / size;
  rotations[2 * j] = cosine;
  rotations[2 * j + 1] = FROM_REAL(sine);
  triangle[j * pitch + j] = FROM_REAL(size);
  sides[j + 1] = -sine * sides[j];
  sides[j] = TIMES(CONJ(cosine), sides[j]);
  state[STEPS] = j + 1;
  state[RESIDUAL] = ABS(sides[j + 1]);
  state[RUNNING] = state[TARGET] < state[RESIDUAL];
}

INLINE void solve_triangle_task(long task, long order, long pitch, global const element* restrict triangle, global element* restrict sides) {
  for (long i = order - 1; i >= 0; --i) {
    element sum = sides[i];
    for (long k = i + 1; k < order; ++k)
      sum -= TIMES(triangle[k * pitch + i], sides[k]);
    sides[i] = sum / REAL_PART(triangle[i * pitch + i]);
  }
}
