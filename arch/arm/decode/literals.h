/* The constants that 32-bit ARM code keeps among its instructions. */
#pragma once

#include "instruction.h"

/*
 * Whether a literal pool starts at `address`, or after padding there: so a call that ends at
 * `address` never returns. Looks for the load no further back than `floor`.
 */
bool is_literal_pool(const struct code *code, enum isa isa, uint64_t address, uint64_t floor);
