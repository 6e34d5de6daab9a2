/*
 * output.c
 *		The last SELECT of a statement. Its order is total, so a request always gives the same rows.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "common/strings.h"
#include "compile/output.h"

static const char *
text_array(const List *strings)
{
	List *literals = NIL;

	foreach_ptr (const char, text, strings)
		literals = strings_append(literals, sql_literal(text, TEXTOID));
	return psprintf("ARRAY[%s]", strings_join(literals, ", "));
}

static const char *
shown_value(const OutputColumn *column, const char *value)
{
	List *names = NIL;

	if (column->field == NULL || column->field->part != PART_DAY_OF_WEEK)
		return value;
	for (Weekday day = MONDAY; day <= SUNDAY; day++)
		names = strings_append(names, weekday_name(day));
	return psprintf("(%s)[%s]", text_array(names), value);
}

static int
position_of(const Frame *frame, const OutputColumn *column)
{
	int position = 0;

	while (list_nth(frame->columns, position) != column)
		position++;
	return position;
}

/* A window's ORDER BY cannot refer to the select list, so it needs the values spelt out. */
static const char *
sort_key(const Frame *frame, const Output *output, Ordering ordering, bool by_position)
{
	const Field *field = ordering.column->field;
	int position = position_of(frame, ordering.column);
	const char *key = list_nth(output->values, position);

	if (field != NULL && field->label_order != NIL)
		key = psprintf("array_position(%s, %s::text)", text_array(field->label_order), key);
	else if (field != NULL && field->part == PART_DAY_OF_WEEK)
		key = sql_column(output->relation, key);
	else if (by_position)
		key = psprintf("%d", position + 1);
	return ordering.descending ? psprintf("%s DESC NULLS LAST", key) : key;
}

static List *
ranking_keys(const Frame *frame, const Output *output, bool by_position)
{
	List *keys = NIL;

	foreach_ptr (Ordering, ordering, frame->order_by)
		keys = strings_append(keys, sort_key(frame, output, *ordering, by_position));
	return keys;
}

static List *
order_keys(const Frame *frame, const Output *output)
{
	List *keys = ranking_keys(frame, output, true);
	List *ordered = NIL;

	foreach_ptr (Ordering, ordering, frame->order_by)
		ordered = lappend(ordered, ordering->column);
	foreach_ptr (OutputColumn, column, frame->columns)
	{
		if (column->role == COLUMN_GROUP && !list_member_ptr(ordered, column))
			keys = strings_append(keys, sort_key(frame, output, (Ordering){column, false}, true));
	}
	return keys;
}

static const char *
over_ranking(const Frame *frame, const Output *output, const char *call)
{
	return psprintf("%s OVER (ORDER BY %s)", call,
					strings_join(ranking_keys(frame, output, false), ", "));
}

static void
keep_ties(Build *build, const Frame *frame, Output *output)
{
	List *columns = list_make2("*", psprintf("%s AS \"#\"", over_ranking(frame, output, "rank()")));
	const char *from =
		psprintf("FROM %s%s", output->relation, sql_where(output->conditions, SQL_BREAK));

	output->relation = build_query(build, "ranked", sql_select(columns, from, 0));
	output->conditions = list_make1(psprintf("\"#\" <= %d", frame->limit));
}

static List *
select_list(const Frame *frame, const Output *output)
{
	List *columns = NIL;
	List *names = NIL;

	foreach_ptr (OutputColumn, column, frame->columns)
	{
		const char *value = list_nth(output->values, foreach_current_index(column));

		columns = strings_append(
			columns, sql_as(shown_value(column, value), sql_new_name(&names, column->name)));
	}
	return columns;
}

Statement *
write_output(Build *build, const Frame *frame, Output *output)
{
	bool is_ranked = frame->limit >= 0 && frame->order_by != NIL;
	bool places = output->places && is_ranked && !frame->include_ties;
	List *columns = select_list(frame, output);
	Statement *statement;
	StringInfoData sql;
	List *order;

	foreach_ptr (OutputColumn, column, frame->drop_null_groups ? frame->columns : NIL)
	{
		if (column->role == COLUMN_GROUP)
			output->conditions =
				lappend(output->conditions,
						psprintf("%s IS NOT NULL",
								 (char *) list_nth(output->values, foreach_current_index(column))));
	}
	if (is_ranked && frame->include_ties)
		keep_ties(build, frame, output);
	if (places)
		columns =
			strings_append(columns, sql_as(over_ranking(frame, output, "count(*)"), "places"));
	if (output->snapshot)
		columns = lappend(columns, READ_ON_COLUMN);

	initStringInfo(&sql);
	appendStringInfo(&sql, "SELECT %s\nFROM %s%s", strings_join(columns, ",\n       "),
					 output->relation, sql_where(output->conditions, "\n"));
	order = order_keys(frame, output);
	if (order != NIL)
		appendStringInfo(&sql, "\nORDER BY %s", strings_join(order, ", "));
	if (frame->limit >= 0 && !(is_ranked && frame->include_ties))
		appendStringInfo(&sql, "\nLIMIT %d", frame->limit);

	statement = build_statement(build, sql.data);
	statement->places_column = places ? list_length(frame->columns) : -1;
	statement->snapshot_column = output->snapshot ? list_length(columns) - 1 : -1;
	return statement;
}
