/*
 * problems.c
 *		Every message that validation gives. People and models both read them, so each says what is
 *		wrong and what to do, and none names anything that the asker cannot see.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "common/strings.h"
#include "request/validator.h"

#define MAX_PROBLEMS 50
#define MAX_QUOTED_BYTES 200

static const struct
{
	const char *code;
	const char *message;
} problems[] = {
	[PROBLEM_NOT_AN_OBJECT] = {"bad_request",
							   "A request is a JSON object, such as {\"metrics\": [\"...\"]}."},
	[PROBLEM_UNKNOWN_KEY] = {"unknown_key", "A request has no key \"%s\"."},
	[PROBLEM_WRONG_TYPE] = {"wrong_type", "\"%s\" must be %s."},
	[PROBLEM_BAD_CHOICE] = {"bad_choice", "\"%s\" cannot be %s."},
	[PROBLEM_TOO_LONG] = {"too_large", "\"%s\" is over the limit of %s. Split the request."},
	[PROBLEM_REPEATED] = {"repeated_name", "\"%s\" is asked for twice. Name it once."},
	[PROBLEM_EMPTY_REQUEST] =
		{"empty_request",
		 "The request asks for nothing. Give \"metrics\", or \"group_by\" to list values."},
	[PROBLEM_NEEDS_METRICS] = {"needs_metrics",
							   "\"%s\" works on metrics. Add one, or leave it out."},
	[PROBLEM_NEEDS_NO_METRICS] = {"needs_no_metrics", "\"%s\" is for a request with %s."},
	[PROBLEM_UNKNOWN_SAVED_QUERY] = {"unknown_saved_query", "There is no saved query \"%s\"."},
	[PROBLEM_UNKNOWN_METRIC] = {"unknown_metric", "There is no metric \"%s\"."},
	[PROBLEM_UNKNOWN_DIMENSION] =
		{"unknown_dimension",
		 "There is no dimension or entity \"%s\"%s. Names are written entity__dimension."},
	[PROBLEM_UNREACHABLE] =
		{"unreachable_dimension",
		 "\"%s\" cannot be reached from %s. Use a dimension that every metric has, or ask for them separately."},
	[PROBLEM_NO_COMMON_MODEL] = {"unreachable_dimension",
								 "No one model reaches all of %s. List them separately."},
	[PROBLEM_AMBIGUOUS_PATH] =
		{"ambiguous_path",
		 "\"%s\" can be reached in several ways: %s. Name the whole path or, if the paths have one name, rename an entity or dimension in the layer."},
	[PROBLEM_FAN_OUT] =
		{"fan_out",
		 "\"%s\" has many values for one row of %s, which would be counted more than once. Use a metric that it can split, or filter on it with {\"any\": [...]}."},
	[PROBLEM_NOT_A_TIME] = {"bad_grain", "\"%s\" has a grain, but %s is not a time."},
	[PROBLEM_MIXED_TYPES] =
		{"ambiguous_path",
		 "\"%s\" is a time for only some of the metrics. Ask for them separately."},
	[PROBLEM_NO_TIME] =
		{"no_time",
		 "\"%s\" needs a time, and %s is counted on none. Leave it out, or give the model an agg_time_dimension."},
	[PROBLEM_NO_SPINE] =
		{"no_time",
		 "The layer has no time spine to list \"%s\" from. Give the period a start and an end."},
	[PROBLEM_GRAIN_TOO_FINE] = {"bad_grain", "\"%s\" is finer than the data, which is kept by %s."},
	[PROBLEM_UNKNOWN_VALUE] = {"unknown_value", "No row has the value \"%s\" for %s."},
	[PROBLEM_BAD_OPERATOR] = {"bad_operator", "\"%s\" is not an operator for %s."},
	[PROBLEM_BAD_BOUND] = {"bad_value", "\"%s\" cannot be compared with %s."},
	[PROBLEM_BAD_PERIOD] =
		{"bad_period",
		 "\"%s\" is not a period for %s. Write 2026, 2026-Q1, 2026-03, 2026-03-09 or 2026-03-09 14:00."},
	[PROBLEM_PERIOD_GRAIN] = {"period_grain", "\"%s\" is %s. Filter on the grain that fits it."},
	[PROBLEM_PERIOD_START] =
		{"period_grain",
		 "\"%s\" is not the start of a %s. Give the start, or filter on a finer grain."},
	[PROBLEM_OUTSIDE_SPINE] =
		{"bad_period",
		 "The time spine does not cover the periods that \"%s\" asks for. Extend it, or name periods that it has."},
	[PROBLEM_EMPTY_PERIOD] =
		{"empty_period",
		 "No time passes all of the request's filters on time. Check that each start is before its end."},
	[PROBLEM_BAD_WHERE] = {"bad_where", "Cannot use \"%s\" in \"where\": %s"},
	[PROBLEM_METRIC_IN_WHERE] =
		{"metric_in_where",
		 "\"%s\" is a metric, and \"where\" tests rows before they are aggregated. Use \"having\", or {{ Metric('name', group_by=['entity']) }}."},
	[PROBLEM_METRIC_IN_FILTERS] =
		{"metric_in_filters",
		 "\"%s\" is a metric, and \"filters\" test rows before they are aggregated. Use \"having\"."},
	[PROBLEM_NAME_IN_WHERE] =
		{"bad_where",
		 "\"%s\" in \"where\" is not one of the request's group-bys. Write {{ Dimension('entity__name') }} for any other."},
	[PROBLEM_BAD_METRIC_FILTER] =
		{"bad_where",
		 "Metric('%s') cannot be grouped by %s. It needs one entity that both it and the request's metrics have, and no time."},
	[PROBLEM_OFFSET_NEEDS_TIME] =
		{"needs_time",
		 "\"%s\" reads %s at an earlier time, and the request has no time to shift. Group by metric_time."},
	[PROBLEM_WINDOW_NEEDS_TIME] =
		{"needs_time",
		 "\"%s\" is a running total. Group by metric_time, or set \"closing\" to read it on the period's last day."},
	[PROBLEM_DATE_PART] = {"bad_grain",
						   "\"%s\" mixes times that %s must keep apart. Group by a grain instead."},
	[PROBLEM_BALANCE_AS_EVENTS] =
		{"not_additive",
		 "\"%s\" adds up a balance over time, which gives no meaningful number. Its owner must build it on a measure with no non_additive_dimension."},
	[PROBLEM_NOTHING_TO_COMPARE] = {"bad_compare", "\"%s\" needs %s."},
	[PROBLEM_NOT_ADDITIVE] =
		{"not_additive", "\"%s\" has no shares, because its groups do not add up to its total."},
	[PROBLEM_BAD_SHARE] =
		{"bad_share",
		 "A share cannot be of \"%s\". Name a dimension that the request groups by, or filters on other than by period."},
	[PROBLEM_BAD_ORDER] = {"bad_order",
						   "Cannot order by \"%s\", which is not a column of the result."},
	[PROBLEM_BAD_LIMIT] = {"bad_limit", "\"%s\" must be a whole number from 1 up, not %s."},
};

static const char *
clipped(const char *text)
{
	int length = text ? (int) strlen(text) : 0;

	if (length <= MAX_QUOTED_BYTES)
		return text ? text : "";
	return psprintf("%s...", pnstrdup(text, pg_mbcliplen(text, length, MAX_QUOTED_BYTES)));
}

void
problem_report(Validator *v, ProblemKind kind, const char *subject, const char *detail,
			   const List *allowed)
{
	Problem *problem = palloc(sizeof(Problem));

	problem->code = problems[kind].code;
	problem->message = psprintf(problems[kind].message, clipped(subject), detail ? detail : "");
	problem->allowed = list_truncate(list_copy(allowed), MAX_ALLOWED_SHOWN);
	problem->subject = subject;
	foreach_ptr (Problem, earlier, v->problems)
	{
		if (strcmp(earlier->message, problem->message) == 0)
			return;
	}
	if (list_length(v->problems) < MAX_PROBLEMS)
		v->problems = lappend(v->problems, problem);
}

/* Offers what exists, the nearest first. */
void
problem_report_unknown(Validator *v, ProblemKind kind, const char *subject, const char *detail,
					   const List *candidates)
{
	if (list_length(v->problems) < MAX_PROBLEMS)
		problem_report(v, kind, subject, detail,
					   strings_nearest(candidates, subject, MAX_ALLOWED_SHOWN));
}

void
request_forbid(Validator *v, const char *words)
{
	if (v->decline == NULL)
		v->decline = access_forbid(v->asker, words);
}
