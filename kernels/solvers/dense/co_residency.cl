// Counts, in partials[0], the work-groups that saw all the others while they were running. Each takes
// the local memory of a panel kernel, and gives up after about a second.
//
// Expects no macros.

KERNEL(256)(volatile global uint* partials) {
  volatile local uint room[40 * 256];
  room[get_local_id(0) * 40] = 0;
  if (get_local_id(0) != 0)
    return;
  partials[1 + get_group_id(0)] = 1 + room[0];
  uint seen = 0;
  for (uint tries = 0; seen < get_num_groups(0) && tries < 1 << 21; ++tries)
    seen += partials[1 + seen];
  if (seen == get_num_groups(0))
    atomic_inc(partials);
}
