/*
 * describe.c
 *		Short phrases for the parts of a frame.
 */
#include "postgres.h"

#include "common/strings.h"
#include "model/describe.h"

const char *
describe_metric(const Metric *metric)
{
	return metric->naming.label != NULL ? metric->naming.label : metric->naming.name;
}

static const char *
describe_range(const TimeRange *range)
{
	const char *first;
	const char *last;

	if (TIMESTAMP_IS_NOEND(range->end))
		return psprintf("%s onwards", calendar_time_text(range->start));
	last = calendar_day_text(calendar_last_day(range->end));
	if (TIMESTAMP_IS_NOBEGIN(range->start))
		return psprintf("up to %s", last);
	first = calendar_time_text(range->start);
	return strcmp(first, last) == 0 ? first : psprintf("%s to %s", first, last);
}

const char *
describe_period(const List *ranges)
{
	List *phrases = NIL;

	if (ranges_are_all(ranges))
		return "all time";
	foreach_ptr (TimeRange, range, ranges)
		phrases = strings_append(phrases, describe_range(range));
	return strings_prose(phrases, "and");
}

const char *
describe_ranking(const Frame *frame)
{
	const Ordering *first = frame->order_by != NIL ? linitial(frame->order_by) : NULL;

	if (first == NULL)
		return psprintf("the first %d", frame->limit);
	return psprintf("the %s %d by %s", first->descending ? "top" : "bottom", frame->limit,
					first->column->name);
}

ClarifyOption *
describe_option(const Frame *frame)
{
	ClarifyOption *option = palloc(sizeof(ClarifyOption));
	List *metrics = NIL;
	List *definitions = NIL;
	List *parts = NIL;

	foreach_ptr (Metric, metric, frame->metrics)
	{
		metrics = strings_append(metrics, describe_metric(metric));
		definitions = strings_append(definitions, metric_definition(metric));
	}
	parts = lappend(parts, metrics != NIL ? strings_prose(metrics, "and") : "Values");
	foreach_ptr (Field, field, frame->group_by)
		parts = lappend(parts, psprintf("by %s", field->name));
	foreach_ptr (Filter, filter, frame->filters)
		parts = lappend(parts, psprintf("where %s", filter_describe(filter)));
	parts = strings_append(parts, describe_period(frame->period));
	if (frame->limit >= 0)
		parts = strings_append(parts, describe_ranking(frame));
	foreach_ptr (char, key, string_split("having compare share", " "))
	{
		if (doc_get(frame->request, key) != NULL)
			parts =
				lappend(parts, psprintf("%s %s", key, doc_to_text(doc_get(frame->request, key))));
	}
	*option = (ClarifyOption){.label = strings_join(parts, ", "),
							  .definition = strings_join(definitions, " "),
							  .request = frame->request};
	return option;
}
