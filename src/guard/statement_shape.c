/*
 * statement_shape.c
 *		Holds a statement's groups, limit and listed columns to the question's.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"

/* The outermost scope that aggregates or joins: a SELECT that only wraps another is passed by. */
static Scope *
shaping_scope(const Analysis *analysis)
{
	Scope *scope = linitial(analysis->scopes);

	while (!scope->query->hasAggs && scope->query->groupClause == NIL &&
		   list_length(scope->query->rtable) == 1 && scope->children[1] != NULL)
		scope = scope->children[1];
	return scope;
}

static bool
is_bucket(Analysis *analysis, Scope *scope, Node *key, const char *grain)
{
	ColumnRead *column = tree_column(analysis, scope, key);
	FuncExpr *call = (FuncExpr *) tree_bare(key);
	Node *unit;

	if (column != NULL)
		return strcmp(grain, "day") == 0 && column->column->type == DATEOID;
	if (!IsA(call, FuncExpr))
		return false;
	if (list_length(call->args) == 1 && call->funcresulttype == DATEOID)
		return tree_column(analysis, scope, linitial(call->args)) != NULL
				   ? strcmp(grain, "day") == 0
				   : is_bucket(analysis, scope, linitial(call->args), grain);
	if (list_length(call->args) != 2 || !string_equal(get_func_name(call->funcid), "date_trunc"))
		return false;

	/* date_trunc's weeks start on Monday, whatever the layer says. */
	unit = tree_bare(linitial(call->args));
	return IsA(unit, Const) && !((Const *) unit)->constisnull &&
		   pg_strcasecmp(TextDatumGetCString(((Const *) unit)->constvalue), grain) == 0 &&
		   (strcmp(grain, "week") != 0 || analysis->request->asker->layer->week_start == MONDAY) &&
		   tree_column(analysis, scope, lsecond(call->args)) != NULL;
}

static bool
is_grouping(Analysis *analysis, Scope *scope, Node *key, const StatedGrouping *grouping)
{
	const Wording *wording = analysis->request->wording;
	List *columns = tree_columns(analysis, scope, key);
	const ColumnRead *column = list_length(columns) == 1 ? linitial(columns) : NULL;

	foreach_ptr (const char, name, column ? grouping->names : NIL)
	{
		const char *last = llast(string_split(name, "__"));

		if (filter_is_period(name)
				? wording_period_column(wording, column->read->table) == column->column &&
					  is_bucket(analysis, scope, key, last)
				: tree_column(analysis, scope, key) != NULL &&
					  table_column_answers_to(column->read->table, column->column, last))
			return true;
	}
	return false;
}

/* A grouping that the rules could not place: "by X", the X of a ranking, or values side by side. */
static bool
is_implied(const Wording *wording, const ColumnRead *column)
{
	int values = 0;

	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention->column != column->column)
			continue;
		if (mention->value != NULL)
			values++;
		else if (wording_follows_by(wording, mention) || (wording->operations & OPERATIONS_RANKING))
			return true;
	}
	return values > 1;
}

static void
check_keys(Analysis *analysis, Scope *scope, const List *keys)
{
	const Wording *wording = analysis->request->wording;
	List *met = NIL;

	foreach_ptr (Node, key, keys)
	{
		ColumnRead *column = tree_column(analysis, scope, key);
		bool is_asked = column != NULL && is_implied(wording, column);

		foreach_ptr (StatedGrouping, grouping, wording->groupings)
		{
			if (!is_grouping(analysis, scope, key, grouping))
				continue;
			is_asked = true;
			met = lappend(met, grouping);
		}
		foreach_ptr (ColumnRead, part, tree_columns(analysis, scope, key))
		{
			part->has_reason = true;
			if (!is_asked)
				guard_refuse(analysis, "wrong_shape", "The question does not group by %s that way.",
							 part->column->name);
		}
	}
	foreach_ptr (StatedGrouping, grouping, wording->groupings)
	{
		if (!list_member_ptr(met, grouping))
			guard_refuse(analysis, "wrong_shape", "The question needs a GROUP BY for \"%s\".",
						 grouping->words);
	}
}

/* "By X" asks for groups, unless it gives a ranking's measure or a rate's divisor. */
static void
check_unplaced_groupings(Analysis *analysis, Scope *scope, const List *keys)
{
	const Wording *wording = analysis->request->wording;
	List *grouped = tree_columns(analysis, scope, (Node *) keys);

	foreach_ptr (Mention, mention, wording->mentions)
	{
		bool is_grouped = false;

		if (!wording_follows_by(wording, mention) || mention->value != NULL ||
			(wording->operations & OPERATIONS_RANKING))
			continue;
		foreach_ptr (Mention, other, wording->mentions)
			foreach_ptr (ColumnRead, column, grouped)
				is_grouped |= other->start == mention->start && other->column == column->column;
		foreach_ptr (Mention, other,
					 (wording->operations & OPERATION_RATIO) ? analysis->row_mentions : NIL)
			is_grouped |= other->start == mention->start;
		if (!is_grouped)
			guard_refuse(analysis, "wrong_shape", "The question needs a GROUP BY for \"%s\".",
						 wording_mention_text(wording, mention));
	}
}

static void
check_limit(Analysis *analysis, bool lists_rows)
{
	const Wording *wording = analysis->request->wording;
	int asked = wording->limit;
	bool is_limited = false;

	foreach_ptr (Scope, scope, analysis->scopes)
	{
		Node *count = eval_const_expressions(NULL, scope->query->limitCount);

		if (count == NULL)
			continue;
		is_limited = true;
		if (!IsA(count, Const) || ((Const *) count)->constisnull ||
			DatumGetInt64(((Const *) count)->constvalue) != asked)
			guard_refuse(analysis, "wrong_shape", "The question does not ask for that LIMIT.");
	}
	if (!is_limited && (wording->operations & OPERATIONS_RANKING) &&
		(asked > 1 || (lists_rows && (analysis->totals == NIL || wording->reading->is_ranking))))
		guard_refuse(analysis, "wrong_shape", "The question needs ORDER BY with LIMIT %d.", asked);
}

/* Covers what no other check has seen: columns that are merely listed or sorted by. */
static void
check_listed_columns(Analysis *analysis)
{
	Scope *top = linitial(analysis->scopes);

	foreach_ptr (ColumnRead, column, tree_columns(analysis, top, (Node *) top->query->targetList))
	{
		if (!column->has_reason && analysis->problems == NIL &&
			listed_entity(column->read->table->listed, column->column->name) == NULL)
			guard_refuse(analysis, "wrong_measure", "The question does not ask for %s.",
						 column->column->name);
	}
}

void
shape_check(Analysis *analysis)
{
	Scope *scope = shaping_scope(analysis);
	List *keys = get_sortgrouplist_exprs(scope->query->groupClause, scope->query->targetList);

	keys = (List *) compat_flatten_groups(scope->query, (Node *) keys);
	check_keys(analysis, scope, keys);
	check_unplaced_groupings(analysis, scope, keys);
	check_limit(analysis, keys != NIL || !scope->query->hasAggs);
	check_listed_columns(analysis);
}
