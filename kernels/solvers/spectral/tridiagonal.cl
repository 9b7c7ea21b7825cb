// The eigenvalues of a symmetric tridiagonal matrix by bisection, and the merges of Cuppen's divide and conquer.
//
// A merge finds the eigenpairs of D + z·zᵀ, in a block of `size` places of each array. The first `counts[2 * block]` places have the poles d in
// ascending order and their weights z. The rest have been deflated. A root is kept as the place of its nearest pole and a shift from that.
//
// Expects `number` from define_numbers.

#define EPSILON (sizeof(number) == 4 ? 0x1p-23f : 0x1p-52f)

// No eigenvalue is beyond 3.
INLINE void bisect_task(long j, global const number* diagonal, global const number* squares, long order, global number* values) {
  const number least = 0x1p-100f;
  number middle = 0;
  for (number reach = 2; reach > EPSILON / 4; reach /= 2) {
    number pivot = 1;
    int below = 0;
    _Pragma("unroll 4") for (int i = 0; i < order; ++i) {
      pivot = diagonal[i] - middle - squares[i] / pivot;
      pivot = fabs(pivot) < least ? -least : pivot;
      below += pivot < 0;
    }
    middle += below > j ? -reach : reach;
  }
  values[j] = middle;
}

// The terms of the secular function from `first` up to `end`, and their slope.
INLINE JOIN(number, 2) secular_sums(global const number* poles, global const number* weights, int first, int end, number origin, number shift) {
  number value = 0, slope = 0;
  _Pragma("unroll 4") for (int i = first; i < end; ++i) {
    const number ratio = weights[i] / (poles[i] - origin - shift);
    value += weights[i] * ratio;
    slope += ratio * ratio;
  }
  return (JOIN(number, 2))(value, slope);
}

#define FIND_BLOCK                                           \
  const long base = task / size * size;                      \
  const int j = task - base, count = counts[task / size * 2]; \
  poles += base, weights += base;

// Each step solves a model that has the two neighbouring poles, which is Li's middle way. It bisects if that leaves the bracket.
INLINE void find_root_task(long task, long size, global const int* counts, global const number* poles, global const number* weights,
                           global int* origins, global number* shifts) {
  FIND_BLOCK
  origins[task] = j;
  shifts[task] = 0;
  if (j >= count)
    return;
  const bool is_last = j == count - 1;
  number gap = is_last ? 0 : poles[j + 1] - poles[j];
  for (int i = 0; is_last && i < count; ++i)
    gap += 2 * weights[i] * weights[i];
  int origin = j;
  number low = 0, high = gap, shift = gap / 2;
  for (int turn = 0; turn < 300; ++turn) {
    const JOIN(number, 2) left = secular_sums(poles, weights, 0, j + 1, poles[origin], shift),
                          right = secular_sums(poles, weights, j + 1, count, poles[origin], shift);
    const number value = 1 + left.x + right.x;
    if (turn == 0 && value < 0 && !is_last)
      origin = j + 1, shift -= gap, low = -gap, high = 0;
    if (fabs(value) <= 2 * EPSILON * (1 - left.x + right.x))
      break;
    low = value < 0 ? shift : low;
    high = value < 0 ? high : shift;
    const number before = poles[j] - poles[origin] - shift, after = origin == j ? gap - shift : -shift;
    const number rest = value - before * left.y - after * right.y;
    const number product = before * after;
    const number a = (before + after) * value - product * (left.y + right.y), b = product * value;
    const number root = sqrt(fabs(a * a - 4 * b * rest));
    number next = shift + (is_last ? before * value / rest : a <= 0 ? (a - root) / (2 * rest) : 2 * b / (a + root));
    if (fabs(next - shift) <= EPSILON * fabs(shift))
      break;
    if (!(low < next && next < high))
      next = low == 0 || high == 0 ? (low + high) / 16 : (low + high) / 2;
    if (next == low || next == high)
      break;
    shift = next;
  }
  origins[task] = origin;
  shifts[task] = shift;
}

// Root k less pole i.
#define DISTANCE(k, i) (poles[origins[base + (k)]] - poles[i] + shifts[base + (k)])

// The weights for which the computed roots are exact. With those the vectors are orthogonal, as Gu and Eisenstat showed.
INLINE void correct_weight_task(long task, long size, global const int* counts, global const number* poles, global const number* weights,
                                global const int* origins, global const number* shifts, global number* corrected) {
  FIND_BLOCK
  number square = 1;
  _Pragma("unroll 4") for (int k = 0; j < count && k < count; ++k)
    square *= DISTANCE(k, j) / (k == j ? 1 : poles[k] - poles[j]);
  corrected[task] = copysign(sqrt(square), weights[j]);
}

#define GET(row) (narrows ? ((global float*)vectors)[first + (row) * size] : vectors[first + (row) * size])
#define PUT(row, x) \
  (narrows ? (void)(((global float*)vectors)[first + (row) * size] = (x)) : (void)(vectors[first + (row) * size] = (x)))

// A column of the row-major matrix that takes the block's old vectors to its new ones. It begins as zeros, and is float if it `narrows`.
// `rows` has the old vector of each place, and `places` the place of each new one. The rotations are those of the deflation.
INLINE void fill_vector_task(long task, long size, global const int* counts, global const number* poles, global const number* weights,
                             global const int* origins, global const number* shifts, global const int* rows, global const int* places,
                             global const int2* planes, global const JOIN(number, 2)* rotations, long narrows, global number* vectors) {
  FIND_BLOCK
  const long first = base * size + j;
  const int place = places[task];
  if (place < count) {
    const number origin = poles[origins[base + place]], shift = shifts[base + place];
    const number scale = 1 / sqrt(secular_sums(poles, weights, 0, count, origin, shift).y);
    _Pragma("unroll 4") for (int i = 0; i < count; ++i)
      PUT(rows[base + i], weights[i] / (poles[i] - origin - shift) * scale);
  } else {
    PUT(rows[base + place], 1);
  }
  for (long r = base + counts[task / size * 2 + 1] - 1; r >= base; --r) {
    const number x = GET(planes[r].x), y = GET(planes[r].y);
    PUT(planes[r].x, rotations[r].x * x - rotations[r].y * y);
    PUT(planes[r].y, rotations[r].y * x + rotations[r].x * y);
  }
}
