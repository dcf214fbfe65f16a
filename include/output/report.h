/* A report as text, JSON or CSV. Each completes the recording's warnings, which CSV lacks. */
#pragma once

#include "output/json.h"
#include "output/terminal.h"
#include "profile/report.h"

/* `quiet` leaves out all but the warnings and the tables. */
void report_print_text(const struct report *report, const struct terminal *output, bool quiet);

/* The members of report_write_json()'s object, for one that is open. */
void report_put_json(const struct report *report, struct json *json);

void report_write_json(const struct report *report, FILE *out);
void report_write_csv(const struct report *report, FILE *out);
