/*
 * report.h
 *		Freshness, as people and the provenance are told it.
 */
#ifndef METRIC_AGENT_REPORT_H
#define METRIC_AGENT_REPORT_H

#include "warehouse/freshness.h"
#include "warehouse/needs.h"

/* "2026-05-01 to 2026-05-31", for a range with at least one end. */
extern char *report_period(TimeRange times);

/* Each gives a null for an infinite time. */
extern char *report_last_day(Timestamp end);
extern Doc *report_instant(TimestampTz instant);

/* Why a period is not complete: a few sentences for each feed that has an unmet need. */
extern char *report_unmet(Asker *asker, TimeRange period, const List *needs);

/* Fills in feeds, data_as_of and is_complete. */
extern void report_feeds(Asker *asker, const List *needs, Freshness *freshness);

#endif
