#include "arch/pmu_events.h"

#include "base/memory.h"

static const struct core_event xscale_events[] = {
	{0x00, "icache-miss", "Instruction fetches that had to go to memory"},
	{0x01, "icache-no-deliver", "Cycles in which the instruction cache had nothing to give"},
	{0x02, "data-stall", "Cycles spent waiting for the result of an earlier instruction"},
	{0x03, "itlb-miss", "Instruction addresses that the TLB did not hold"},
	{0x04, "dtlb-miss", "Data addresses that the TLB did not hold"},
	{0x05, "branch", "Branch instructions, taken or not"},
	{0x06, "branch-miss", "Branches that were predicted wrongly"},
	{0x07, "instruction", "Instructions executed"},
	{0x08, "dcache-full-stall", "Cycles stalled because the data cache's buffers were full"},
	{0x09, "dcache-full-stall-runs", "Unbroken runs of such stalls"},
	{0x0a, "dcache-access", "Loads and stores that went to the data cache"},
	{0x0b, "dcache-miss", "Loads and stores that missed the data cache"},
	{0x0c, "dcache-writeback", "Half lines written back from the data cache"},
	{0x0d, "pc-changed", "Writes to the pc by software, without a change of mode"},
	{0x10, "bcu-request", "Requests that reached the bus controller"},
	{0x11, "bcu-full", "Cycles in which the bus controller's queue was full"},
	{0x12, "bcu-drain", "Times that the bus controller's queues were emptied"},
	{0x14, "bcu-ecc-no-elog", "ECC errors that the bus controller had no room to log"},
	{0x15, "bcu-1-bit-error", "Single-bit errors that the bus controller saw"},
	{0x16, "bcu-rmw", "Narrow writes to ECC memory that needed a read first"},
	{0xfe, "cycles", "Core clock cycles, on the cycle counter"},
};

/* ARMv7 has the events up to bus_cycles. */
#define ARMV7_EVENT_COUNT 0x1e

static const struct core_event architected_events[] = {
	{0x00, "sw_incr", "Writes to the software increment register"},
	{0x01, "l1i_cache_refill", "Instruction fetches that missed the level 1 cache"},
	{0x02, "l1i_tlb_refill", "Instruction fetches that missed the level 1 TLB"},
	{0x03, "l1d_cache_refill", "Loads and stores that missed the level 1 data cache"},
	{0x04, "l1d_cache", "Loads and stores that went to the level 1 data cache"},
	{0x05, "l1d_tlb_refill", "Loads and stores that missed the level 1 TLB"},
	{0x06, "ld_retired", "Loads completed"},
	{0x07, "st_retired", "Stores completed"},
	{0x08, "inst_retired", "Instructions completed"},
	{0x09, "exc_taken", "Exceptions and interrupts entered"},
	{0x0a, "exc_return", "Returns from exceptions"},
	{0x0b, "cid_write_retired", "Changes of the context ID register"},
	{0x0c, "pc_write_retired", "Jumps of any kind made by software"},
	{0x0d, "br_immed_retired", "Branches to a fixed address completed"},
	{0x0e, "br_return_retired", "Function returns completed"},
	{0x0f, "unaligned_ldst_retired", "Unaligned loads and stores completed"},
	{0x10, "br_mis_pred", "Branches predicted wrongly or not at all"},
	{0x11, "cpu_cycles", "Core clock cycles"},
	{0x12, "br_pred", "Branches that the predictor could have handled"},
	{0x13, "mem_access", "Loads and stores issued"},
	{0x14, "l1i_cache", "Fetches from the level 1 instruction cache"},
	{0x15, "l1d_cache_wb", "Lines written back from the level 1 data cache"},
	{0x16, "l2d_cache", "Accesses to the level 2 cache"},
	{0x17, "l2d_cache_refill", "Accesses that missed the level 2 cache"},
	{0x18, "l2d_cache_wb", "Lines written back from the level 2 cache"},
	{0x19, "bus_access", "Transfers between the core and the bus"},
	{0x1a, "memory_error", "Parity and ECC errors in the core's own memories"},
	{0x1b, "inst_spec", "Instructions issued, those later discarded included"},
	{0x1c, "ttbr_write_retired", "Changes of a page table base register"},
	{0x1d, "bus_cycles", "Bus clock cycles"},
	{0x1e, "chain", "Overflows of the neighbouring counter"},
	{0x1f, "l1d_cache_allocate", "Level 1 data lines claimed without being fetched"},
	{0x20, "l2d_cache_allocate", "Level 2 lines claimed without being fetched"},
	{0x21, "br_retired", "Branches completed"},
	{0x22, "br_mis_pred_retired", "Completed branches that were predicted wrongly"},
	{0x23, "stall_frontend", "Cycles idle for lack of instructions"},
	{0x24, "stall_backend", "Cycles idle because no instruction could be accepted"},
	{0x25, "l1d_tlb", "Look-ups in the level 1 data TLB"},
	{0x26, "l1i_tlb", "Look-ups in the level 1 instruction TLB"},
	{0x27, "l2i_cache", "Fetches from the level 2 instruction cache"},
	{0x28, "l2i_cache_refill", "Fetches that missed the level 2 instruction cache"},
	{0x29, "l3d_cache_allocate", "Level 3 lines claimed without being fetched"},
	{0x2a, "l3d_cache_refill", "Accesses that missed the level 3 cache"},
	{0x2b, "l3d_cache", "Accesses to the level 3 cache"},
	{0x2c, "l3d_cache_wb", "Lines written back from the level 3 cache"},
	{0x2d, "l2d_tlb_refill", "Data addresses that missed the level 2 TLB"},
	{0x2e, "l2i_tlb_refill", "Instruction addresses that missed the level 2 TLB"},
	{0x2f, "l2d_tlb", "Look-ups in the level 2 data TLB"},
	{0x30, "l2i_tlb", "Look-ups in the level 2 instruction TLB"},
	{0x31, "remote_access", "Accesses that went to another socket"},
	{0x32, "ll_cache", "Accesses to the last-level cache"},
	{0x33, "ll_cache_miss", "Accesses that missed the last-level cache"},
	{0x34, "dtlb_walk", "Page table walks for data"},
	{0x35, "itlb_walk", "Page table walks for instructions"},
	{0x36, "ll_cache_rd", "Reads from the last-level cache"},
	{0x37, "ll_cache_miss_rd", "Reads that missed the last-level cache"},
	{0x38, "remote_access_rd", "Reads that went to another socket"},
	{0x39, "l1d_cache_lmiss_rd", "Slow read misses in the level 1 data cache"},
	{0x3a, "op_retired", "Micro-operations completed"},
	{0x3b, "op_spec", "Micro-operations issued, those later discarded included"},
	{0x3c, "stall", "Cycles in which nothing was issued"},
	{0x3d, "stall_slot_backend", "Issue slots unused because the back end was busy"},
	{0x3e, "stall_slot_frontend", "Issue slots unused for lack of instructions"},
	{0x3f, "stall_slot", "Issue slots unused"},
};

static const struct core_event cortex_a9_events[] = {
	{0x68, "inst_retired", "Instructions that passed renaming, this core's nearest count"},
	{0x6e, "br_return_retired", "Predictable function returns, this core's nearest count"},
};

#define EVENTS(array) .events = (array), .count = COUNT_OF(array)

static const struct core_table xscale = {"xscale", "XScale", EVENTS(xscale_events), .counters = 4};
static const struct core_table xscale1 = {"xscale1", "first-generation XScale",
					  EVENTS(xscale_events), .counters = 2};
static const struct core_table armv7 = {"armv7", "ARMv7", .events = architected_events,
					.count = ARMV7_EVENT_COUNT};
static const struct core_table armv8 = {"armv8", "ARMv8", EVENTS(architected_events)};
static const struct core_table cortex_a9 = {"cortex-a9", "Cortex-A9", EVENTS(cortex_a9_events),
					    .base = &armv7, .counters = 6};

const struct core_table *const core_tables[] = {&xscale,    &xscale1, &armv7,
						&cortex_a9, &armv8,   NULL};
