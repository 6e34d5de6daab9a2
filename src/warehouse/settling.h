/*
 * settling.h
 *		Measuring how long after their period a metric's rows really arrive.
 */
#ifndef METRIC_AGENT_SETTLING_H
#define METRIC_AGENT_SETTLING_H

#include "access/access.h"

typedef struct Settling
{
	Metric *metric; /* a simple one */
	int declared_days;
	Timestamp measured_until; /* rows counted before this are old enough; DT_NOEND for all */
	int64 rows;
	int64 late_rows; /* those beyond the declared window */

	/* Delays in days, if there are rows. */
	int median;
	int p90;
	int p99;
	int longest;
} Settling;

/* A Settling for each simple metric in this one that has an event_time. Reads every row. */
extern List *settling_measure(Asker *asker, Metric *metric);

#endif
