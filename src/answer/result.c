/*
 * result.c
 *		Holds a result to its frame's contract, and decides what an empty one means.
 *
 * Fetched and spooled rows take the same single pass, so both get the same checks, caveats and
 * fingerprint.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/cryptohash.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "answer/result.h"
#include "answer/spool.h"
#include "common/errors.h"
#include "common/strings.h"

/* A numeric quotient is padded to at least this many digits. */
#define QUOTIENT_DIGITS 16

typedef struct Pass
{
	Answer *answer;
	int width; /* without the statement's extra columns */
	MemoryContext context;
	pg_cryptohash_ctx *hash;
	Tally tally;
} Pass;

static void
raise_mismatch(const char *detail)
{
	ereport(ERROR, (errcode(ERRCODE_METRIC_CONTRACT_MISMATCH),
					errmsg("the result does not have the shape that was asked for"),
					errdetail_internal("%s", detail)));
}

static void
check_width(const Frame *frame, int width)
{
	if (width != list_length(frame->columns))
		raise_mismatch(psprintf("The number of its columns is %d, not %d.", width,
								list_length(frame->columns)));
}

/* Only the least or greatest of something can be other than a number. */
static bool
must_be_number(const OutputColumn *column)
{
	return column->metric != NULL && column->metric->kind == METRIC_SIMPLE &&
		   column->metric->measure.aggregation != AGG_OF_MIN &&
		   column->metric->measure.aggregation != AGG_OF_MAX;
}

void
result_check_columns(const Frame *frame, const Rows *rows)
{
	check_width(frame, list_length(rows->names));
	foreach_ptr (OutputColumn, column, frame->columns)
	{
		int place = foreach_current_index(column);
		char category = TypeCategory(list_nth_oid(rows->types, place));

		if (strings_contain(rows->names, column->name) &&
			strcmp(list_nth(rows->names, place), column->name) != 0)
			raise_mismatch(psprintf("Its column %s must be number %d.", column->name, place + 1));
		if (must_be_number(column) && category != TYPCATEGORY_NUMERIC &&
			category != TYPCATEGORY_TIMESPAN)
			raise_mismatch(
				psprintf("Its column %d, for %s, is no number.", place + 1, column->name));
	}
}

static int
checked_width(const Answer *answer)
{
	const Statement *statement = answer->statement;
	int width = list_length(answer->rows->names);

	if (answer->frame == NULL)
		return width;
	width -= (statement->places_column >= 0) + (statement->snapshot_column >= 0);
	if (answer->lane == LANE_SEMANTIC)
		check_width(answer->frame, width);
	else
		result_check_columns(answer->frame, answer->rows);
	return width;
}

static void
check_row_count(const Frame *frame, int64 rows)
{
	if (frame->limit >= 0 && !frame->include_ties && rows > frame->limit)
		raise_mismatch(psprintf("It has more rows than the limit of %d.", frame->limit));
	if (frame->group_by == NIL && rows > 1)
		raise_mismatch("It has several rows, though nothing is grouped.");
}

/* Shorter numbers keep their zeros, which tell the column's scale: 30977.10 is money. */
static void
trim_padding(Doc *cell)
{
	size_t length;

	if (!doc_is(cell, DOC_NUMBER) || strchr(cell->text, '.') == NULL || strchr(cell->text, 'e'))
		return;
	length = strlen(cell->text);
	if (length <= QUOTIENT_DIGITS)
		return;
	while (cell->text[length - 1] == '0')
		length--;
	if (cell->text[length - 1] == '.')
		length--;
	cell->text = pnstrdup(cell->text, length);
}

/* Over no rows, SQL's counts give 0 and every other aggregate gives NULL. */
static bool
aggregates_nothing(const Metric *metric, const Doc *cell)
{
	Aggregation aggregation = metric->measure.aggregation;

	return doc_is_null(cell) ||
		   (metric->kind == METRIC_SIMPLE && metric->fill_nulls_with == NULL &&
			(aggregation == AGG_OF_COUNT || aggregation == AGG_OF_COUNT_DISTINCT) &&
			string_equal(cell->text, "0"));
}

static bool
has_value(const Frame *frame, const Doc *row)
{
	if (frame == NULL || frame->group_by != NIL)
		return true;
	foreach_ptr (OutputColumn, column, frame->columns)
	{
		if (column->role == COLUMN_METRIC &&
			!aggregates_nothing(column->metric, doc_at(row, foreach_current_index(column))))
			return true;
	}
	return false;
}

/* Under a minimum group size, a missing count may be a withheld one. */
static bool
missing_counts_are_zero(const Answer *answer)
{
	return answer->question != NULL && answer->frame != NULL && answer->frame->group_by == NIL &&
		   answer->freshness != NULL && answer->freshness->is_complete &&
		   answer->frame->clearance->min_group_entity == NULL;
}

/* Returns whether the row has a count at all. */
static bool
fill_counts(const Frame *frame, Doc *row)
{
	bool has_count = false;

	foreach_ptr (OutputColumn, column, frame->columns)
	{
		Doc *cell = doc_at(row, foreach_current_index(column));

		if (column->role != COLUMN_METRIC || !metric_is_count(column->metric))
			continue;
		if (doc_is_null(cell))
			*cell = *doc_int(0);
		has_count = true;
	}
	return has_count;
}

static void
read_extra_columns(Pass *pass, const Doc *row)
{
	const Statement *statement = pass->answer->statement;
	Tally *tally = &pass->tally;
	const Doc *day;
	int places;

	if (statement->places_column >= 0 && doc_to_int(doc_at(row, statement->places_column), &places))
		tally->places = Max(tally->places, places);
	day = statement->snapshot_column >= 0 ? doc_at(row, statement->snapshot_column) : NULL;
	if (doc_is_null(day))
		return;
	if (tally->first_snapshot == NULL || strcmp(day->text, tally->first_snapshot) < 0)
		tally->first_snapshot = MemoryContextStrdup(pass->context, day->text);
	if (tally->last_snapshot == NULL || strcmp(day->text, tally->last_snapshot) > 0)
		tally->last_snapshot = MemoryContextStrdup(pass->context, day->text);
}

static void
check_hash(int status)
{
	if (status < 0)
		elog(ERROR, "could not compute the result's fingerprint");
}

static void
visit_row(Doc *row, void *argument)
{
	Pass *pass = argument;
	const Frame *frame = pass->answer->frame;
	char *text;

	CHECK_FOR_INTERRUPTS();
	if (frame != NULL)
		read_extra_columns(pass, row);
	row->items = list_truncate(row->items, pass->width);
	foreach_doc (cell, row)
		trim_padding(cell);

	pass->tally.rows++;
	pass->tally.has_value |= has_value(frame, row);
	if (missing_counts_are_zero(pass->answer))
		pass->tally.has_value |= fill_counts(frame, row);

	text = doc_to_text(row);
	check_hash(pg_cryptohash_update(pass->hash, (uint8 *) text, strlen(text)));
	pfree(text);
}

static Tally
pass_over_rows(Answer *answer, int width)
{
	Pass pass = {answer, width, CurrentMemoryContext, pg_cryptohash_create(PG_SHA256), {0}};
	uint8 digest[PG_SHA256_DIGEST_LENGTH];
	char *fingerprint = palloc0(PG_SHA256_DIGEST_STRING_LENGTH);

	check_hash(pg_cryptohash_init(pass.hash));
	if (answer->spool != NULL)
		spool_visit(answer->spool, visit_row, &pass);
	foreach_doc (row, answer->rows->rows)
		visit_row(row, &pass);
	check_hash(pg_cryptohash_final(pass.hash, digest, sizeof(digest)));
	pg_cryptohash_free(pass.hash);

	hex_encode((char *) digest, sizeof(digest), fingerprint);
	answer->result_fingerprint = fingerprint;
	answer->row_count = pass.tally.rows;
	return pass.tally;
}

static Decline *
decline_empty(const Answer *answer)
{
	const Clearance *clearance = answer->frame->clearance;

	if (clearance->min_group_entity != NULL)
		return decline_make(DECLINE_FORBIDDEN,
							psprintf("Role %s is shown only groups of at least %d, and no such "
									 "group matches.",
									 answer->asker->role_name, clearance->min_group_size));
	return decline_make(DECLINE_NOT_IN_DATA,
						psprintf("No row matches the question%s.",
								 clearance->narrowing ? " among those that this role sees" : ""));
}

void
result_accept(Answer *answer)
{
	Rows *rows = answer->rows;
	int width = checked_width(answer);
	Tally tally = pass_over_rows(answer, width);

	answer->status = STATUS_ANSWERED;
	rows->types = list_truncate(rows->types, width);
	if (answer->frame == NULL)
		return;
	check_row_count(answer->frame, tally.rows);

	/* The statement's own column names may have been cut to fit an identifier. */
	rows->names = NIL;
	foreach_ptr (OutputColumn, column, answer->frame->columns)
		rows->names = strings_append(rows->names, column->name);

	if (!tally.has_value && answer->question != NULL)
		answer_decline(answer, decline_empty(answer));
	else
		caveats_from_result(answer, &tally);
}
