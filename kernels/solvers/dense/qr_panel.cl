// Householder QR of a panel. Steps 0 and 1 scale each column by a power of two, so that no square
// overflows. Step j + 2 reflects by column j, and needs only one round of sums: those of the column
// with itself and with each later one.
//
// Expects THREADS (the size of a group), WIDTH (the most columns in a panel); `element`, `number` from
// define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl and panel.cl.

// ROW_LANES work-items share a column.
#define ROW_LANES (THREADS == 1 ? 1 : 8)
#define EACH_OWN_COLUMN(c) for (int c = OWN_ID / ROW_LANES; c < width; c += THREADS / ROW_LANES)
#if THREADS == 1
#define OWN_LOOP VECTOR_LOOP
#else
#define OWN_LOOP _Pragma("unroll 8")
#endif
#define EACH_OWN(r, first, end) for (int r = (first) + lane; r < (end); r += ROW_LANES)

// A column's largest entry is scaled to about 2^30. What is left of it below this is taken as zero.
#define SCALED_EXPONENT 30
#define NEGLIGIBLE_SQUARE (sizeof(number) == 4 ? 0x1p-80f : (number)0x1p-120f * 0x1p-120f * 0x1p-120f * 0x1p-120f)

typedef element partial_sums[ROW_LANES + 1];

INLINE element joined(element a, element b, bool largest) { return largest ? fmax(a, b) : a + b; }

INLINE element total_of(local const element* sums, bool largest) {
  element total = sums[0];
  UNROLL for (int lane = 1; lane < ROW_LANES; ++lane)
    total = joined(total, sums[lane], largest);
  return total;
}

// Leaves, for `total_of`, what all groups published for each column from `first`. The row on the diagonal is
// waited for with the sums, which saves a round trip.
INLINE void collect(local partial_sums* sums, local element* top_row, slot p, int first, int width, bool largest) {
  const int lane = OWN_ID % ROW_LANES, groups = get_num_groups(0);
  EACH_OWN_COLUMN(c) {
    element total = 0, top = 0;
    if (c >= first)
      SPIN_WAIT(p) {
        total = 0;
        if (!largest)
          top = poll(p, groups, c, &missing);
        for (int base = lane; base < groups; base += 8 * ROW_LANES)
          UNROLL for (int q = 0; q < 8; ++q) {
            const int other = base + q * ROW_LANES;
            const element value = other < groups ? poll(p, other, c, &missing) : 0;
            total = joined(total, value, largest);
          }
      }
    sums[c][lane] = total;
    if (lane == 0)
      top_row[c] = top;
  }
}

// Two factors, since the one would overflow.
INLINE void rescale(SPACE element* copy, long pitch, local partial_sums* sums, int rows, int width, bool back) {
  const int lane = OWN_ID % ROW_LANES;
  EACH_OWN_COLUMN(c) {
    const number largest = REAL_PART(total_of(sums[c], true));
    const int shift = largest > 0 && largest < INFINITY ? (SCALED_EXPONENT - ilogb(largest)) * (back ? -1 : 1) : 0;
    const number first = ldexp((number)1, shift / 2), second = ldexp((number)1, shift - shift / 2);
    OWN_LOOP EACH_OWN(r, 0, back ? c + 1 : rows)
      AT(r, c) = AT(r, c) * first * second;
  }
}

KERNEL(THREADS)(PANEL_PARAMETERS PARAMETERS) {
  RUN_ONCE(THREADS);
  PANEL_PROLOGUE
  local partial_sums sums[WIDTH];
  local element top_row[WIDTH];
  const int lane = OWN_ID % ROW_LANES;
  const slot scales = slot_for(partials, 2, first_tag);

  if (first_step == 0) {
    move_rows(copy, pitch, top, rows, width, true ARGUMENTS);
    EACH_OWN_COLUMN(c) {
      number largest = 0;
      OWN_LOOP EACH_OWN(r, 0, rows) {
        const number size = size_of(AT(r, c) * (number)0.5f);
        largest = size > largest ? size : largest;
      }
      sums[c][lane] = FROM_REAL(largest);
    }
    SYNC();
    EACH_SHARED(c, 0, width)
      publish(scales, group, c, total_of(sums[c], true));
    SYNC();
  }
  if (first_step <= 1 && end_step > 1) {
    collect(sums, top_row, scales, 0, width, true);
    SYNC();
    rescale(copy, pitch, sums, rows, width, false);
    SYNC();
  }

  for (int step = max(first_step, 1l); step < end_step; ++step) {
    const int j = step - 2;
    element reciprocal = 0; // of the first entry of the reflector, which is stored as 1
    if (j >= 0) {
      collect(sums, top_row, SLOT_OF(step - 1), j, width, false);
      SYNC();
      const element alpha = top_row[j];
      const number size = ABS(alpha), square = size * size + REAL_PART(total_of(sums[j], false)), norm = sqrt(square);
      const element phase = size > 0 ? alpha / size : FROM_REAL(1);
      const bool negligible = square < NEGLIGIBLE_SQUARE;
      const number tau = negligible ? 2 : (size + norm) / norm;
      reciprocal = negligible ? 0 : CONJ(phase) / (size + norm);
      EACH_OWN_COLUMN(c) {
        if (c > j) {
          const element w = tau * (top_row[c] + TIMES(CONJ(reciprocal), total_of(sums[c], false)));
          const element factor = TIMES(w, reciprocal);
          OWN_LOOP EACH_OWN(r, max(j + 1 - top, 0), rows)
            AT(r, c) -= TIMES(AT(r, j), factor);
          if (group == 0 && lane == 0)
            AT(j, c) = top_row[c] - w;
        }
      }
      if (group == 0 && OWN_ID == 0)
        AT(j, j) = negligible ? -alpha : -phase * norm;
    }
    SYNC();

    if (j + 1 < width) {
      EACH_OWN_COLUMN(c) {
        element sum = 0;
        if (c > j)
          OWN_LOOP EACH_OWN(r, max(j + 2 - top, 0), rows)
            sum += TIMES(CONJ(AT(r, j + 1)), AT(r, c));
        sums[c][lane] = sum;
      }
      SYNC();
      EACH_SHARED(c, j + 1, width) {
        publish(SLOT_OF(step), group, c, total_of(sums[c], false));
        if (group == 0)
          publish(SLOT_OF(step), groups, c, AT(j + 1, c));
      }
    }
    if (j >= 0)
      VECTOR_LOOP EACH_SHARED(r, max(j + 1 - top, 0), rows)
        AT(r, j) = TIMES(AT(r, j), reciprocal);
    SYNC();
  }

  if (end_step > width + 1) {
    collect(sums, top_row, scales, group == 0 ? 0 : width, width, true);
    SYNC();
    if (group == 0)
      rescale(copy, pitch, sums, rows, width, true);
    SYNC();
    move_rows(copy, pitch, top, rows, width, false ARGUMENTS);
  }
}
