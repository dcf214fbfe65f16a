#include "kernel_frames.h"

#include <string.h>

static void mark_if_cut(const struct kernel_view *kernel, struct id_list *frames)
{
	while (frames->count > 1 && !*array_last(frames))
		frames->count--;

	const char *outermost = kernel->host->name_kernel_code(kernel->host, *array_last(frames));

	if (outermost && !kernel->arch->is_kernel_entry(outermost))
		array_push(frames, 0);
}

static uint32_t locate(const struct kernel_view *kernel, const struct raw_sample *sample,
		       uint64_t address, enum location_kind kind)
{
	return kernel->host->locate_kernel(kernel->host, kernel->mapped, address, kind,
					   sample->time);
}

/* A precise event's chain starts at the later interrupt, which may have another caller. */
static bool starts_in_own_function(const struct kernel_view *kernel,
				   const struct raw_sample *sample, uint32_t exact)
{
	uint64_t later = sample->kernel_chain.addresses[0];
	struct host *host = kernel->host;

	if (later == sample->ip)
		return true;

	const char *own = host->name_kernel_code(host, exact);
	const char *other =
		host->name_kernel_code(host, locate(kernel, sample, later, LOCATION_PC));

	return own && other && !strcmp(own, other);
}

void kernel_frames_locate(const struct kernel_view *kernel, const struct raw_sample *sample,
			  struct id_list *frames)
{
	const struct chain *chain = &sample->kernel_chain;
	uint32_t exact = locate(kernel, sample, sample->ip, LOCATION_PC);
	bool is_in_doubt = chain->count > 1 && !starts_in_own_function(kernel, sample, exact);

	array_push(frames, exact);
	if (is_in_doubt)
		array_push(frames, 0);
	for (size_t i = 1 + is_in_doubt; i < chain->count; i++)
		array_push(frames, locate(kernel, sample, chain->addresses[i], LOCATION_RETURN));
	if (chain->count && kernel->arch && kernel->arch->is_kernel_entry)
		mark_if_cut(kernel, frames);
}
