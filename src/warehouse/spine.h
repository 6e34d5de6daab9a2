/*
 * spine.h
 *		The periods of a custom grain, read from its time spine and cached.
 */
#ifndef METRIC_AGENT_SPINE_H
#define METRIC_AGENT_SPINE_H

#include "request/frame.h"

typedef struct CustomPeriod
{
	const char *label; /* as an answer shows it; a date or a midnight is 2026-03-01 */
	TimeRange range;
} CustomPeriod;

/* CustomPeriod, in order of time. A label that recurs has an entry for each unbroken run. */
extern const List *spine_periods(Asker *asker, const CustomGrain *grain);

/* NULL if the spine does not cover the time. */
extern const CustomPeriod *spine_period_at(Asker *asker, const CustomGrain *grain, Timestamp time);

/* The period that many after the time's own, or before it if negative; NULL off the spine. */
extern const CustomPeriod *spine_period_from(Asker *asker, const CustomGrain *grain, Timestamp time,
											 int steps);

/* The start of the bucket that holds a time, at a standard or a custom grain. */
extern Timestamp spine_bucket_start(Asker *asker, const Field *series, Timestamp time);

#endif
