/* The answers for which the master is asked, through a desk. */
#ifndef DROVER_WEB_INQUIRIES_H
#define DROVER_WEB_INQUIRIES_H

#include "web/desk.h"

/* Fills an empty answer. */
typedef void inquiry(struct desk *desk, const struct question *question, struct web_answer *answer);

/* job_inquiry.c */
inquiry inquire_job;
/* report_inquiry.c */
inquiry inquire_report;

#endif
