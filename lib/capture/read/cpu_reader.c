#include "cpu_reader.h"

#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "format/perf_record.h"

#define STAYS_AWAKE (2 * NS_PER_S)

/* A timer is late by its slack, and by the wait for the CPU. */
#define EARLY (300 * NS_PER_US)

/* As under a real-time target, where waking is of no use. */
#define HOPELESS_FAILURES 64
#define HOPELESS_PAUSE (NS_PER_S / 2)

struct cpu_reader {
	struct reader_setting *setting;
	struct cpu_context *context;
	pthread_t thread;
	bool is_running;
	atomic_bool is_needed, is_asleep, is_stopping;

	/* The reading thread's own, but for the letters. */
	struct perf_decoder *decoder;
	ARRAY(int) counters;
	bool is_armed;
	uint32_t position;
	struct read_place place;
	struct pace pace;
	uint64_t counted_cpu_time;
};

/* With O_ASYNC, an event and those that inherit from it signal its owner at every sample. */
static void arm(struct cpu_reader *reader, bool is_armed)
{
	if (is_armed == reader->is_armed)
		return;
	reader->is_armed = is_armed;
	reader->position = ring_position(&reader->context->ring);
	array_for_each(fd, &reader->counters)
		fcntl(*fd, F_SETFL, is_armed ? O_ASYNC : 0);
}

static void pause_until(struct cpu_reader *reader, uint64_t time)
{
	arm(reader, false);
	for (uint64_t now; !reader->is_stopping && (now = clock_ns(CLOCK_MONOTONIC)) < time;)
		sleep_until_signal(time - now);
}

static bool has_one_cpu(const struct capture *capture)
{
	return capture->target.present.count == 1;
}

/* Where signals wait for the tick, a PMU's interrupt delivers them too, and would hide that. */
static bool wakes_reader(const struct capture *capture, const struct selector *selector)
{
	bool may_be_late = has_one_cpu(capture) && capture->info.arch == ARCH_ARM &&
			   !selector_is_hardware(selector);

	array_for_each(other, &capture->selectors)
		if (may_be_late && selector_is_hardware(other))
			return false;
	return !selector_is_helper(selector);
}

static struct error *take_record(void *context, const uint8_t *bytes, size_t size)
{
	struct cpu_reader *reader = context;
	const struct capture *capture = reader->setting->capture;
	struct subjects *subjects = &reader->setting->subjects;
	struct record *record;
	struct subject subject;

	TRY(perf_decode(reader->decoder, bytes, size, &record));
	if (!record || record->type != RECORD_SAMPLE ||
	    !wakes_reader(capture, &capture->selectors.items[record->event]) ||
	    duty_cycle_rest_end(&reader->pace.cycle, record->time) ||
	    !subjects_borrow(subjects, record, &subject))
		return NULL;
	read_sampled_thread(&reader->place, record, &subject);
	subjects_give_back(subjects, &subject);
	return NULL;
}

/* Since the last call. */
static uint64_t own_cost(struct cpu_reader *reader)
{
	uint64_t before = reader->counted_cpu_time;

	reader->counted_cpu_time = clock_ns(CLOCK_THREAD_CPUTIME_ID) - reader->place.one_time_ns;
	return reader->counted_cpu_time - before;
}

static void post_cycle(struct cpu_reader *reader, uint64_t from)
{
	mailbox_post_cycle(reader->place.mailbox, &reader->place.letters, reader->pace.cycle, from);
}

/* Returns the time at which the reader is to look at samples again. */
static uint64_t rest_if_due(struct cpu_reader *reader, uint64_t now)
{
	struct pace *pace = &reader->pace;

	for (uint64_t from = now; !reader->is_stopping; now = clock_ns(CLOCK_MONOTONIC)) {
		if (pace_begin_cycle(pace, from))
			post_cycle(reader, from);

		uint64_t end = duty_cycle_rest_end(&pace->cycle, from);

		if (!end)
			break;
		if (end > now + EARLY)
			pause_until(reader, end - EARLY);
		from = MAX(end, clock_ns(CLOCK_MONOTONIC));
	}
	return now;
}

static bool pin_to(uint32_t cpu)
{
	size_t size = CPU_ALLOC_SIZE(cpu + 1);
	AUTO_FREE cpu_set_t *cpus = must_malloc(size);

	CPU_ZERO_S(size, cpus);
	CPU_SET_S(cpu, size, cpus);
	return !sched_setaffinity(0, size, cpus);
}

static void read_while_needed(struct cpu_reader *reader)
{
	struct ring_reader taker = {take_record, reader};
	uint64_t now = clock_ns(CLOCK_MONOTONIC), needed_time = now;

	own_cost(reader);
	while (!reader->is_stopping && now - needed_time < STAYS_AWAKE) {
		uint64_t awake_since = now;

		arm(reader, true);
		/* A CPU that goes offline unpins its threads. */
		if (!wake_up_await(&reader->place.wake_up, reader->context->cpu, STAYS_AWAKE))
			pin_to(reader->context->cpu);

		uint64_t woken = clock_ns(CLOCK_MONOTONIC);

		/* Asking for the CPU time after a long read would end this thread's time slice. */
		pace_note_wake(&reader->pace, woken - awake_since, own_cost(reader));
		ring_peek(&reader->context->ring, &reader->position, &taker);
		now = clock_ns(CLOCK_MONOTONIC);
		if (pace_leave_out(&reader->pace, woken, now))
			post_cycle(reader, woken);
		if (atomic_exchange(&reader->is_needed, false))
			needed_time = now;
		if (reader->place.failures >= HOPELESS_FAILURES) {
			reader->place.failures = 0;
			pause_until(reader, now + HOPELESS_PAUSE);
		} else {
			now = rest_if_due(reader, now);
		}
	}
	arm(reader, false);
}

static void adopt_counters(struct cpu_reader *reader)
{
	struct capture *capture = reader->setting->capture;
	struct f_owner_ex self = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};

	pthread_mutex_lock(&capture->counters_lock);
	array_for_each(counter, &capture->counters) {
		if (counter->context != reader->context || counter->fd < 0)
			continue;
		error_free(rings_describe_counter(capture, counter, reader->decoder));
		if (counter->selector != TRACKER &&
		    wakes_reader(capture, &capture->selectors.items[counter->selector]) &&
		    !fcntl(counter->fd, F_SETOWN_EX, &self) &&
		    !fcntl(counter->fd, F_SETSIG, WAKE_SIGNAL))
			array_push(&reader->counters, counter->fd);
	}
	pthread_mutex_unlock(&capture->counters_lock);
}

static void *run(void *context)
{
	struct cpu_reader *reader = context;

	reader->setting->threads.prepare();
	adopt_counters(reader);
	if (!pin_to(reader->context->cpu))
		return NULL;
	wake_up_start(&reader->place.wake_up, has_one_cpu(reader->setting->capture));
	while (!reader->is_stopping) {
		reader->context->wakes_at_each_sample = true;
		read_while_needed(reader);
		reader->context->wakes_at_each_sample = false;
		reader->is_asleep = true;
		while (!reader->is_needed && !reader->is_stopping)
			sleep_until_signal(3600 * NS_PER_S);
		reader->is_asleep = false;
	}
	wake_up_end(&reader->place.wake_up);
	return NULL;
}

struct cpu_reader *cpu_reader_start(struct reader_setting *setting, struct cpu_context *context)
{
	struct cpu_reader *reader = NEW(struct cpu_reader);

	reader->setting = setting;
	reader->context = context;
	reader->decoder = perf_decoder_create(HOST_IS_BIG_ENDIAN);
	reader->place.kernel = setting->capture->info.arch;
	reader->place.mailbox = &setting->mailbox;
	reader->pace.period_ns = rings_sample_interval(setting->capture);
	reader->is_running = setting->threads.start(&reader->thread, run, reader);
	return reader;
}

void cpu_reader_keep_awake(struct cpu_reader *reader)
{
	if (!atomic_exchange(&reader->is_needed, true) && reader->is_asleep)
		pthread_kill(reader->thread, WAKE_SIGNAL);
}

struct letters *cpu_reader_letters(struct cpu_reader *reader)
{
	return &reader->place.letters;
}

void cpu_reader_destroy(struct cpu_reader *reader)
{
	reader->is_stopping = true;
	if (reader->is_running) {
		cpu_set_t ours;

		/* A real-time target could keep it from its own CPU for good. */
		if (!sched_getaffinity(0, sizeof(ours), &ours))
			pthread_setaffinity_np(reader->thread, sizeof(ours), &ours);
		pthread_kill(reader->thread, WAKE_SIGNAL);
		pthread_join(reader->thread, NULL);
	}
	mailbox_advance(reader->place.mailbox, &reader->place.letters, UINT64_MAX);
	perf_decoder_destroy(reader->decoder);
	array_free(&reader->counters);
	free(reader);
}
