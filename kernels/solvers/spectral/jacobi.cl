// The singular value decomposition of each member of a batch, by Hestenes's one-sided rotations. A member has no more columns than rows. A Hermitian
// one is shifted until it is positive definite, and its right vectors are then its eigenvectors.
//
// A task works on the member's columns with the identity below them. Its entries are `pitch` apart in `work`, so that a GPU's neighbours read neighbours.
//
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl.

#define EPSILON (sizeof(number) == 4 ? 0x1p-23f : 0x1p-52f)
#define NEGLIGIBLE_SQUARE ((number)EPSILON * EPSILON * EPSILON)

typedef struct {
  global element* first;
  long pitch;
  int rows, columns;
} member;

#define AT(m, i, j) (m).first[((j) * ((m).rows + (m).columns) + (i)) * (m).pitch]

INLINE element overlap(member m, int p, int q) {
  element sum = 0;
  for (int i = 0; i < m.rows; ++i)
    sum += TIMES(CONJ(AT(m, i, p)), AT(m, i, q));
  return sum;
}

// False if the columns were orthogonal already.
INLINE bool rotate_columns(member m, int p, int q) {
  const number first = REAL_PART(overlap(m, p, p)), second = REAL_PART(overlap(m, q, q));
  const element across = overlap(m, p, q);
  const number size = ABS(across);
  if (fmin(first, second) < NEGLIGIBLE_SQUARE || size <= 2 * EPSILON * sqrt(first) * sqrt(second))
    return false;
  const number cotangent = (second - first) / (2 * size);
  const number tangent = copysign((number)1, cotangent) / (fabs(cotangent) + hypot((number)1, cotangent));
  const number cosine = 1 / sqrt(1 + tangent * tangent);
  const element sine = across / size * (tangent * cosine);
  for (int i = 0; i < m.rows + m.columns; ++i) {
    const element x = AT(m, i, p), y = AT(m, i, q);
    AT(m, i, p) = cosine * x - TIMES(CONJ(sine), y);
    AT(m, i, q) = TIMES(sine, x) + cosine * y;
  }
  return true;
}

// Replaces a column by one that is orthogonal to those before it, which have length 1.
INLINE void complete_column(member m, int j) {
  for (int unit = 0; unit < m.rows && (unit == 0 || 2 * m.rows * REAL_PART(overlap(m, j, j)) < 1); ++unit) {
    for (int i = 0; i < m.rows; ++i)
      AT(m, i, j) = FROM_REAL(i == unit);
    for (int turn = 0; turn < 2 * j; ++turn) {
      const element part = overlap(m, turn % j, j);
      for (int i = 0; i < m.rows; ++i)
        AT(m, i, j) -= TIMES(part, AT(m, i, turn % j));
    }
  }
}

// Gives the scale by which it divided, or -1 for a member that is not finite, or should be Hermitian and is not. `shift` is added after that.
INLINE number read_member(member m, global const element* a, bool is_hermitian, number* shift) {
  number scale = 0, upper = 0, gap = 0, square = 0;
  for (int k = 0; k < m.rows * m.columns; ++k)
    scale = isfinite(size_of(a[k] / 2)) && scale >= 0 ? fmax(scale, size_of(a[k] / 2)) : -1;
  scale = scale > 0 ? scale : scale == 0 ? 1 : -1;
  for (int j = 0; j < m.columns; ++j) {
    for (int i = 0; i < m.rows; ++i) {
      const element given = a[i * m.columns + j] / scale, mirrored = is_hermitian ? CONJ(a[j * m.columns + i] / scale) : given;
      upper = fmax(upper, i < j ? ABS(given) : i == j ? ABS(given - mirrored) : 0);
      gap = fmax(gap, ABS(given - mirrored));
      AT(m, i, j) = i < j ? mirrored : i == j ? (given + mirrored) / 2 : given;
      square += ABS(AT(m, i, j)) * ABS(AT(m, i, j));
    }
    for (int i = 0; i < m.columns; ++i)
      AT(m, m.rows + i, j) = FROM_REAL(i == j);
  }
  *shift = is_hermitian ? (number)1.25f * sqrt(square) : 0;
  for (int j = 0; j < m.columns; ++j)
    AT(m, j, j) += FROM_REAL(*shift);
  return gap > sqrt((number)EPSILON) && upper != 0 ? -1 : scale;
}

// The members and the results are row-major stacks. Hermitian members have no `left`, and ascending values.
// `fault` begins as 0, and ends as the number of members from the first that `read_member` refuses.
INLINE void decompose_member_task(long task, global const element* a, long count, long rows, long columns, long is_hermitian, long pitch,
                                  global element* work, global number* values, global element* left, global element* right, global int* fault) {
  const member m = {work + (pitch == 1 ? task * (rows + columns) * columns : task), pitch, rows, columns};
  number shift;
  const number scale = read_member(m, a + task * rows * columns, is_hermitian, &shift);
  if (scale < 0) {
    atomic_max(fault, count - task);
    return;
  }
  bool has_turned = true;
  for (int sweep = 0; sweep < 60 && has_turned; ++sweep) {
    has_turned = false;
    for (int p = 0; p < m.columns; ++p)
      for (int q = p + 1; q < m.columns; ++q)
        has_turned |= rotate_columns(m, p, q);
  }
  for (int j = 0; j < m.columns; ++j) {
    int longest = j;
    for (int q = j + 1; q < m.columns; ++q)
      longest = REAL_PART(overlap(m, q, q)) > REAL_PART(overlap(m, longest, longest)) ? q : longest;
    for (int i = 0; i < m.rows + m.columns; ++i) {
      const element x = AT(m, i, j);
      AT(m, i, j) = AT(m, i, longest);
      AT(m, i, longest) = x;
    }
    const number square = REAL_PART(overlap(m, j, j));
    const long place = is_hermitian ? columns - 1 - j : j;
    values[task * columns + place] = (sqrt(square) - shift) * scale;
    for (int i = 0; i < m.columns; ++i)
      right[(task * columns + i) * columns + place] = AT(m, m.rows + i, j);
    if (!is_hermitian && square < NEGLIGIBLE_SQUARE)
      complete_column(m, j);
    const number length = sqrt(REAL_PART(overlap(m, j, j)));
    for (int i = 0; !is_hermitian && i < m.rows; ++i)
      left[(task * rows + i) * columns + j] = AT(m, i, j) /= length;
  }
}
