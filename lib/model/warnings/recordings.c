/* Warnings about the state of a recording's file. */
#include "model/warning_kind.h"

WARNING_KIND(
	recording_damaged, WARNING_DAMAGED_RECORDING, SERIOUS, "{path:file} is damaged",
	"{path} is damaged, first at byte {offset}: at least {samples:count} samples are "
	"unreadable, and names and stacks stored there are [unknown]; copy or record it again");

WARNING_KIND(recording_unfinished, WARNING_DAMAGED_RECORDING, SERIOUS, "{path:file} is unfinished",
	     "{path} is unfinished and covers the first {covered:duration}: the recorder is still "
	     "running, was killed or could not write, or the copy is cut off");

WARNING_KIND(recording_goes_on, WARNING_DAMAGED_RECORDING, SERIOUS,
	     "{path:file} goes on after its end",
	     "{path} goes on after the recording's end, and the rest is not read; to merge "
	     "recordings, give each its own -i");

WARNING_KIND(
	past_falls_short, WARNING_LOW_COVERAGE, SERIOUS, "less is kept than --keep-last asks",
	"the last {span:duration} did not always fit into {size:size}, a quarter of the memory, "
	"so less of the past is kept; use a lower rate (-F, -c), or give --keep-last a size");
