/* Profiles made by hand, whose modules have no file on this machine. */
#pragma once

#include "profile/filter.h"

#define MADE_FUNCTION_SIZE 0x100
#define MADE_PERIOD 10

struct made_profile {
	struct profile *profile;
	struct profile_options options;
	struct filter filter;
	struct sample sample;  /* what made_samples() adds, but for the stack */
	uint32_t module;       /* where made_stack() puts functions */
	uint64_t next_address; /* of the next new function */
	struct map addresses;
};

/* One run with the event "cycles", the thread "app" and the module /none/app of build 1. */
struct made_profile *made_profile_create(void);
struct made_profile *made_profile_with(struct profile_options options);

/* Each of these applies to the samples that follow. */
void made_module(struct made_profile *made, const char *path, uint8_t build);
void made_thread(struct made_profile *made, uint32_t pid, uint32_t tid, const char *comm);
void made_event(struct made_profile *made, const char *name);

/* One more frame. A name that starts with '?' stands for a function without one. */
uint32_t made_call(struct made_profile *made, uint32_t caller, const char *name,
		   enum location_kind kind);

/* Adds samples of a stack such as "main>work>leaf". A leading '>' makes it truncated. */
void made_samples(struct made_profile *made, const char *stack, unsigned count);
void made_samples_at(struct made_profile *made, uint32_t stack, unsigned count);

/* Applies the filter and adds the warnings of reading. */
struct profile *made_finish(struct made_profile *made);

void made_profile_destroy(struct made_profile *made);
DEFINE_AUTO(made_profile)
