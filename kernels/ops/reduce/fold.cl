// Comes before the folds. A fold reduces entries of the type `element`, whose arithmetic is in
// `number`. Its file lists the FIELDS of its `state`, in 32 bytes at most, says DECLARE_STATE, and defines:
//
//   state nothing(void)                       the state of no entries
//   state of_entry(element x, long position)
//   state merged(state a, state b)            in any order
//   outcome(state s PARAMETERS)               the result
//
// If it defines ORDERED, it also has `extended`: a cheaper `merged`, where b's entries come after a's.
//
// Expects FOLD, the number of the fold, to be defined before each.

// A kernel may have several folds, so each name gets the number of its FOLD. Use OWN for any further one.
#define OWN(name) JOIN(name##_, FOLD)
#define state OWN(state)
#define nothing OWN(nothing)
#define of_entry OWN(of_entry)
#define merged OWN(merged)
#define extended OWN(extended)
#define outcome OWN(outcome)

#ifdef ON_CPU
// Two small fields would be passed as one integer, and loops over them would shuffle its halves.
#define DECLARE_FIELD(type, name) type name __attribute__((aligned(sizeof(type) < 8 ? 8 : sizeof(type))));
#else
#define DECLARE_FIELD(type, name) type name;
#endif
#define DECLARE_STATE     \
  typedef struct {        \
    FIELDS(DECLARE_FIELD) \
  } state

// For FIELDS, in a `merged` that adds.
#define ADD_FIELD(type, name) a.name += b.name;
