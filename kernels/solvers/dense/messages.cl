// Elements that one work-group sends to others through global memory. Each word has 32 bits of data and
// a tag, which are written together. So a reader needs no fence: it reads until the tag is right.
//
// Expects `element` from define_numbers.

#define WORDS ((int)(sizeof(element) / 4))
typedef union {
  element value;
  uint words[sizeof(element) / 4];
} in_words;

// The words of one element are `pitch` apart.
INLINE void send(volatile global ulong* to, int pitch, uint tag, element value) {
  const in_words parts = {value};
  UNROLL for (int w = 0; w < WORDS; ++w)
    to[w * pitch] = upsample(tag, parts.words[w]);
}

// Sets `missing` if the element has not come yet. Several can be asked for before any is waited for.
INLINE element receive(volatile global ulong* from, int pitch, uint tag, uint* missing) {
  in_words parts;
  UNROLL for (int w = 0; w < WORDS; ++w) {
    const ulong word = from[w * pitch];
    *missing |= (uint)(word >> 32) ^ tag;
    parts.words[w] = word;
  }
  return parts.value;
}
