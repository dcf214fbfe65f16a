/* Sets a capture up, and takes it down. */
#include "base/file.h"
#include "base/limits.h"
#include "format/perf_record.h"
#include "model/redaction.h"
#include "private.h"
#include "target/process_state.h"
#include "wall/wall_events.h"

#define DEFAULT_STACK_COPY (8U << 10)
#define DEFAULT_AUTO_STACK_COPY (32U << 10)

static uint32_t wanted_stack_copy(const struct sampling_options *sampling)
{
	if (sampling->call_graph == CALL_GRAPH_NONE)
		return 0;
	if (sampling->stack_copy_size)
		return roundup(MIN(sampling->stack_copy_size, LIMIT_STACK_COPY), 8);
	return sampling->call_graph == CALL_GRAPH_AUTO ? DEFAULT_AUTO_STACK_COPY
						       : DEFAULT_STACK_COPY;
}

static struct capture *capture_create(const struct capture_options *options,
				      struct warnings *warnings)
{
	struct capture *capture = NEW(struct capture);
	AUTO_FREE char *typed = target_describe(&options->target);
	AUTO_FREE char *command = redact_secrets(typed);

	capture->options = options;
	capture->warnings = warnings;
	capture->pmus.folder = PMU_FOLDER;
	capture->wake_fd = -1;
	capture->supervision.control = NO_CONTROL;
	capture->info.command = arena_printf(&capture->arena, "%s", command);
	if (options->sampling) {
		capture->settled = *options->sampling;
		capture->settled.stack_copy_size = wanted_stack_copy(options->sampling);
		capture->sampling = &capture->settled;
	}
	return capture;
}

static void describe_events(struct capture *capture)
{
	struct event *event =
		arena_alloc(&capture->arena, capture->selectors.count * sizeof(*event));

	capture->info.events = event;
	array_for_each(selector, &capture->selectors) {
		const struct encoding *encoding = &selector->encodings[0];

		if (selector_is_helper(selector))
			break;
		capture->info.event_count++;
		*event++ = (struct event){
			.name = selector->name,
			.scope = selector_scope(selector),
			.counts_ns = selector_is_clock(selector),
			.has_states = selector->wall_part == WALL_SAMPLES,
			.imprecise = selector_is_hardware(selector) && encoding->precise < 2,
			.type = encoding->type,
			.config = encoding->config[0],
			.period = selector->period,
			.frequency = selector->frequency,
			.pmu = encoding->pmu && selector->encoding_count == 1 ? encoding->pmu->name
									      : NULL,
			.unit = selector->unit,
			.scale = selector->scale,
			.fields = selector->fields,
			.metrics = selector->is_for_metrics ? capture->options->metrics : NULL,
		};
	}
}

static struct core_type describe_cpu(struct pmus *pmus, uint32_t cpu)
{
	const struct cpu_info *info = pmus_cpu(pmus);
	struct core_type type = {.cpu = cpu};

	/* One ID for all CPUs may be another cluster's. */
	if (cpu < info->midr_count && (!info->has_one_id || pmus->core_count < 2))
		type.midr = info->midrs[cpu];
	for (size_t i = pmus->core_count; i--;) {
		const struct pmu *pmu = &pmus->all.items[i];

		if (!pmu_has_cpu(pmu, cpu))
			continue;
		type.name = pmus->core_count > 1 && pmu->cpus.count ? pmu->name : NULL;
		type.slots = pmus_slots(pmus, pmu);
	}
	return type;
}

static void describe_cpus(struct capture *capture)
{
	const struct id_list *cpus = &capture->target.present;
	struct core_type *types = arena_alloc(&capture->arena, cpus->count * sizeof(*types));

	capture->info.core_types = types;
	array_for_each(cpu, cpus) {
		struct core_type type = describe_cpu(&capture->pmus, *cpu);

		if (type.name || type.midr)
			types[capture->info.core_type_count++] = type;
	}
}

static void describe(struct capture *capture)
{
	struct capture_info *info = &capture->info;

	info->workload_pid = (uint32_t)capture->workload.pid;
	info->arch = kernel_arch();
	info->kernel_release = kernel_release(&capture->arena);
	info->monotonic_clock = capture->kernel.features & FEATURE_CLOCK_ID;
	info->counts_lost = capture->kernel.features & FEATURE_LOST_COUNT;
	describe_events(capture);
	if (capture->sampling)
		describe_cpus(capture);
}

static struct error *open_counters(struct capture *capture)
{
	const struct capture_options *options = capture->options;
	uint32_t pid = (uint32_t)capture->workload.pid;

	if (capture->target.whole_cpus)
		return counters_open(capture, 0, false);
	if (target_is_attached(&options->target)) {
		if (options->split == SPLIT_BY_THREAD && !options->target.no_inherit)
			WARN(capture->warnings, later_threads_share_rows);
		return attach_to_tasks(capture);
	}
	target_add_workload(&capture->target, pid);
	TRY(counters_open(capture, pid, false));
	return options->split == SPLIT_BY_THREAD ? thread_counts_create(capture) : NULL;
}

struct error *capture_open(const struct capture_options *options, struct warnings *warnings,
			   struct capture **opened)
{
	AUTO(capture) *capture = capture_create(options, warnings);
	const struct target_options *target = &options->target;
	bool has_wall = options->sampling && options->sampling->wall;

	process_prepare();
	if (options->schedule.control)
		TRY(error_wrap(
			control_open(options->schedule.control, &capture->supervision.control),
			"--control"));
	TRY(target_find(target, warnings, &capture->target));
	if (has_wall)
		TRY(wall_ask_for_clock(capture));
	TRY(events_choose(capture));
	if (has_wall)
		TRY(wall_adopt_clock(capture));
	if (target->command)
		TRY(workload_fork(target->command, target->output_to_stderr, &capture->workload));
	if (capture->sampling)
		TRY(rings_create(capture));
	TRY(open_counters(capture));
	if (!capture->counters.count)
		return error_new("every CPU that was to be measured has gone offline");
	if (capture->sampling) {
		TRY(rings_prepare_reading(capture));
		TRY(rings_prepare_waiting(capture));
	}
	if (has_wall)
		wall_note_threads(capture);
	describe(capture);
	*opened = TAKE(capture);
	return NULL;
}

const struct capture_info *capture_info(const struct capture *capture)
{
	return &capture->info;
}

const char *capture_cpu_name(struct capture *capture)
{
	return pmus_cpu(&capture->pmus)->name;
}

void capture_destroy(struct capture *capture)
{
	workload_abandon(&capture->workload);
	counters_close_from(capture, 0);
	cpu_contexts_release(&capture->contexts);
	if (capture->thread_counts)
		thread_counts_destroy(capture->thread_counts);
	if (capture->info.wall.watch)
		watch_destroy(capture->info.wall.watch);
	if (capture->decoder)
		perf_decoder_destroy(capture->decoder);
	close_at_scope_end(&capture->wake_fd);
	control_close(&capture->supervision.control);
	target_free(&capture->target);
	pmus_free(&capture->pmus);
	array_for_each(alarm, &capture->alarms)
		mapping_alarm_close(alarm);
	array_free(&capture->alarms);
	array_free(&capture->polled);
	array_free(&capture->counters);
	array_free(&capture->selectors);
	arena_free(&capture->arena);
	free(capture);
}
