/* What a simulation has found, for people and for programs. */
#ifndef DROVER_SIMULATOR_REPORT_H
#define DROVER_SIMULATOR_REPORT_H

#include "simulator/figures.h"
#include "simulator/replay.h"

/* It borrows everything. */
struct report {
    const char *source; /* the trace's name, or "history" */
    const char *preset; /* or NULL */
    const char *policies;
    const struct workload *workload;
    const struct findings *findings;
    const struct figures *figures;
};

/* Each prints on standard output. */
void report_print_text(const struct report *report);
void report_print_json(const struct report *report);

/* Draws the use of slots and the waiting jobs over time, and the users' shares, as an SVG file. */
int report_write_chart(const struct report *report, const char *path, struct drover_error *err);

#endif
