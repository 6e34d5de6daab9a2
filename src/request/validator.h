/*
 * validator.h
 *		The state of one validation, shared by the files that each read a part of a request.
 *
 * A part that is wrong is reported and left out of the frame, and the rest is still read, so that
 * all problems come back at once.
 */
#ifndef METRIC_AGENT_VALIDATOR_H
#define METRIC_AGENT_VALIDATOR_H

#include "request/field.h"

/* The most names or values in one list of a request, and the most that a problem offers. */
#define MAX_REQUEST_NAMES 100
#define MAX_REQUEST_VALUES 1000
#define MAX_ALLOWED_SHOWN 30

typedef struct Validator
{
	Asker *asker;
	Layer *layer;
	Frame *frame;
	List *leaves;	/* the simple metrics whose rows are grouped and filtered */
	List *models;	/* theirs, or the one that is listed */
	bool is_policy; /* reading a row filter: nothing is hidden, and no value is looked up */

	/* How the period was written, which decides what "the one before" is. */
	Grain period_grain;
	CustomGrain *period_custom;

	List *problems;
	Decline *decline;
} Validator;

typedef enum ProblemKind
{
	PROBLEM_NOT_AN_OBJECT,
	PROBLEM_UNKNOWN_KEY,
	PROBLEM_WRONG_TYPE,
	PROBLEM_BAD_CHOICE,
	PROBLEM_TOO_LONG,
	PROBLEM_REPEATED,
	PROBLEM_EMPTY_REQUEST,
	PROBLEM_NEEDS_METRICS,
	PROBLEM_NEEDS_NO_METRICS,
	PROBLEM_UNKNOWN_SAVED_QUERY,
	PROBLEM_UNKNOWN_METRIC,
	PROBLEM_UNKNOWN_DIMENSION,
	PROBLEM_UNREACHABLE,
	PROBLEM_NO_COMMON_MODEL,
	PROBLEM_AMBIGUOUS_PATH,
	PROBLEM_FAN_OUT,
	PROBLEM_NOT_A_TIME,
	PROBLEM_MIXED_TYPES,
	PROBLEM_NO_TIME,
	PROBLEM_NO_SPINE,
	PROBLEM_GRAIN_TOO_FINE,
	PROBLEM_UNKNOWN_VALUE,
	PROBLEM_BAD_OPERATOR,
	PROBLEM_BAD_BOUND,
	PROBLEM_BAD_PERIOD,
	PROBLEM_PERIOD_GRAIN,
	PROBLEM_PERIOD_START,
	PROBLEM_OUTSIDE_SPINE,
	PROBLEM_EMPTY_PERIOD,
	PROBLEM_BAD_WHERE,
	PROBLEM_METRIC_IN_WHERE,
	PROBLEM_METRIC_IN_FILTERS,
	PROBLEM_NAME_IN_WHERE,
	PROBLEM_BAD_METRIC_FILTER,
	PROBLEM_OFFSET_NEEDS_TIME,
	PROBLEM_WINDOW_NEEDS_TIME,
	PROBLEM_DATE_PART,
	PROBLEM_BALANCE_AS_EVENTS,
	PROBLEM_NOTHING_TO_COMPARE,
	PROBLEM_NOT_ADDITIVE,
	PROBLEM_BAD_SHARE,
	PROBLEM_BAD_ORDER,
	PROBLEM_BAD_LIMIT
} ProblemKind;

/* problems.c. A message's first blank is the subject, and its second the detail. */
extern void problem_report(Validator *v, ProblemKind kind, const char *subject, const char *detail,
						   const List *allowed);
extern void problem_report_unknown(Validator *v, ProblemKind kind, const char *subject,
								   const char *detail, const List *candidates);
extern void request_forbid(Validator *v, const char *words);

/* keys.c */
extern Doc *request_keys(Validator *v, const Doc *request);
extern List *request_names(Validator *v, const char *key);
extern Doc *request_object(Validator *v, const char *key);
extern bool request_flag(Validator *v, const char *key, bool otherwise);
extern int request_choice(Validator *v, const char *key, const char *const *choices, int count);
extern Metric *request_metric(Validator *v, const char *name);

/* field.c */
extern Field *request_field(Validator *v, const char *name, bool may_fan_out);
extern Field *field_find(const List *fields, const char *name);
extern void request_choose_source(Validator *v, const List *names);

/* filter.c, period.c and where.c */
extern void request_filters(Validator *v);
extern void request_having(Validator *v);
extern bool request_time_filter(Validator *v, Filter *filter, const Doc *test);
extern void request_time_bounds(Validator *v);
extern List *request_parse_where(Validator *v);
extern void request_where(Validator *v, const List *expressions);

/* timing.c, comparison.c and shape.c */
extern bool metric_needs_time(const Metric *metric);
extern void request_check_timing(Validator *v);
extern void request_comparison(Validator *v);
extern void request_shape(Validator *v);

#endif
