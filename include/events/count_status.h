/* What became of an event that was asked for. */
#pragma once

/* From best to worst. */
enum count_status {
	COUNT_OK,
	COUNT_SCALED,
	COUNT_NOT_COUNTED,
	COUNT_NOT_SUPPORTED,
	COUNT_NOT_PERMITTED
};
