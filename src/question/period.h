/*
 * period.h
 *		Periods as people write them: first their form, then the dates that they come to.
 */
#ifndef METRIC_AGENT_PERIOD_H
#define METRIC_AGENT_PERIOD_H

#include "access/access.h"
#include "question/choices.h"
#include "question/token.h"

typedef enum PointKind
{
	POINT_NAMED,	/* "March", "Q2 2025" */
	POINT_RELATIVE, /* counted from today: "last 3 months" */
	POINT_EARLIER	/* counted from another period: "the month before" */
} PointKind;

typedef enum Doubt
{
	DOUBT_NONE,
	DOUBT_DAY_OR_YEAR, /* "Mar 26" */
	DOUBT_DATE_ORDER,  /* "03/04/2026"; the first number is in day */
	DOUBT_ROLLING	   /* "the past year" */
} Doubt;

/* A stretch of a point, or beside it: "the first ten days of", "the week ending". */
typedef enum Slice
{
	SLICE_NONE,
	SLICE_FIRST,
	SLICE_LAST,
	SLICE_WEEK_OF,
	SLICE_STARTING,
	SLICE_ENDING
} Slice;

/* One unbroken stretch of count grains. Parts that were not written are 0. */
typedef struct Point
{
	PointKind kind;
	Grain grain;
	int count;
	DefaultCalendar calendar;
	Doubt doubt;

	bool has_year;
	bool year_is_relative; /* then year is an offset from this one */
	int year;
	int quarter;
	int month;
	int week;
	int day;
	int weekday;

	int offset;			 /* of a relative point's first grain from the current one */
	bool may_be_earlier; /* "the previous month": beside another period, counted from that */
	bool is_latest;		 /* counted from the last complete day */
	bool is_past;		 /* "last March": one that has ended */
	bool is_coming;		 /* "next March" */
	bool is_ago;
	bool is_to_date;

	Slice slice;
	int slice_count;
	Grain slice_grain;
} Point;

typedef enum Shape
{
	SHAPE_POINT,
	SHAPE_RANGE,
	SHAPE_SINCE,
	SHAPE_AFTER,
	SHAPE_BEFORE,
	SHAPE_UNTIL,
	SHAPE_AS_OF /* "at the end of": only a balance has a value then */
} Shape;

typedef struct Period
{
	Shape shape;
	Point from;
	Point to;		/* a range's */
	bool stops_now; /* "since" and "to date" do, even for a metric that looks forward */
} Period;

/* What a period's dates depend on. */
typedef struct Clock
{
	Asker *asker;
	Timestamp today;
	List *metrics;
	DefaultCalendar calendar; /* as the question states it, apart from the period */
	int year;				  /* of a month or a quarter that names none; 0 for the latest */
	bool looks_forward;
	Choices *choices;
	bool used_fiscal; /* set by period_resolve */
} Clock;

typedef struct Dates
{
	TimeRange range;
	Grain grain;		 /* the unit that it was written in */
	CustomGrain *custom; /* the fiscal counterpart of that unit, if it was that */
	bool is_open;		 /* it runs up to now, and so ends with the last complete day */
} Dates;

/* period_parse.c: the longest period that starts at a token, or NULL */
extern Period *period_parse(const Sentence *sentence, int first, int *end);
extern bool period_is_bare_year(const Period *period);

/* period_points.c */
typedef struct Cursor
{
	const Sentence *sentence;
	int at;
} Cursor;

extern bool cursor_take(Cursor *cursor, const char *phrases); /* the first that fits of "a b|c" */
extern const Token *cursor_peek(const Cursor *cursor, int ahead); /* past the end, an empty one */
extern bool cursor_take_day(Cursor *cursor, int *day);
extern bool point_parse_year(Cursor *cursor, Point *point);
extern bool point_parse_named(Cursor *cursor, Point *point);
extern DefaultCalendar point_parse_calendar(Cursor *cursor);

/* period_resolve.c; false if there is no such date, or no fiscal calendar to read it in */
extern bool period_resolve(Clock *clock, const Period *period, Dates *dates);
extern void point_lend_year(Point *point, const Point *lender);
extern Timestamp clock_last_complete_day(const Clock *clock);

/* The fiscal grain that is meant by a unit of time here, or NULL for the calendar's. */
extern CustomGrain *clock_fiscal_grain(Clock *clock, Grain grain, DefaultCalendar stated);

#endif
