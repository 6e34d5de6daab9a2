/*
 * generated_scope.c
 *		Which questions the generated lane takes.
 *
 * Where the words leave open what is meant, the guard would accept any of several statements, and
 * the model's choice among them would be a guess. Such a question gets no call and no number.
 */
#include "postgres.h"

#include "model/generated.h"

#define OPERATIONS_CENTRAL (OPERATION_AVERAGE | OPERATION_PERCENTILE)

static bool
is_amount(const Mention *mention)
{
	return mention->column != NULL && mention->value == NULL &&
		   table_column_is_amount(mention->table, mention->column);
}

/* Words that could be part of a metric's name are taken only for an amount, and nothing else. */
static bool
claims_fragment(const Wording *wording)
{
	bool is_claimed = false;

	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (!words_hold(words_of(wording_mention_text(wording, mention)),
						wording->reading->fragment))
			continue;
		if (!is_amount(mention) && mention->length == 1)
			return false;
		is_claimed |= mention->table != NULL;
	}
	return is_claimed;
}

/* One word for amounts in unrelated tables, of which the question names neither. */
static bool
is_ambiguous(const Asker *asker, const Wording *wording)
{
	foreach_ptr (Mention, a, wording->mentions)
	{
		foreach_ptr (Mention, b, is_amount(a) ? wording->mentions : NIL)
		{
			if (a->start == b->start && is_amount(b) && a->table != b->table &&
				!tables_share_key(asker, a->table, b->table) &&
				!wording_names(wording, a->table, NULL) && !wording_names(wording, b->table, NULL))
				return true;
		}
	}
	return false;
}

static bool
names_something_to_measure(const Wording *wording)
{
	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention_is_subject(mention) ||
			(mention->column != NULL && type_is_time(mention->column->type)))
			return true;
	}
	return false;
}

/* "Per" may stand for several operations, so it asks for none in particular. */
static bool
asks_for(const Wording *wording, int operations)
{
	foreach_ptr (Word, word, wording->words)
	{
		if ((word->operations & operations) && !(word->operations & OPERATION_GROUP))
			return true;
	}
	return false;
}

/* A rate or a difference of one thing and nothing else. */
static bool
lacks_operand(const Wording *wording)
{
	Bitmapset *places = NULL;

	foreach_ptr (Mention, mention, wording->mentions)
		places = bms_add_member(places, mention->start);
	return asks_for(wording, OPERATION_RATIO | OPERATION_MINUS | OPERATION_PLUS) &&
		   bms_num_members(places) + list_length(wording->values) +
				   list_length(wording->groupings) <
			   2;
}

/* "Average monthly X" may be one number or twelve; "by month" is twelve. */
static bool
may_average_periods(const Wording *wording)
{
	foreach_ptr (StatedGrouping, grouping, wording->groupings)
	{
		if (!filter_is_period(linitial(grouping->names)))
			continue;
		foreach_ptr (Word, word, wording->words)
		{
			if (words_hold(list_make1(word), grouping->words) && !word->follows_by)
				return true;
		}
		if (wording->operations & OPERATION_GROUP)
			return true;
	}
	return false;
}

/* The average or the highest of a total says nothing until it says per what. */
static bool
lacks_grain(const Wording *wording)
{
	bool names_total = false;
	bool names_rows = false;

	foreach_ptr (Mention, mention, wording->mentions)
	{
		names_total |= mention->table == NULL;
		names_rows |= mention->table != NULL && mention->column == NULL;
	}
	if (asks_for(wording, OPERATIONS_CENTRAL))
		return may_average_periods(wording) || (names_total && !names_rows);
	return asks_for(wording, OPERATIONS_RANKING) && wording->groupings == NIL && names_total &&
		   !names_rows;
}

/* A listed value is a plain word, and counts only beside something of its own table. */
static bool
has_stray_value(const Wording *wording)
{
	Bitmapset *stray = NULL;
	Bitmapset *at_home = NULL;

	foreach_ptr (Mention, value, wording->mentions)
	{
		if (value->value == NULL)
			continue;
		stray = bms_add_member(stray, value->start);
		foreach_ptr (Mention, other, wording->mentions)
		{
			if (other->table == value->table && mention_is_subject(other))
				at_home = bms_add_member(at_home, value->start);
		}
	}
	return !bms_equal(stray, at_home);
}

static bool
are_joined(const Asker *asker, const List *tables)
{
	List *reached = list_copy_head(tables, 1);

	for (int i = 0; i < list_length(reached); i++)
	{
		foreach_ptr (OpenTable, table, tables)
		{
			if (tables_share_key(asker, list_nth(reached, i), table))
				reached = list_append_unique_ptr(reached, table);
		}
	}
	return list_length(reached) == list_length(tables);
}

bool
generated_take_question(Writing *writing, const Reading *reading)
{
	Asker *asker = writing->answer->asker;
	Wording *wording = wording_read(asker, reading, writing->tables);

	if (wording->strange != NIL || !names_something_to_measure(wording) ||
		reading_lacks_period(reading) || (reading->fragment != NULL && !claims_fragment(wording)))
		return false;

	/* A period could apply to either of two events, or to none. */
	if (!ranges_are_all(wording->period) && list_length(wording_time_names(wording)) != 1)
		return false;
	if (is_ambiguous(asker, wording) || lacks_operand(wording) || lacks_grain(wording) ||
		has_stray_value(wording))
		return false;
	writing->wording = wording;
	writing->inspected = generated_choose_tables(writing);
	return are_joined(asker, writing->inspected);
}
