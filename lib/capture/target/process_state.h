/* armprof's own signals and limits, which a started command must not notice were changed. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Notes signals and limits, then changes them as capture_open() says. Only the first call does. */
void process_prepare(void);

/* For a child, before exec. */
void process_restore(void);

/* As the process found it. */
bool process_ignored_signal(int signal);

/* Takes one of the blocked signals. False if none came in that time. */
bool process_await_signal(uint64_t ns, siginfo_t *info);

/* From then on SIGINT, SIGTERM and SIGHUP end the process again; until then they are dropped. */
void process_heed_signals_after(uint64_t ns);
