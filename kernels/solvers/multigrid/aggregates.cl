// Aggregates around an independent set of distance two, as Bell, Dalton and Olson find it. In each round an undecided vertex
// becomes a root if it has the largest key within two links, and drops out if a root is that near.
//
// Expects the macros of csr.cl.

#define DROPPED 0u
#define ROOT UINT_MAX

// Each step is one to one on 31 bits, so no two keys are equal. A vertex with no links is in no aggregate.
INLINE void draw_key_task(long i, csr graph, global uint* keys, global uint* nearby) {
  uint bits = (uint)i * 0x9e3779b1u & INT_MAX;
  bits = (bits ^ bits >> 15) * 0x85ebca6bu & INT_MAX;
  keys[i] = length_of(graph, i) > 1 ? (bits ^ bits >> 13) + 1 : DROPPED;
  nearby[i] = 1;
}

INLINE bool is_decided(uint key) { return key == DROPPED || key == ROOT; }

INLINE uint largest_around(csr graph, long i, global const uint* keys) {
  uint most = keys[i];
  EACH_PLACE(place, graph, i)
    most = max(most, keys[graph.columns[place]]);
  return most;
}

INLINE void spread_key_task(long i, csr graph, global const uint* keys, global uint* nearby) {
  if (!is_decided(nearby[i]))
    nearby[i] = largest_around(graph, i, keys);
}

// `open_round` gets the number of the round if any vertex is left undecided.
INLINE void decide_vertex_task(long i, csr graph, global const uint* nearby, long round, global uint* keys, global long* is_root,
                               global long* open_round) {
  if (is_decided(keys[i]))
    return;
  const uint most = largest_around(graph, i, nearby);
  if (most == keys[i])
    keys[i] = ROOT, is_root[i] = 1;
  else if (most == ROOT)
    keys[i] = DROPPED;
  else
    *open_round = round;
}

// Gives each root its number, and each neighbour of a root that too. `numbers` are the sums of `is_root`.
INLINE void join_root_task(long i, csr graph, global const uint* keys, global const long* numbers, global int* labels) {
  long root = keys[i] == ROOT ? i : -1;
  EACH_PLACE(place, graph, i)
    root = root < 0 && keys[graph.columns[place]] == ROOT ? graph.columns[place] : root;
  labels[i] = root >= 0 ? numbers[root] : -1;
}

// Each of the rest joins the aggregate to which it has the most links, among its first few.
INLINE void join_neighbour_task(long i, csr graph, global const int* first_labels, global int* labels) {
  int label = first_labels[i];
  const csr_row row = row_of(graph, i);
  for (uint k = 0, tried = 0, most = 0; first_labels[i] < 0 && k < row.length && tried < 8; ++k) {
    const int candidate = first_labels[row.columns[k]];
    uint links = 0;
    for (uint other = k; candidate >= 0 && other < row.length; ++other)
      links += first_labels[row.columns[other]] == candidate;
    tried += candidate >= 0;
    label = links > most ? candidate : label;
    most = max(most, links);
  }
  labels[i] = label;
}
