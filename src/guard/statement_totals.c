/*
 * statement_totals.c
 *		Holds each aggregate to the question: it must total a column that the question names, or
 *		count rows that it names.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"

/* A sum of whole numbers does too. */
bool
total_says_how_many(const Total *total)
{
	return strcmp(total->function, "count") == 0 ||
		   (strcmp(total->function, "sum") == 0 && tree_is_integer(linitial(total->arguments)));
}

static bool
is_grouped_by(Analysis *analysis, Scope *scope, const Mention *mention)
{
	List *keys = list_concat_copy(scope->query->groupClause, scope->query->distinctClause);
	const ColumnRead *key =
		list_length(keys) != 1
			? NULL
			: tree_column(analysis, scope,
						  get_sortgroupclause_expr(linitial(keys), scope->query->targetList));

	return key != NULL && key->column == mention->column;
}

/* The mentions that name what a scope's rows are: their table, or what they are grouped by. */
static List *
mentions_of_rows(Analysis *analysis, Scope *scope)
{
	List *found = NIL;
	ListCell *cell;

	tree_take_step(analysis);
	foreach (cell, joins_roots(analysis, scope))
	{
		TableRead *read = scope->reads[lfirst_int(cell)];
		Scope *child = scope->children[lfirst_int(cell)];

		foreach_ptr (Mention, mention, analysis->request->wording->mentions)
		{
			if (read ? mention->table == read->table && mention->column == NULL
					 : is_grouped_by(analysis, child, mention))
				found = lappend(found, mention);
		}
		if (child != NULL && child->query->groupClause == NIL &&
			child->query->distinctClause == NIL)
			found = list_concat(found, mentions_of_rows(analysis, child));
	}
	return found;
}

static List *
mentions_of(const Wording *wording, const ColumnRead *column)
{
	List *found = NIL;

	foreach_ptr (Mention, mention, column ? wording->mentions : NIL)
	{
		if (mention->column == column->column && mention->value == NULL)
			found = lappend(found, mention);
	}
	return found;
}

/* Words such as "payments" name both a table and its amount, and mean a count only if told to. */
static bool
also_names_amount(const Wording *wording, const Mention *mention)
{
	foreach_ptr (Mention, other, wording->mentions)
	{
		if (other->start == mention->start && other->column != NULL &&
			table_column_is_amount(other->table, other->column))
			return true;
	}
	return false;
}

/* Rows may be named by nothing but what happened to them, as in "arrivals". */
static List *
mentions_of_event(const Analysis *analysis)
{
	const List *mentions = analysis->request->wording->mentions;
	Mention *only = list_length(mentions) == 1 ? linitial(mentions) : NULL;

	return only != NULL && only->column != NULL && type_is_time(only->column->type) &&
				   list_length(analysis->reads) == 1
			   ? list_make1(only)
			   : NIL;
}

/* count(x) counts the rows where x is not null; only with DISTINCT does it count what x names. */
static List *
mentions_counted(Analysis *analysis, const Total *total)
{
	Node *argument = total->arguments ? linitial(total->arguments) : NULL;
	ColumnRead *column = tree_column(analysis, total->scope, argument);
	bool is_key = column != NULL && table_has_key(column->read->table, column->column->name);
	List *own = mentions_of(analysis->request->wording, column);

	if (total->is_distinct && !is_key)
		return own;
	if (is_key && total->is_distinct)
	{
		foreach_ptr (Mention, mention, analysis->request->wording->mentions)
		{
			if (mention->table == column->read->table && mention->column == NULL)
				own = lappend(own, mention);
		}
		return own;
	}
	if (column != NULL && !is_key && own == NIL)
		return NIL;
	return list_concat(mentions_of_rows(analysis, total->scope), mentions_of_event(analysis));
}

static List *
check_count(Analysis *analysis, const Total *total)
{
	const Wording *wording = analysis->request->wording;
	List *meant = NIL;

	foreach_ptr (Mention, mention, mentions_counted(analysis, total))
	{
		if ((wording->operations & OPERATION_COUNT) || wording_follows_by(wording, mention) ||
			!also_names_amount(wording, mention))
			meant = lappend(meant, mention);
	}
	if (meant == NIL)
		guard_refuse(analysis, "wrong_measure", "The question does not ask for that count.");
	analysis->row_mentions = list_concat(analysis->row_mentions, meant);
	return meant;
}

/* A named price may be multiplied by a count of items from another table, named or not. */
static List *
check_term(Analysis *analysis, const Total *total, Node *term)
{
	const Wording *wording = analysis->request->wording;
	List *columns = tree_columns(analysis, total->scope, term);
	List *named = NIL;

	foreach_ptr (ColumnRead, column, columns)
	{
		bool is_weight = false;

		foreach_ptr (ColumnRead, other, columns)
			is_weight |= other->read != column->read && mentions_of(wording, other) != NIL &&
						 type_is_integer(column->column->type);
		named = list_concat(named, mentions_of(wording, column));
		column->has_reason = true;
		if (strcmp(total->function, "sum") == 0 && list_length(columns) == 1 &&
			string_equal(
				doc_get_text(listed_column(column->read->table->listed, column->column->name),
							 "additive"),
				"false"))
			guard_refuse(analysis, "wrong_measure", "%s does not add up by itself.",
						 column->column->name);
		if ((mentions_of(wording, column) == NIL && !is_weight) ||
			table_column_is_identifier(column->read->table, column->column))
			guard_refuse(analysis, "wrong_measure", "The question does not ask for %s(%s).",
						 total->function, column->column->name);
	}
	return named;
}

/* Unlike a sum, an average or an extreme depends on what a row is. */
static void
check_grain(Analysis *analysis, Scope *scope)
{
	List *rows = mentions_of_rows(analysis, scope);

	analysis->row_mentions = list_concat(analysis->row_mentions, rows);
	foreach_ptr (Mention, mention, rows == NIL ? analysis->request->wording->mentions : NIL)
	{
		if (mention->table != NULL && mention->column == NULL)
			guard_refuse(analysis, "wrong_measure", "The question is about one row per \"%s\".",
						 wording_mention_text(analysis->request->wording, mention));
	}
}

static List *
check_amount(Analysis *analysis, const Total *total)
{
	List *named = NIL;

	if (total->is_distinct)
		guard_refuse(analysis, "wrong_measure", "DISTINCT drops equal amounts. Leave it out.");
	if (strcmp(total->function, "sum") != 0)
		check_grain(analysis, total->scope);
	foreach_ptr (Node, term, tree_terms(linitial(total->arguments)))
	{
		/* A subquery's aggregate is checked in its own right. */
		if (!tree_is_totalled(analysis, total->scope, term))
			named = list_concat(named, check_term(analysis, total, term));
	}
	return named;
}

/* In "how many X", it is X that the outermost count must count. */
static void
check_counted(Analysis *analysis, const Wording *wording, const List *counted)
{
	foreach_ptr (Mention, mention, wording->mentions)
	{
		const Word *before = mention->start ? list_nth(wording->words, mention->start - 1) : NULL;
		bool is_counted = false;

		foreach_ptr (Mention, other, counted)
			is_counted |= other->start == mention->start;
		if (before != NULL && (before->operations & OPERATION_COUNT) && !is_counted &&
			mention_is_subject(mention))
			guard_refuse(analysis, "wrong_measure", "The question asks to count \"%s\".",
						 wording_mention_text(wording, mention));
	}
}

void
totals_check(Analysis *analysis)
{
	const Wording *wording = analysis->request->wording;
	List *counted = NIL;

	foreach_ptr (Total, total, analysis->totals)
	{
		bool is_count =
			strcmp(total->function, "count") == 0 || tree_terms(linitial(total->arguments)) == NIL;
		List *named = is_count ? check_count(analysis, total) : check_amount(analysis, total);

		if (total_says_how_many(total) && total->scope == linitial(analysis->scopes))
			counted = list_concat(counted, named);
	}
	check_counted(analysis, wording, counted);
	if (analysis->totals != NIL)
		return;
	if (wording->operations & OPERATIONS_RANKING)
		check_grain(analysis, linitial(analysis->scopes));
	else
		guard_refuse(analysis, "wrong_shape", "Aggregate the rows; do not list them.");
}
