/*
 * caveats.c
 *		What a reader must know about a result that its rows do not show.
 */
#include "postgres.h"

#include "answer/result.h"
#include "common/strings.h"
#include "warehouse/spine.h"

static void
note_ties(Answer *answer, const Tally *tally)
{
	int limit = answer->frame->limit;

	if (limit < 0)
		return;
	if (tally->rows > limit)
		answer_add_caveat(
			answer, "ties_included",
			psprintf("A tie for last place takes the result past its limit of %d.", limit));
	else if (tally->places > limit)
		answer_add_caveat(
			answer, "tie_cut",
			psprintf("The last row shown is tied with %d more that the limit left out.",
					 tally->places - limit));
}

static void
note_snapshot(Answer *answer, const Tally *tally)
{
	if (tally->first_snapshot == NULL)
		return;
	answer_add_caveat(
		answer, "snapshot_day",
		string_equal(tally->first_snapshot, tally->last_snapshot)
			? psprintf("The balance is that of %s.", tally->first_snapshot)
			: psprintf("Each balance is that of one day in its period, from %s to %s.",
					   tally->first_snapshot, tally->last_snapshot));
}

static void
note_null_groups(Answer *answer)
{
	List *names = NIL;

	if (!answer->frame->drop_null_groups)
		return;
	foreach_ptr (Field, field, answer->frame->group_by)
	{
		if (!field->is_metric_time)
			names = strings_append(names, field->name);
	}
	if (names != NIL)
		answer_add_caveat(
			answer, "null_group_dropped",
			psprintf("Any rows with no %s are left out.", strings_prose(names, "or")));
}

/* A row is labelled with its whole week or month, even if the period takes only some of it. */
static void
note_partial_buckets(Answer *answer)
{
	const Field *series = answer->frame->series;

	foreach_ptr (TimeRange, range, series ? answer->frame->period : NIL)
	{
		if (spine_bucket_start(answer->asker, series, range->start) != range->start ||
			spine_bucket_start(answer->asker, series, range->end) != range->end)
			answer_add_caveat(
				answer, "partial_bucket",
				psprintf("A %s at the edge of the period counts only its days within the period.",
						 series->custom ? series->custom->name : grain_name(series->grain)));
	}
}

void
caveats_from_clearance(Answer *answer, const Clearance *clearance)
{
	if (clearance->narrowing != NIL)
		answer_add_caveat(answer, "narrowed",
						  psprintf("This covers only the rows that role %s may see: %s.",
								   answer->asker->role_name,
								   strings_join(clearance->narrowing, "; ")));
	if (clearance->min_group_entity != NULL)
		answer_add_caveat(answer, "min_group",
						  psprintf("Groups of fewer than %d (counted by %s) are withheld.",
								   clearance->min_group_size, clearance->min_group_entity));
}

void
caveats_from_result(Answer *answer, const Tally *tally)
{
	if (!tally->has_value)
		answer_add_caveat(answer, "no_rows", "No row matches the request.");
	note_partial_buckets(answer);
	note_ties(answer, tally);
	note_snapshot(answer, tally);
	note_null_groups(answer);
	caveats_from_clearance(answer, answer->frame->clearance);
}
