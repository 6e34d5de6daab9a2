/*
 * period.c
 *		Filters on time, and start_time and end_time. All of them become ranges.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"
#include "warehouse/spine.h"

#define MAX_LAST_PERIODS 100000

static List *
labelled_ranges(Validator *v, const Field *field, const char *label)
{
	List *ranges = NIL;
	List *labels = NIL;

	foreach_ptr (CustomPeriod, period, spine_periods(v->asker, field->custom))
	{
		if (pg_strcasecmp(period->label, label) == 0)
			ranges = list_concat(ranges, ranges_make(period->range.start, period->range.end));
		labels = strings_append(labels, period->label);
	}
	if (ranges == NIL)
		problem_report_unknown(v, PROBLEM_UNKNOWN_VALUE, label, field->name, labels);
	return ranges;
}

/* A period is written to its own grain or, as answers show it, as the day or time that it starts.
 */
static bool
fits_grain(Validator *v, const Field *field, const char *text, Timestamp start, Grain written)
{
	Timestamp bucket = calendar_floor(start, field->grain, v->layer->week_start);
	List *fitting = list_make1(psprintf("%s__%s", field->path, grain_name(written)));

	if (written != field->grain &&
		(written > GRAIN_DAY || (written == GRAIN_DAY && field->grain < GRAIN_DAY)))
		problem_report(v, PROBLEM_PERIOD_GRAIN, text,
					   psprintf("a whole %s, but %s takes one %s", grain_name(written), field->name,
								grain_name(field->grain)),
					   fitting);
	else if (bucket != start)
		problem_report(v, PROBLEM_PERIOD_START, text, grain_name(field->grain),
					   lcons(calendar_time_text(bucket), fitting));
	else
		return true;
	return false;
}

/* NIL, having said why, if the value is no period of the field's. */
static List *
period_ranges(Validator *v, const Field *field, const Doc *value)
{
	Timestamp start;
	Grain written;

	if (value->text != NULL && field->custom != NULL)
		return labelled_ranges(v, field, value->text);
	if (value->text == NULL || !calendar_parse(value->text, &start, &written))
	{
		problem_report(v, PROBLEM_BAD_PERIOD, value->text ? value->text : doc_to_text(value),
					   field->name, NIL);
		return NIL;
	}
	if (!fits_grain(v, field, value->text, start, written))
		return NIL;
	return ranges_make(start, calendar_add(start, 1, field->grain));
}

static List *
listed_ranges(Validator *v, const Field *field, const Doc *list, bool *has_null, bool *is_valid)
{
	List *ranges = NIL;

	if (list_length(doc_items(list)) > MAX_REQUEST_VALUES || doc_as_list(list) == NIL)
	{
		problem_report(v, PROBLEM_WRONG_TYPE, field->name,
					   "given 1 to " CppAsString2(MAX_REQUEST_VALUES) " periods", NIL);
		*is_valid = false;
		return NIL;
	}
	foreach_ptr (Doc, value, doc_as_list(list))
	{
		List *period = value->kind == DOC_NULL ? NIL : period_ranges(v, field, value);

		*has_null |= value->kind == DOC_NULL;
		*is_valid &= value->kind == DOC_NULL || period != NIL;
		ranges = list_concat(ranges, period);
	}
	return ranges_union(ranges, NIL);
}

static int
custom_period_index(Asker *asker, const CustomGrain *grain, Timestamp time)
{
	foreach_ptr (CustomPeriod, period, spine_periods(asker, grain))
	{
		if (period->range.start <= time && time < period->range.end)
			return foreach_current_index(period);
	}
	return -1;
}

static TimeRange
custom_period_range(Asker *asker, const CustomGrain *grain, int index)
{
	return ((CustomPeriod *) list_nth(spine_periods(asker, grain), index))->range;
}

static List *
last_periods(Validator *v, const Field *field, const Doc *operand)
{
	Timestamp now = calendar_local(v->asker->now, layer_zone(v->layer));
	int count;
	int current;

	if (!doc_to_int(operand, &count) || count < 1 ||
		count > (field->grain > GRAIN_WEEK ? 1000 : MAX_LAST_PERIODS))
	{
		problem_report(v, PROBLEM_BAD_LIMIT, "last", doc_to_text(operand), NIL);
		return NIL;
	}
	if (field->custom == NULL)
	{
		now = calendar_floor(now, field->grain, v->layer->week_start);
		return ranges_make(calendar_add(now, -count, field->grain), now);
	}
	current = custom_period_index(v->asker, field->custom, now);
	if (current < count)
	{
		problem_report(v, PROBLEM_OUTSIDE_SPINE, field->name, NULL, NIL);
		return NIL;
	}
	return ranges_make(custom_period_range(v->asker, field->custom, current - count).start,
					   custom_period_range(v->asker, field->custom, current).start);
}

/* The times that one operator other than "not" lets through; NIL if it is at fault. */
static List *
operator_ranges(Validator *v, const Field *field, const Doc *operand)
{
	List *bounds = list_make4("gt", "gte", "lt", "lte");
	List *period;
	TimeRange span;
	bool is_inclusive;

	if (strcmp(operand->key, "last") == 0)
		return last_periods(v, field, operand);
	if (!strings_contain(bounds, operand->key))
	{
		problem_report(v, PROBLEM_BAD_OPERATOR, operand->key, field->name,
					   list_concat(bounds, list_make2("not", "last")));
		return NIL;
	}
	period = period_ranges(v, field, operand);
	if (period == NIL)
		return NIL;
	span = ranges_span(period);
	is_inclusive = operand->key[2] == 'e';
	if (operand->key[0] == 'g')
		return ranges_make(is_inclusive ? span.start : span.end, DT_NOEND);
	return ranges_make(DT_NOBEGIN, is_inclusive ? span.end : span.start);
}

bool
request_time_filter(Validator *v, Filter *filter, const Doc *test)
{
	bool is_valid = true;

	filter->by_ranges = true;
	if (test->kind != DOC_OBJECT || test->items == NIL)
	{
		filter->ranges =
			listed_ranges(v, filter->field, test, &filter->test.matches_null, &is_valid);
		return is_valid;
	}
	filter->ranges = ranges_all();
	foreach_doc (operand, test)
	{
		bool excludes_null = false;
		List *passed;

		if (strcmp(operand->key, "not") == 0)
		{
			passed = ranges_complement(
				listed_ranges(v, filter->field, operand, &excludes_null, &is_valid));
			filter->test.matches_null = !excludes_null && list_length(test->items) == 1;
		}
		else
		{
			passed = operator_ranges(v, filter->field, operand);
			is_valid &= passed != NIL;
		}
		filter->ranges = ranges_intersect(filter->ranges, passed);
	}
	return is_valid;
}

/* The grain that start_time and end_time widen to: the series', or else the data's. */
static Grain
widening_grain(const Validator *v)
{
	Grain grain = v->leaves ? GRAIN_NANOSECOND : GRAIN_DAY;

	if (v->frame->series != NULL)
		return v->frame->series->grain;
	foreach_ptr (Metric, leaf, v->leaves)
	{
		if (leaf->measure.time != NULL)
			grain = Max(grain, leaf->measure.time->grain);
	}
	return grain;
}

/* Both are inclusive, so an end that is written as a day or a month covers all of it. */
static Timestamp
read_time_bound(Validator *v, const char *key, bool is_end)
{
	const Doc *value = doc_get(v->frame->request, key);
	Grain grain = widening_grain(v);
	Timestamp time;
	Grain written;

	if (value == NULL || request_field(v, METRIC_TIME, false) == NULL)
		return is_end ? DT_NOEND : DT_NOBEGIN;
	if (value->text == NULL || !calendar_parse(value->text, &time, &written))
	{
		problem_report(v, PROBLEM_BAD_PERIOD, value->text ? value->text : doc_to_text(value), key,
					   NIL);
		return is_end ? DT_NOEND : DT_NOBEGIN;
	}
	v->period_grain = Max(grain, Min(written, GRAIN_MONTH));
	if (!is_end)
		return calendar_floor(time, grain, v->layer->week_start);
	if (written >= GRAIN_DAY)
		time = calendar_add(time, 1, written) - 1;
	return calendar_ceiling(time + 1, grain, v->layer->week_start);
}

void
request_time_bounds(Validator *v)
{
	Timestamp start = read_time_bound(v, "start_time", false);
	Timestamp end = read_time_bound(v, "end_time", true);

	v->frame->period = ranges_intersect(v->frame->period, ranges_make(start, end));
	if (v->frame->period == NIL)
		problem_report(v, PROBLEM_EMPTY_PERIOD, METRIC_TIME, NULL, NIL);
}

/* Off the spine, nothing can be moved: the bound is then kept clear of all that can. */
static Timestamp
custom_shift_back(Asker *asker, Timestamp time, TimeWindow window)
{
	const List *periods = spine_periods(asker, window.custom);
	int index = custom_period_index(asker, window.custom, time);
	Timestamp offset = 0;
	TimeRange earlier;

	if (periods == NIL)
		return time;
	if (index >= 0)
		offset = time - custom_period_range(asker, window.custom, index).start;
	else if (time >= custom_period_range(asker, window.custom, list_length(periods) - 1).end)
		index = list_length(periods);
	if (index < window.count)
		return Min(time, custom_period_range(asker, window.custom, 0).start);
	earlier = custom_period_range(asker, window.custom, index - window.count);
	return Min(earlier.start + offset, earlier.end);
}

/* The first time that is not before the given one once it has been moved forward. */
static Timestamp
shift_back(Asker *asker, Timestamp time, TimeWindow window)
{
	Timestamp earlier;

	if (TIMESTAMP_NOT_FINITE(time))
		return time;
	if (window.custom != NULL)
		return custom_shift_back(asker, time, window);
	earlier = calendar_add(time, -window.count, window.grain);

	/* No day of February lands on March 30 or 31. */
	if (calendar_add(earlier, window.count, window.grain) < time)
		return calendar_ceiling(earlier + 1, GRAIN_MONTH, MONDAY);
	return earlier;
}

List *
period_shift_back(Asker *asker, const List *period, TimeWindow window)
{
	List *earlier = NIL;

	foreach_ptr (TimeRange, range, period)
		earlier = list_concat(earlier, ranges_make(shift_back(asker, range->start, window),
												   shift_back(asker, range->end, window)));
	return ranges_union(earlier, NIL);
}
