// Reads, computes and stores one entry of a step that has a core. See emitter.hpp.
// Expects ARGUMENTS from the emitter.
#define PUT_RESULT(i, j, core) put(i, j, result(i, j, read(i, j ARGUMENTS), core ARGUMENTS) ARGUMENTS)
