/*
 * write.c
 *		Writing a parse as a request.
 */
#include "postgres.h"

#include "question/parse.h"
#include "warehouse/spine.h"

static bool
is_aligned(const List *ranges, Grain grain)
{
	foreach_ptr (TimeRange, range, ranges)
	{
		if (calendar_floor(range->start, grain, MONDAY) != range->start ||
			calendar_floor(range->end, grain, MONDAY) != range->end)
			return false;
	}
	return true;
}

/* The coarsest grain that fits. A comparison steps back in that grain, so it keeps the one stated.
 */
static Grain
written_grain(const Timing *timing)
{
	for (Grain grain = timing->compare != NULL ? timing->grain : GRAIN_YEAR; grain >= GRAIN_MONTH;
		 grain--)
	{
		if (is_aligned(timing->ranges, grain) && (grain <= timing->grain || grain == GRAIN_MONTH))
			return grain;
	}
	return GRAIN_DAY;
}

static char *
bucket_label(Timestamp start, Grain grain)
{
	struct pg_tm fields = calendar_fields(start);

	if (grain == GRAIN_YEAR)
		return psprintf("%04d", fields.tm_year);
	if (grain == GRAIN_QUARTER)
		return psprintf("%04d-Q%d", fields.tm_year, (fields.tm_mon + 2) / 3);
	return grain == GRAIN_MONTH ? psprintf("%04d-%02d", fields.tm_year, fields.tm_mon)
								: calendar_day_text(start);
}

static Doc *
one_or_list(const List *values)
{
	return list_length(values) == 1 ? doc_string(linitial(values)) : doc_from_strings(values);
}

/* The labels of the custom periods that make up the ranges exactly; NIL if none do. */
static List *
custom_labels(Asker *asker, const Timing *timing)
{
	List *labels = NIL;
	List *covered = NIL;

	foreach_ptr (CustomPeriod, period,
				 timing->custom == NULL ? NIL : spine_periods(asker, timing->custom))
	{
		List *own = ranges_make(period->range.start, period->range.end);

		if (ranges_intersect(own, ranges_complement(timing->ranges)) != NIL)
			continue;
		labels = strings_append(labels, period->label);
		covered = ranges_union(covered, own);
	}
	foreach_ptr (CustomPeriod, period, labels == NIL ? NIL : spine_periods(asker, timing->custom))
	{
		if (strings_contain(labels, period->label))
			covered = ranges_union(covered, ranges_make(period->range.start, period->range.end));
	}
	return ranges_intersect(timing->ranges, ranges_complement(covered)) == NIL &&
				   ranges_intersect(covered, ranges_complement(timing->ranges)) == NIL
			   ? labels
			   : NIL;
}

static Doc *
write_range(TimeRange range, Grain grain)
{
	Doc *test = doc_object();

	if (range.start != DT_NOBEGIN && calendar_add(range.start, 1, grain) == range.end)
		return doc_string(bucket_label(range.start, grain));
	if (range.start != DT_NOBEGIN)
		doc_set_string(test, "gte", bucket_label(range.start, grain));
	if (range.end != DT_NOEND)
		doc_set_string(test, "lte", bucket_label(calendar_add(range.end, -1, grain), grain));
	return test;
}

void
write_period(Doc *filters, Asker *asker, const char *time, const Timing *timing)
{
	List *labels = custom_labels(asker, timing);
	Grain grain = written_grain(timing);
	const char *name =
		psprintf("%s__%s", time, labels != NIL ? timing->custom->name : grain_name(grain));

	if (labels == NIL && list_length(timing->ranges) == 1)
	{
		doc_set(filters, name, write_range(ranges_span(timing->ranges), grain));
		return;
	}
	foreach_ptr (TimeRange, range, labels != NIL ? NIL : timing->ranges)
	{
		for (Timestamp start = range->start; start < range->end;
			 start = calendar_add(start, 1, grain))
			labels = lappend(labels, bucket_label(start, grain));
	}
	doc_set(filters, name, one_or_list(labels));
}

static Doc *
wrap(const char *key, const Doc *value)
{
	Doc *object = doc_object();

	doc_set(object, key, value);
	return object;
}

Doc *
write_condition(const Condition *condition)
{
	Doc *test = condition->test != NULL ? condition->test : one_or_list(condition->values);

	if (condition->matches_null)
	{
		test = condition->values == NIL ? doc_null() : doc_from_strings(condition->values);
		if (condition->values != NIL)
			doc_append(test, doc_null());
	}
	if (condition->is_any)
		test = wrap("any", doc_from_strings(condition->values));
	return condition->is_negated ? wrap("not", test) : test;
}

/* Two tests of one thing combine if they are operators; otherwise the request must be refused. */
static void
add_test(Doc *tests, const char *name, const Doc *test)
{
	Doc *earlier = doc_get(tests, name);
	bool combines = doc_is(earlier, DOC_OBJECT) && doc_is(test, DOC_OBJECT);

	if (earlier == NULL || doc_equal(earlier, test))
	{
		doc_set(tests, name, doc_copy(test));
		return;
	}
	foreach_doc (part, test)
		combines = combines && doc_get(earlier, part->key) == NULL;
	if (!combines)
		doc_set(tests, name, doc_array());
	foreach_doc (part, combines ? test : NULL)
		doc_set(earlier, part->key, part);
}

static Doc *
member(Doc *request, const char *key, DocKind kind)
{
	Doc *found = doc_get(request, key);

	return found != NULL ? found
						 : doc_set(request, key, kind == DOC_ARRAY ? doc_array() : doc_object());
}

static void
add_names(Doc *request, const char *key, const List *names)
{
	foreach_ptr (const char, name, names)
	{
		if (!strings_contain(doc_strings(doc_get(request, key)), name))
			doc_append(member(request, key, DOC_ARRAY), doc_string(name));
	}
}

static void
add_meaning(Doc *request, const Doc *means)
{
	foreach_doc (part, means)
	{
		if (doc_is(part, DOC_ARRAY))
			add_names(request, part->key, doc_strings(part));
		else if (strcmp(part->key, "filters") != 0 && strcmp(part->key, "having") != 0)
			doc_set(request, part->key, doc_copy(part));
		else
		{
			foreach_doc (test, part)
				add_test(member(request, part->key, DOC_OBJECT), test->key, test);
		}
	}
}

static void
add_ranking(Doc *request, const Parse *parse)
{
	const Ranking *ranking = &parse->ranking;

	if (ranking->column == NULL)
		return;
	doc_set(request, "order_by",
			doc_from_strings(
				list_make1(psprintf("%s%s", ranking->direction < 0 ? "-" : "", ranking->column))));
	if (ranking->limit > 0)
		doc_set(request, "limit", doc_int(ranking->limit));
	if (!ranking->is_asked)
		return;

	/* An entity with no name on record is still one of those ranked. */
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (list_length(grouping->names) == 1)
			continue;
		if (doc_get(doc_get(request, "filters"), linitial(grouping->names)) == NULL &&
			parse->share == NULL)
			doc_set(member(request, "filters", DOC_OBJECT), linitial(grouping->names),
					wrap("not", doc_null()));
		return;
	}
	doc_set_string(request, "null_groups", "drop");
}

static void
add_timing(Doc *request, const Parse *parse)
{
	Timing timing = parse->timing;

	/* Rows that are kept by month cannot be joined to a daily calendar. */
	foreach_ptr (Metric, metric, parse->metrics)
	{
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (timing.custom != NULL && leaf->measure.time != NULL &&
				leaf->measure.time->grain > GRAIN_DAY)
				timing.custom = NULL;
		}
	}
	if (timing.ranges != NIL)
		write_period(member(request, "filters", DOC_OBJECT), parse->asker, "metric_time", &timing);
	if (timing.is_open)
		doc_set_string(request, "completeness", "latest_complete");
	if (timing.compare != NULL)
		doc_set_string(request, "compare", timing.compare);
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (metric_is_balance(metric) || metric_is_cumulative(metric))
			doc_set(request, "closing", doc_bool(true));
	}
}

Doc *
write_request(const Parse *parse)
{
	Doc *request = doc_object();

	foreach_ptr (Metric, metric, parse->metrics)
		add_names(request, "metrics", strings_append(NIL, metric->naming.name));
	foreach_ptr (Doc, means, parse->meanings)
		add_meaning(request, means);
	foreach_ptr (Grouping, grouping, parse->groupings)
		add_names(request, "group_by", grouping->names);
	add_timing(request, parse);
	foreach_ptr (Condition, condition, parse->conditions)
		add_test(member(request, "filters", DOC_OBJECT), condition->name,
				 write_condition(condition));
	foreach_ptr (Threshold, threshold, parse->thresholds)
		add_test(member(request, "having", DOC_OBJECT), threshold->metric->naming.name,
				 threshold->test);
	if (parse->share != NULL)
		doc_set(request, "share", parse->share);
	add_ranking(request, parse);
	return request;
}
