/*
 * What a reader says of one sample, innermost frame first. Notes can get lost, so each sample's
 * stand alone.
 */
#pragma once

enum note {
	NOTE_FUNCTION, /* its key as a u64, then its file and its name, each ended by a NUL */
	NOTE_FRAME,    /* a u64: the key of an earlier function, plus a line */
	/* A u64: an address within the native frame that runs the frames since the last of these.
	 */
	NOTE_EVALUATOR,
};
