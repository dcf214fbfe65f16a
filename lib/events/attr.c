#include "events/perf_open.h"

#include <time.h>

/* PERF_FORMAT_LOST, which the headers of kernels before 6.0 lack. */
#define READ_LOST_COUNT (1U << 4)

/* Switches come by the hundred thousand, and a wait that lasts is read in full from outside. */
#define COPY_AT_SWITCH 1024U

static bool has(const struct kernel *kernel, enum kernel_feature feature)
{
	return kernel->features & feature;
}

/* What all events on one ring must agree in. */
static struct perf_event_attr base_attr(const struct kernel *kernel,
					const struct sampling_options *sampling)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.disabled = 1,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			       PERF_FORMAT_ID,
	};

	if (!sampling)
		return attr;
	attr.sample_id_all = 1;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr.sample_type |=
		has(kernel, FEATURE_IDENTIFIER) ? PERF_SAMPLE_IDENTIFIER : PERF_SAMPLE_ID;
	if (sampling->data_addresses)
		attr.sample_type |= PERF_SAMPLE_ADDR;
	if (has(kernel, FEATURE_LOST_COUNT))
		attr.read_format |= READ_LOST_COUNT;
	if (has(kernel, FEATURE_CLOCK_ID)) {
		attr.use_clockid = 1;
		attr.clockid = CLOCK_MONOTONIC;
	}
	return attr;
}

static void add_stack(struct perf_event_attr *attr, const struct kernel *kernel,
		      const struct sampling_options *sampling)
{
	bool wants_chain = sampling->call_graph != CALL_GRAPH_NONE;
	/* Where an overflow skids into the kernel, the registers still hold the user's pc. */
	bool can_skid = attr->exclude_kernel && attr->type != PERF_TYPE_SOFTWARE;

	if (wants_chain) {
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
		attr->exclude_callchain_kernel =
			attr->exclude_kernel && has(kernel, FEATURE_USER_CHAIN_ONLY);
	}
	if (!has(kernel, FEATURE_USER_STATE))
		return;
	if (wants_chain || can_skid) {
		attr->sample_type |= PERF_SAMPLE_REGS_USER;
		attr->sample_regs_user = kernel->register_mask;
	}
	if (wants_chain) {
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
		attr->sample_stack_user = sampling->stack_copy_size;
	}
}

static bool is_of_core(const struct encoding *encoding)
{
	return encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE ||
	       encoding->type == PERF_TYPE_RAW || (encoding->pmu && encoding->pmu->is_core);
}

struct perf_event_attr attr_for_event(const struct kernel *kernel, const struct selector *selector,
				      const struct encoding *encoding,
				      const struct sampling_options *sampling)
{
	struct perf_event_attr attr = base_attr(kernel, sampling);
	enum event_scope scope = selector_scope(selector);

	attr.type = encoding->type;
	attr.config = encoding->config[0];
	attr.config1 = encoding->config[1];
	attr.config2 = encoding->config[2];
	attr.exclude_user = scope == SCOPE_KERNEL;
	attr.exclude_kernel = scope == SCOPE_USER;
	attr.exclude_hv = scope != SCOPE_ALL;
	attr.exclude_guest = encoding->excludes_guest;
	if (!sampling)
		return attr;
	if (selector->reads_group && selector->is_member)
		return attr;
	if (selector->reads_group) {
		attr.sample_type |= PERF_SAMPLE_READ;
		attr.read_format |= PERF_FORMAT_GROUP;
	}
	if (selector->fields)
		attr.sample_type |= PERF_SAMPLE_RAW;
	/* One hit of a tracepoint can count for many, and would then be as many samples. */
	if (selector->fields && selector->period == 1)
		attr.sample_type |= PERF_SAMPLE_PERIOD;
	attr.precise_ip = encoding->precise;
	if (selector->period) {
		/* Asked for its period, a software event would sample every occurrence. */
		attr.sample_period = selector->period;
	} else {
		attr.freq = 1;
		attr.sample_freq = selector->frequency;
		attr.sample_type |= PERF_SAMPLE_PERIOD;
		/* Such a sample's weight is told by the one before it from the same counter. */
		if (!selector_is_clock(selector) && !selector_is_hardware(selector) &&
		    has(kernel, FEATURE_IDENTIFIER))
			attr.sample_type |= PERF_SAMPLE_STREAM_ID;
	}
	if (selector->reports_switches)
		attr_add_switches(&attr);
	if (selector->wall_part != WALL_WAKINGS)
		add_stack(&attr, kernel, sampling);
	if (selector->wall_part == WALL_DEPARTURES) {
		attr.sample_stack_user = MIN(attr.sample_stack_user, COPY_AT_SWITCH);
		attr.exclude_callchain_user = 1;
	}
	if (attr.sample_regs_user && is_of_core(encoding))
		attr.sample_regs_user |= kernel->core_register_mask;
	return attr;
}

struct perf_event_attr attr_for_dummy(const struct kernel *kernel,
				      const struct sampling_options *sampling)
{
	struct perf_event_attr attr = base_attr(kernel, sampling);

	attr.type = PERF_TYPE_SOFTWARE;
	/* Without a period, any event will do. */
	attr.config = has(kernel, FEATURE_DUMMY_EVENT) ? PERF_COUNT_SW_DUMMY
						       : PERF_COUNT_SW_EMULATION_FAULTS;
	attr.exclude_kernel = attr.exclude_hv = 1;
	return attr;
}

void attr_add_tracking(struct perf_event_attr *attr, const struct kernel *kernel, bool data)
{
	attr->mmap = attr->comm = attr->task = 1;
	attr->mmap_data = data;
	attr->mmap2 = has(kernel, FEATURE_MMAP2);
	attr->comm_exec = has(kernel, FEATURE_COMM_EXEC);
#ifdef PERF_RECORD_MISC_MMAP_BUILD_ID /* the headers of Linux 5.12 and later */
	/* It identifies a file that is gone before it can be opened; else the inode comes. */
	attr->build_id = has(kernel, FEATURE_BUILD_ID);
#endif
}

bool attr_add_switches(struct perf_event_attr *attr)
{
#ifdef PERF_RECORD_MISC_SWITCH_OUT /* the headers of Linux 4.3 and later */
	attr->context_switch = 1;
	return true;
#else
	(void)attr;
	return false;
#endif
}
