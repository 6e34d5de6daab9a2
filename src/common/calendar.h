/*
 * calendar.h
 *		Grains, and ranges of local time.
 *
 * Every Timestamp here is wall-clock time in the layer's first zone. Ranges are half-open, with
 * DT_NOBEGIN and DT_NOEND for open ends, which all of these functions leave as they are.
 */
#ifndef METRIC_AGENT_CALENDAR_H
#define METRIC_AGENT_CALENDAR_H

#include "utils/timestamp.h"

#include "common/compat.h"

/* Finest first, so grains can be compared. */
typedef enum Grain
{
	GRAIN_NONE,
	GRAIN_NANOSECOND,
	GRAIN_MICROSECOND,
	GRAIN_MILLISECOND,
	GRAIN_SECOND,
	GRAIN_MINUTE,
	GRAIN_HOUR,
	GRAIN_DAY,
	GRAIN_WEEK,
	GRAIN_MONTH,
	GRAIN_QUARTER,
	GRAIN_YEAR
} Grain;

/* Numbered as in ISO 8601. */
typedef enum Weekday
{
	MONDAY = 1,
	TUESDAY,
	WEDNESDAY,
	THURSDAY,
	FRIDAY,
	SATURDAY,
	SUNDAY
} Weekday;

typedef struct TimeRange
{
	Timestamp start;
	Timestamp end;
} TimeRange;

extern const char *grain_name(Grain grain);
extern Grain grain_from_name(const char *name); /* in any case; GRAIN_NONE if unknown */
extern int grain_months(Grain grain);			/* 0 for a grain finer than a month */
extern const char *weekday_name(Weekday day);	/* "Monday" */
extern bool weekday_from_name(const char *name, Weekday *day);

extern bool calendar_make_day(int year, int month, int day, Timestamp *result);
extern struct pg_tm calendar_fields(Timestamp time);
extern Weekday calendar_weekday(Timestamp time);
extern Timestamp calendar_add(Timestamp time, int count, Grain grain);
extern Timestamp calendar_floor(Timestamp time, Grain grain, Weekday week_start);
extern Timestamp calendar_ceiling(Timestamp time, Grain grain, Weekday week_start);
extern Timestamp calendar_last_day(Timestamp end); /* the last day that starts before end */
extern Timestamp calendar_local(TimestampTz instant, const char *zone);
extern TimestampTz calendar_instant(Timestamp time, const char *zone);
extern char *calendar_day_text(Timestamp time);	 /* 2026-03-09 */
extern char *calendar_time_text(Timestamp time); /* the same, with a clock time unless midnight */

/*
 * Reads 2026, 2026-Q1, 2026-03, 2026-03-09 or a day with a clock time, giving its start and the
 * grain it was written to.
 */
extern bool calendar_parse(const char *text, Timestamp *start, Grain *written);

/* A set of times is a list of TimeRange, in order, none touching another. NIL is the empty set. */
extern List *ranges_make(Timestamp start, Timestamp end);
extern List *ranges_all(void);
extern bool ranges_are_all(const List *ranges);
extern TimeRange ranges_span(const List *ranges); /* an empty range for NIL */
extern List *ranges_union(const List *a, const List *b);
extern List *ranges_intersect(const List *a, const List *b);
extern List *ranges_complement(const List *ranges);

#endif
