/*
 * frame.h
 *		The validated reading of a request. Once built, a frame is never changed.
 */
#ifndef METRIC_AGENT_FRAME_H
#define METRIC_AGENT_FRAME_H

#include "access/access.h"
#include "guard/expression.h"

#define FRAME_VERSION 1

typedef enum DatePart
{
	PART_NONE,
	PART_YEAR,
	PART_QUARTER,
	PART_MONTH,
	PART_DAY,
	PART_DOW,
	PART_DOY,
	PART_DAY_OF_WEEK /* by name */
} DatePart;

/* Something to group or filter by. Each model that the request reads has its own route to it. */
typedef struct Field
{
	const char *name; /* its column's: a time always has its suffix */
	const char *path; /* the name without that suffix, for graph_resolve */
	Route *route;	  /* from the first model; NULL for metric_time itself */

	/* It is metric_time, or the very dimension that every metric is counted on. */
	bool is_metric_time;

	/* A time has a grain, and perhaps a custom grain or date part that is read at that grain. */
	Grain grain;
	CustomGrain *custom;
	DatePart part;
	List *label_order; /* a custom grain's labels by time, if they do not sort that way */
} Field;

/* A test of one value. Values are canonical, and all parts that are set must hold. */
typedef struct Test
{
	bool has_values;
	List *values; /* strings: it is one of these, or null if matches_null */
	bool matches_null;
	List *excluded; /* strings: it is none of these, and may be null unless excludes_null */
	bool excludes_null;
	const char *lower; /* or NULL */
	bool lower_inclusive;
	const char *upper;
	bool upper_inclusive;
} Test;

typedef struct Filter
{
	Field *field;
	bool any;  /* some row across a one-to-many join passes */
	bool none; /* with any: no such row does */

	/* A time with no date part is tested by ranges, and of its test only matches_null counts. */
	bool by_ranges;
	List *ranges;
	Test test;
} Filter;

typedef struct Having
{
	Metric *metric;
	Test test;
} Having;

typedef enum ColumnRole
{
	COLUMN_GROUP,
	COLUMN_METRIC,
	COLUMN_PREVIOUS,
	COLUMN_CHANGE,
	COLUMN_GROWTH,
	COLUMN_SHARE,
	COLUMN_MIN,
	COLUMN_MAX
} ColumnRole;

typedef struct OutputColumn
{
	const char *name;
	ColumnRole role;
	Field *field; /* one of these two */
	Metric *metric;
} OutputColumn;

typedef struct Ordering
{
	OutputColumn *column;
	bool descending;
} Ordering;

typedef enum Comparison
{
	COMPARE_NONE,
	COMPARE_PREVIOUS_PERIOD,
	COMPARE_PREVIOUS_YEAR,
	COMPARE_PREVIOUS_BUCKET /* each row of a series with the one before */
} Comparison;

typedef struct Frame
{
	Doc *request; /* as given, with a saved query spelt out and values made canonical */

	List *metrics;
	List *group_by; /* Field */
	List *filters;	/* Filter; those on the metrics' time that give ranges are in period instead */
	List *where;	/* Expression, one per conjunct */
	List *having;
	Model *source; /* with no metrics, the model whose rows are listed; NULL for time alone */

	List *period;  /* TimeRange; ranges_all() if none was given, and never empty */
	Field *series; /* the finest group-by that buckets the metrics' time, or NULL */
	bool latest_complete;

	/* Balances are read on each bucket's closing day, and running windows on its last day. */
	bool closing;

	Comparison comparison;
	TimeWindow comparison_shift; /* how far back the earlier period lies */
	bool omits_growth;			 /* the earlier period is partly before growth_from */
	Timestamp growth_from;

	bool share;
	Field *share_of; /* totals are taken across this alone, and without its filter; or NULL */

	List *order_by;
	int limit; /* -1 for none */
	bool include_ties;
	bool drop_null_groups;
	bool min_max_only;
	bool apply_group_by;

	List *columns; /* OutputColumn */
	Reads reads;
	Clearance *clearance;
} Frame;

/* Exactly one of the three is set. Anything forbidden outranks all problems. */
typedef struct Validation
{
	Frame *frame;
	List *problems;
	Decline *decline;
} Validation;

extern Validation request_validate(Asker *asker, const Doc *request);
extern List *request_key_names(void);

extern bool frame_is_one_day(const Frame *frame);

/* A copy that covers only times before end; NULL if nothing would be left. */
extern Frame *frame_cut(const Frame *frame, Timestamp end);

/* A copy that gives no change or growth from an earlier bucket that starts before the data does. */
extern Frame *frame_without_growth_before(const Frame *frame, Timestamp data_start);

/* The times that the comparison reads. */
extern List *frame_earlier_period(Asker *asker, const Frame *frame);

/* The reading in full, with concrete bounds. Two requests that mean the same give equal ones. */
extern Doc *frame_to_doc(const Asker *asker, const Frame *frame);

/* For people: "order__channel is web or app". */
extern char *filter_describe(const Filter *filter);

#endif
