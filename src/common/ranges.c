/*
 * ranges.c
 *		Sets of times, as ordered lists of half-open ranges. No function changes its arguments.
 */
#include "postgres.h"

#include "common/calendar.h"

List *
ranges_make(Timestamp start, Timestamp end)
{
	TimeRange *range;

	if (start >= end)
		return NIL;
	range = palloc(sizeof(TimeRange));
	*range = (TimeRange){start, end};
	return list_make1(range);
}

List *
ranges_all(void)
{
	return ranges_make(DT_NOBEGIN, DT_NOEND);
}

bool
ranges_are_all(const List *ranges)
{
	TimeRange span = ranges_span(ranges);

	return list_length(ranges) == 1 && span.start == DT_NOBEGIN && span.end == DT_NOEND;
}

TimeRange
ranges_span(const List *ranges)
{
	if (ranges == NIL)
		return (TimeRange){0, 0};
	return (TimeRange){((TimeRange *) linitial(ranges))->start, ((TimeRange *) llast(ranges))->end};
}

static int
compare_starts(const ListCell *a, const ListCell *b)
{
	return timestamp_cmp_internal(((TimeRange *) lfirst(a))->start,
								  ((TimeRange *) lfirst(b))->start);
}

/* The arguments may be any lists of ranges, so this also makes a set of a loose list. */
List *
ranges_union(const List *a, const List *b)
{
	List *both = list_concat_copy(a, b);
	List *merged = NIL;

	list_sort(both, compare_starts);
	foreach_ptr (TimeRange, range, both)
	{
		TimeRange *last = merged ? llast(merged) : NULL;

		if (last != NULL && range->start <= last->end)
			last->end = Max(last->end, range->end);
		else
			merged = list_concat(merged, ranges_make(range->start, range->end));
	}
	return merged;
}

List *
ranges_complement(const List *ranges)
{
	List *gaps = NIL;
	Timestamp from = DT_NOBEGIN;

	foreach_ptr (TimeRange, range, ranges)
	{
		gaps = list_concat(gaps, ranges_make(from, range->start));
		from = range->end;
	}
	return list_concat(gaps, ranges_make(from, DT_NOEND));
}

List *
ranges_intersect(const List *a, const List *b)
{
	return ranges_complement(ranges_union(ranges_complement(a), ranges_complement(b)));
}
