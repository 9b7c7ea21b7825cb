// A ring of STAGES in shared memory, which one thread fills by bulk copies and eight warps empty.
// A stage is A_BYTES of A and then B_BYTES of B. Each has a "full" and an "empty" mbarrier.
//
// Expects A_BYTES, B_BYTES, STAGES.

#define STAGE_BYTES (A_BYTES + B_BYTES)
#define CONSUMER_WARPS 8

typedef struct {
  local char* stages;
  uint barriers; // a `local` pointer, as an integer, is its address in shared memory
  uint slot;
  uint phase;
} ring;

INLINE uint full_barrier(const ring* r) { return r->barriers + 16 * r->slot; }
INLINE uint empty_barrier(const ring* r) { return full_barrier(r) + 8; }
INLINE local char* stage_of(const ring* r) { return r->stages + r->slot * STAGE_BYTES; }

INLINE void advance(ring* r) {
  if (++r->slot == STAGES) {
    r->slot = 0;
    r->phase ^= 1;
  }
}

INLINE void wait_for(uint barrier, uint phase) {
  asm volatile("{.reg .pred done;\n"
               "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
               "@!done bra again;}" ::"r"(barrier), "r"(phase) : "memory");
}

INLINE void set_up(ring r) {
  for (r.slot = 0; r.slot < STAGES; ++r.slot) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(full_barrier(&r)) : "memory");
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(empty_barrier(&r)), "r"(CONSUMER_WARPS)
                 : "memory");
  }
  asm volatile("fence.proxy.async;" ::: "memory");
}

INLINE void bulk_copy(local char* to, global const char* from, int bytes, uint barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"((uint)(ulong)to), "l"(from), "r"(bytes), "r"(barrier) : "memory");
}

INLINE void await_empty_stage(const ring* r) { wait_for(empty_barrier(r), r->phase ^ 1); }

// Hands over the present stage with nothing copied into it.
INLINE void pass_stage(const ring* r) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(full_barrier(r)) : "memory");
}

INLINE void fill_stage(ring* r, global const char* a, global const char* b) {
  await_empty_stage(r);
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(full_barrier(r)),
               "r"(STAGE_BYTES) : "memory");
  bulk_copy(stage_of(r), a, A_BYTES, full_barrier(r));
  bulk_copy(stage_of(r) + A_BYTES, b, B_BYTES, full_barrier(r));
  advance(r);
}

INLINE local const char* acquire_stage(const ring* r) {
  wait_for(full_barrier(r), r->phase);
  return stage_of(r);
}

// Each warp calls this once it has read all that it needs of the stage.
INLINE void release_stage(ring* r) {
  if (get_local_id(0) % 32 == 0)
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(empty_barrier(r)) : "memory");
  advance(r);
}
