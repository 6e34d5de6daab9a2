/*
 * frame.c
 *		Frames derived from frames, and frames written out.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/field.h"

static Frame *
copy_frame(const Frame *frame)
{
	return memcpy(palloc(sizeof(Frame)), frame, sizeof(Frame));
}

bool
frame_is_one_day(const Frame *frame)
{
	TimeRange span = ranges_span(frame->period);

	return span.start != DT_NOBEGIN && span.end == calendar_add(span.start, 1, GRAIN_DAY);
}

Frame *
frame_cut(const Frame *frame, Timestamp end)
{
	Frame *cut = copy_frame(frame);

	cut->period = ranges_intersect(frame->period, ranges_make(DT_NOBEGIN, end));
	return cut->period ? cut : NULL;
}

Frame *
frame_without_growth_before(const Frame *frame, Timestamp data_start)
{
	Frame *copy = copy_frame(frame);

	copy->growth_from = frame->omits_growth ? Max(frame->growth_from, data_start) : data_start;
	copy->omits_growth = true;
	return copy;
}

List *
frame_earlier_period(Asker *asker, const Frame *frame)
{
	if (frame->comparison == COMPARE_NONE)
		return NIL;
	return period_shift_back(asker, frame->period, frame->comparison_shift);
}

static const char *
range_words(const TimeRange *range)
{
	bool ends_with_a_day = range->end % USECS_PER_DAY == 0;
	const char *first = calendar_time_text(range->start);
	const char *last =
		calendar_time_text(ends_with_a_day ? calendar_last_day(range->end) : range->end);

	if (range->end == DT_NOEND)
		return range->start == DT_NOBEGIN ? "any time" : psprintf("%s or later", first);
	if (range->start == DT_NOBEGIN)
		return psprintf("before %s", calendar_time_text(range->end));
	if (strcmp(first, last) == 0)
		return first;
	return psprintf("%s %s %s", first, ends_with_a_day ? "to" : "until", last);
}

static const char *
either(const List *values, bool or_null, const char *conjunction)
{
	List *words = list_copy(values);

	return strings_prose(or_null ? lappend(words, "missing") : words, conjunction);
}

static const char *
test_words(const Test *test)
{
	List *parts = NIL;

	if (test->has_values)
		parts = strings_append(parts, either(test->values, test->matches_null, "or"));
	if (test->excluded != NIL || test->excludes_null)
		parts =
			lappend(parts, psprintf("not %s", either(test->excluded, test->excludes_null, "or")));
	if (test->lower != NULL)
		parts = lappend(
			parts, psprintf("%s %s", test->lower_inclusive ? "at least" : "over", test->lower));
	if (test->upper != NULL)
		parts = lappend(
			parts, psprintf("%s %s", test->upper_inclusive ? "at most" : "under", test->upper));
	return strings_prose(parts, "and");
}

char *
filter_describe(const Filter *filter)
{
	const char *quantifier = filter->none ? "no " : filter->any ? "some " : "";
	List *ranges = NIL;

	if (!filter->by_ranges)
		return psprintf("%s%s is %s", quantifier, filter->field->name, test_words(&filter->test));
	foreach_ptr (TimeRange, range, filter->ranges)
		ranges = strings_append(ranges, range_words(range));
	return psprintf("%s%s is %s", quantifier, filter->field->path,
					either(ranges, filter->test.matches_null, "or"));
}

static Doc *
ranges_doc(const List *ranges)
{
	Doc *doc = doc_array();

	foreach_ptr (TimeRange, range, ranges)
		doc_append(doc, doc_from_strings(list_make2(calendar_time_text(range->start),
													calendar_time_text(range->end))));
	return doc;
}

static Doc *
values_doc(const List *values, bool has_null)
{
	Doc *doc = doc_from_strings(strings_sorted(values));

	if (has_null)
		doc_append(doc, doc_null());
	return doc;
}

static Doc *
test_doc(const Test *test)
{
	Doc *doc = doc_object();

	if (test->has_values || test->matches_null)
		doc_set(doc, "in", values_doc(test->values, test->matches_null));
	if (test->excluded != NIL || test->excludes_null)
		doc_set(doc, "not", values_doc(test->excluded, test->excludes_null));
	if (test->lower != NULL)
		doc_set_string(doc, test->lower_inclusive ? "gte" : "gt", test->lower);
	if (test->upper != NULL)
		doc_set_string(doc, test->upper_inclusive ? "lte" : "lt", test->upper);
	return doc;
}

/* One name for all the ways of writing a field: its whole path from the first model. */
static const char *
canonical_name(const Field *field)
{
	const char *suffix = field->name + strlen(field->path);
	const Route *route = field->route;
	List *parts = NIL;

	if (field->is_metric_time)
		return psprintf(METRIC_TIME "%s", suffix);
	foreach_ptr (Hop, hop, route->hops)
		parts = strings_append(parts, hop->to->naming.name);
	if (parts == NIL)
		return psprintf("%s%s", graph_local_route(route->dimension, route->entity)->name, suffix);
	parts = strings_append(parts, route->dimension ? route->dimension->naming.name
												   : route->entity->naming.name);
	return psprintf("%s%s", strings_join(parts, "__"), suffix);
}

static Doc *
filters_doc(const List *filters)
{
	Doc *doc = doc_object();

	foreach_ptr (Filter, filter, filters)
	{
		const char *name = canonical_name(filter->field);
		Doc *test = test_doc(&filter->test);

		if (filter->by_ranges)
			doc_set(test, "ranges", ranges_doc(filter->ranges));
		if (filter->none || (filter->field->route != NULL && filter->field->route->fans_out))
			doc_set_string(test, "rows", filter->none ? "none" : "any");

		/* Two spellings of one field may each have a test. */
		if (doc_get(doc, name) != NULL)
			doc_set(test, "and", doc_get(doc, name));
		doc_set(doc, name, test);
	}
	return doc;
}

static void
add_analysis(Doc *doc, const Frame *frame)
{
	TimeWindow shift = frame->comparison_shift;
	Doc *having = doc_set(doc, "having", doc_object());
	Doc *order = doc_set(doc, "order_by", doc_array());

	foreach_ptr (Having, test, frame->having)
		doc_set(having, test->metric->naming.name, test_doc(&test->test));
	foreach_ptr (Ordering, ordering, frame->order_by)
	{
		const OutputColumn *column = ordering->column;

		doc_append(order, doc_string(psprintf("%s%s", ordering->descending ? "-" : "",
											  column->field ? canonical_name(column->field)
															: column->name)));
	}
	if (shift.custom == NULL && grain_months(shift.grain) > 0)
		shift = (TimeWindow){shift.count * grain_months(shift.grain), GRAIN_MONTH, NULL};
	doc_set_string(doc, "compared_with",
				   shift.count == 0
					   ? NULL
					   : psprintf("%d %s earlier", shift.count,
								  shift.custom ? shift.custom->name : grain_name(shift.grain)));
	doc_set(doc, "share",
			frame->share_of ? doc_string(canonical_name(frame->share_of)) : doc_bool(frame->share));
	doc_set(doc, "limit", frame->limit < 0 ? doc_null() : doc_int(frame->limit));
	doc_set_string(doc, "ties", frame->include_ties ? "include" : "first");
	doc_set_string(doc, "null_groups", frame->drop_null_groups ? "drop" : "keep");
}

Doc *
frame_to_doc(const Asker *asker, const Frame *frame)
{
	Doc *doc = doc_object();
	Doc *list;

	doc_set(doc, "version", doc_int(FRAME_VERSION));
	list = doc_set(doc, "metrics", doc_array());
	foreach_ptr (Metric, metric, frame->metrics)
		doc_append(list, doc_string(metric->naming.name));
	list = doc_set(doc, "group_by", doc_array());
	foreach_ptr (Field, field, frame->group_by)
		doc_append(list, doc_string(canonical_name(field)));
	doc_set(doc, "filters", filters_doc(frame->filters));
	doc_set(doc, "where", doc_from_strings(doc_strings(doc_get(frame->request, "where"))));
	doc_set(doc, "period", ranges_doc(frame->period));
	doc_set_string(doc, "time_zone", layer_zone(asker->layer));
	doc_set_string(doc, "completeness", frame->latest_complete ? "latest_complete" : "require");
	doc_set(doc, "closing", doc_bool(frame->closing));
	doc_set(doc, "min_max_only", doc_bool(frame->min_max_only));
	doc_set(doc, "apply_group_by", doc_bool(frame->apply_group_by));
	add_analysis(doc, frame);
	return doc;
}
