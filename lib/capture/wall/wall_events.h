/* The kernel's events behind `wall-clock`, and the watch that goes with them. */
#pragma once

#include "lib/capture/private.h"
#include "watch.h"

/* Before events_choose(): makes a CPU clock the first event. */
struct error *wall_ask_for_clock(struct capture *capture);

/* After it: that clock becomes `wall-clock`, and its helpers follow all other events. */
struct error *wall_adopt_clock(struct capture *capture);

/* Once the counters are open. */
void wall_note_threads(struct capture *capture);

/* As watch_switch(); nothing without `wall-clock`. */
void wall_switch(struct capture *capture, bool on, bool threads_run_already);

/* For each record that is drained. It gives the helpers' samples their own types. */
void wall_note_record(struct capture *capture, struct record *record);
