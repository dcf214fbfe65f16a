/* What more is read of threads that wait. Only the offers may be on any thread. */
#pragma once

#include "capture/stack_wish.h"
#include "model/arch_id.h"
#include "model/runtime_reader.h"

struct wait_readers;

struct wait_readers *wait_readers_create(void);

/* Takes over the reader, which replaces any that the process has. */
void wait_readers_offer(struct wait_readers *readers, uint32_t pid, struct runtime_reader reader);

/* Puts one offer into use, and gives its pid; 0 if there is none. */
uint32_t wait_readers_accept(struct wait_readers *readers);

void wait_readers_offer_wish(struct wait_readers *readers, uint32_t tid, struct stack_wish wish);

/* Gives one such offer, and its tid; 0 if there is none. */
uint32_t wait_readers_accept_wish(struct wait_readers *readers, struct stack_wish *wish);

void wait_readers_leave(struct wait_readers *readers, uint32_t pid);

/* Gives a look at a blocked thread its `runtime_notes`, which last until the next call. */
void wait_readers_add_notes(struct wait_readers *readers, struct record *look, enum arch_id kernel);

void wait_readers_destroy(struct wait_readers *readers);
