// Views of expressions, beyond `take_slice`. Each is pushed down to the leaves where it can be, and
// else becomes a window on a core.
#pragma once

#include <tilia/detail/node.hpp>

namespace tilia::detail {

/// Makes a core stand for its whole result again.
void close_window(node& core);

/// Turns one matrix into a batch of `count`, which lay one below another in it.
void split_rows(node& root, index count);

/// Turns one matrix into a batch in which it is every member.
void share(node& root, index count);

/// Narrows a batch to some of its members.
void take_members(node& root, index first, index count);

/// Turns a core that gives a batch into one matrix, with the members one below another.
void stack(node& core);

/// Whether a node is what `stack` made, and no part of that.
bool is_stack(const node& n);

} // namespace tilia::detail
