/*
 * provenance.c
 *		The part of the document that says where an answer came from.
 *
 * Every key is always there, null or empty where the call did not get that far.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "answer/call.h"
#include "common/strings.h"
#include "compile/rollup.h"

static const char *const resolver_names[] = {
	[RESOLVED_BY_REQUEST] = "request",
	[RESOLVED_BY_RULES] = "rules",
	[RESOLVED_BY_MODEL] = "model",
};

static Doc *
describe_metrics(const Frame *frame)
{
	Doc *metrics = doc_array();

	foreach_ptr (Metric, metric, frame ? frame->metrics : NIL)
	{
		Doc *entry = doc_append(metrics, doc_object());

		doc_set_string(entry, "name", metric->naming.name);
		doc_set_string(entry, "definition", metric_definition(metric));
	}
	return metrics;
}

Doc *
provenance_describe_filters(const Frame *frame)
{
	Doc *filters = doc_array();

	if (frame == NULL)
		return filters;
	foreach_ptr (Filter, filter, frame->filters)
		doc_append(filters, doc_string(filter_describe(filter)));
	foreach_ptr (const char, condition, doc_strings(doc_get(frame->request, "where")))
		doc_append(filters, doc_string(condition));
	foreach_ptr (Having, having, frame->having)
	{
		Field total = {.name = having->metric->naming.name, .path = having->metric->naming.name};

		doc_append(filters,
				   doc_string(filter_describe(&(Filter){.field = &total, .test = having->test})));
	}
	return filters;
}

static bool
is_within_a_day(Timestamp bound)
{
	return !TIMESTAMP_NOT_FINITE(bound) && calendar_floor(bound, GRAIN_DAY, MONDAY) != bound;
}

static Doc *
describe_range(TimeRange range)
{
	Doc *days = doc_object();

	doc_set_string(days, "first_day",
				   TIMESTAMP_NOT_FINITE(range.start) ? NULL : calendar_day_text(range.start));
	doc_set_string(
		days, "last_day",
		TIMESTAMP_NOT_FINITE(range.end) ? NULL : calendar_day_text(calendar_last_day(range.end)));
	if (is_within_a_day(range.start))
		doc_set_string(days, "from", calendar_time_text(range.start));
	if (is_within_a_day(range.end))
		doc_set_string(days, "before", calendar_time_text(range.end));
	return days;
}

Doc *
provenance_describe_period(const List *ranges)
{
	Doc *period = describe_range(ranges_span(ranges));
	Doc *parts;

	if (list_length(ranges) == 1)
		return period;
	parts = doc_set(period, "parts", doc_array());
	foreach_ptr (TimeRange, range, ranges)
		doc_append(parts, describe_range(*range));
	return period;
}

static void
add_frame(Doc *provenance, const Answer *answer, const Frame *frame)
{
	doc_set(provenance, "metrics", describe_metrics(frame));
	doc_set(provenance, "filters", provenance_describe_filters(frame));
	doc_set(provenance, "period", frame ? provenance_describe_period(frame->period) : NULL);
	doc_set(provenance, "row_filters", doc_from_strings(frame ? frame->clearance->narrowing : NIL));

	/* The earlier period may need the time spine, which a failed call cannot count on reading. */
	if (frame != NULL && answer->status == STATUS_ANSWERED && frame->comparison != COMPARE_NONE)
		doc_set(provenance, "compared_with",
				provenance_describe_period(frame_earlier_period(answer->asker, frame)));
}

static Doc *
describe_rollups(const Statement *statement)
{
	List *names = NIL;

	foreach_ptr (StoredRollup, stored, statement->rollups)
		names = strings_append_unique(names, stored->rollup->name);
	return doc_from_strings(names);
}

bool
provenance_is_open(const Answer *answer)
{
	return answer->asker != NULL && !answer_is_forbidden(answer);
}

Doc *
provenance_build(const Answer *answer)
{
	bool has_run = provenance_is_open(answer) && answer->status != STATUS_CLARIFY;
	const Freshness *freshness = has_run ? answer->freshness : NULL;
	const Statement *statement = has_run ? answer->statement : NULL;
	const char *on_behalf_of = doc_get_text(answer->options, "on_behalf_of");
	Doc *provenance = doc_object();

	add_frame(provenance, answer, has_run ? answer->frame : NULL);
	doc_set_string(provenance, "role", GetUserNameFromId(GetUserId(), false));
	doc_set(provenance, "data_as_of", freshness ? freshness->data_as_of : NULL);
	doc_set(provenance, "freshness",
			freshness && freshness->feeds ? freshness->feeds : doc_array());
	doc_set_string(provenance, "sql", statement ? statement->sql : NULL);
	doc_set_string(provenance, "sql_lane", statement ? answer_lane_name(answer->lane) : NULL);
	doc_set_string(provenance, "layer_version",
				   answer->asker ? answer->asker->layer->version : NULL);
	doc_set_string(provenance, "resolved_by", resolver_names[answer->resolved_by]);
	if (statement != NULL && statement->rollups != NIL)
		doc_set(provenance, "rollups", describe_rollups(statement));
	if (on_behalf_of != NULL)
		doc_set_string(provenance, "on_behalf_of", on_behalf_of);
	if (answer->derived_from != NULL)
		doc_set_string(provenance, "derived_from", answer->derived_from);
	if (answer->status == STATUS_ANSWERED)
		doc_set_string(provenance, "route", answer->rows->route);
	foreach_doc (member, provenance_is_open(answer) ? answer->evidence : NULL)
		doc_set(provenance, member->key, member);
	return provenance;
}
