/*
 * statement_sound.c
 *		Refuses what would give a wrong number whatever the question was: a missing required filter,
 *		a division that truncates, a limit on unordered rows, a figure that no row gave.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"

#include "common/strings.h"
#include "guard/statement_tree.h"

/* Both sides of a proof must name a column alike, whichever subquery they stand in. */
static Node *
in_normal_form(Node *test, const ColumnRead *column)
{
	Var *var = linitial(tree_vars(test));
	Var *plain = makeVar(1, column->column->number, var->vartype, -1, var->varcollid, 0);

	return eval_const_expressions(NULL, tree_with_column(test, (Node *) plain));
}

static Node *
analyze_filter(const OpenTable *table, const char *sql)
{
	Query *query = guard_analyze_own(
		psprintf("SELECT FROM %s WHERE %s", table_name_sql(table->listed->name), sql));

	return query->jointree->quals;
}

/* Whether the read's own conditions imply the filter. Those that say no more get their reason. */
static bool
is_filtered(Analysis *analysis, const TableRead *read, const char *sql, bool may_be_optional)
{
	Node *filter = analyze_filter(read->table, sql);
	AttrNumber number = linitial_node(Var, tree_vars(filter))->varattno;
	List *tests = NIL;

	foreach_ptr (Condition, condition, analysis->conditions)
	{
		ColumnRead *column = condition->column;
		Node *test;

		if (column == NULL || column->read != read || column->column->number != number ||
			!tree_limits_own_rows(condition) ||
			(condition->effect != EFFECT_RESTRICTS && !may_be_optional))
			continue;
		if (tests == NIL)
			filter = in_normal_form(filter, column);
		test = in_normal_form(condition->test, column);
		tests = lappend(tests, test);
		column->is_required = true;
		if (predicate_implied_by(list_make1(test), list_make1(filter), false))
			condition->has_reason = column->has_reason = true;
	}
	return tests != NIL && predicate_implied_by(list_make1(filter), tests, false);
}

/* A filter on another table counts only if the two are joined, so that it can remove rows. */
static bool
is_covered(Analysis *analysis, const TableRead *read, const OpenTable *table, const char *sql)
{
	if (read->table == table)
		return is_filtered(analysis, read, sql, true);
	foreach_ptr (TableRead, other, analysis->reads)
	{
		if (other->table == table && tree_feeds(other->scope, read->scope) &&
			is_filtered(analysis, other, sql, false))
			return true;
	}
	return false;
}

static bool
triggers(const TableRead *read, const ListedTable *owner, const Doc *filter)
{
	if (doc_is_null(doc_get(filter, "for")))
		return read->table->listed == owner;
	foreach_ptr (ColumnRead, column, read->columns)
	{
		if (listing_filter_is_for(owner, filter, read->table->listed, column->column->name))
			return true;
	}
	return false;
}

static void
check_required_filters(Analysis *analysis, const ListedTable *owner)
{
	const OpenTable *table = tables_find(analysis->request->tables, owner);

	foreach_doc (filter, doc_get(owner->entry, "required_filters"))
	{
		const char *sql = doc_get_text(filter, "sql");

		foreach_ptr (TableRead, read, analysis->reads)
		{
			if (!triggers(read, owner, filter))
				continue;
			if (table == NULL)
				guard_refuse(analysis, "forbidden", "%s needs a table that this role may not read.",
							 read->table->listed->name.name);
			else if (!is_covered(analysis, read, table, sql))
				guard_refuse(analysis, "missing_filter", "%s%s needs WHERE %s.", owner->name.name,
							 read->table == table ? "" : " must be joined, and", sql);
		}
	}
}

static bool
depends_on_rows(Node *node, void *context)
{
	if (node == NULL)
		return false;
	return IsA(node, Var) || IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, SubLink) ||
		   expression_tree_walker(node, depends_on_rows, context);
}

static bool
is_invented(Analysis *analysis, Scope *scope, Node *expression)
{
	ColumnRead *column;

	expression = tree_bare(expression);
	if (!IsA(expression, Var))
		return !depends_on_rows(expression, NULL);
	foreach_ptr (Bound, source, tree_sources(analysis, scope, (Var *) expression, &column))
	{
		if (is_invented(analysis, source->scope, source->expression))
			return true;
	}
	return false;
}

static void
check_outputs(Analysis *analysis)
{
	int outputs = 0;

	foreach_ptr (TargetEntry, target, analysis->query->targetList)
	{
		Node *value = (Node *) target->expr;

		if (target->resjunk || !is_invented(analysis, linitial(analysis->scopes), value))
			outputs += !target->resjunk;
		else if (TypeCategory(exprType(value)) != TYPCATEGORY_STRING)
			guard_refuse(analysis, "constant", "Select only what is computed from the rows.");
	}
	if (outputs == 0)
		guard_refuse(analysis, "constant", "Select only what is computed from the rows.");
}

void
soundness_check(Analysis *analysis)
{
	foreach_ptr (ListedTable, table, listing_of(analysis->request->asker->layer)->tables)
		check_required_filters(analysis, table);
	foreach_ptr (Bound, part, analysis->expressions)
	{
		if (string_equal(tree_operator(part->expression), "/") && tree_is_integer(part->expression))
			guard_refuse(analysis, "integer_division",
						 "Dividing integers drops the fraction. Cast one side to numeric.");
		if (IsA(part->expression, SubLink) &&
			((SubLink *) part->expression)->subLinkType == EXISTS_SUBLINK &&
			!contain_vars_of_level(((SubLink *) part->expression)->subselect, 1))
			guard_refuse(analysis, "unrelated_join", "EXISTS must refer to the outer row.");
	}
	foreach_ptr (Scope, scope, analysis->scopes)
	{
		if ((scope->query->limitCount || scope->query->limitOffset) && !scope->query->sortClause)
			guard_refuse(analysis, "unordered_limit", "Drop the LIMIT, or give it an ORDER BY.");
	}
	check_outputs(analysis);
}
