/* The options that choose the metrics of a recording. */
#pragma once

#include "cmd/command.h"
#include "profile/sampled_metrics.h"

/* An argp child whose input is a zeroed struct metric_choice. It takes -M, and keys from 0x5000 on.
 */
extern const struct argp metrics_argp;
