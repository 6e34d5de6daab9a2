/*
 * statement_joins.c
 *		Refuses a total over a join that repeats its rows, and a join on unrelated columns.
 *
 * A member of FROM is a root if each of its rows meets at most one row of every other member: that
 * is, equalities lead from it to a unique key of each. An amount may be totalled only if it comes
 * from a root, or is multiplied by something that does.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"

#include "common/strings.h"
#include "guard/statement_tree.h"

static bool is_unrepeated(Analysis *analysis, Scope *scope, Node *term);

/* The Var of the scope's own FROM that an expression is, or NULL. */
static Var *
member_var(Scope *scope, Node *expression)
{
	Var *var = (Var *) tree_bare(expression);

	while (var != NULL && IsA(var, Var) && var->varlevelsup == 0)
	{
		if (scope->reads[var->varno] != NULL || scope->children[var->varno] != NULL)
			return var;
		var = (Var *) tree_bare(
			list_nth(compat_entry_expressions(rt_fetch(var->varno, scope->query->rtable)),
					 var->varattno - 1));
	}
	return NULL;
}

static bool
is_aggregated(const Query *query)
{
	return query->hasAggs || query->groupClause != NIL;
}

/* The output columns for a list of grouping clauses; false if one of them is not an output. */
static bool
output_key(const Query *query, const List *clauses, Bitmapset **key)
{
	foreach_ptr (SortGroupClause, clause, clauses)
	{
		TargetEntry *target = get_sortgroupclause_tle(clause, query->targetList);

		if (target->resjunk)
			return false;
		*key = bms_add_member(*key, target->resno);
	}
	return true;
}

static List *
table_keys(const OpenTable *table)
{
	List *keys = NIL;

	foreach_ptr (List, names, table->listed->keys)
	{
		Bitmapset *key = NULL;

		foreach_ptr (const char, name, names)
		{
			OpenColumn *column = table_column(table, name);

			key = bms_add_member(key, column ? column->number : 0);
		}
		keys = lappend(keys, key);
	}
	return keys;
}

static List *member_keys(Analysis *analysis, Scope *scope, int member);

/* The keys of a root that a subquery passes on whole. */
static List *
passed_keys(Analysis *analysis, Scope *scope, int root)
{
	List *keys = NIL;
	ListCell *cell;

	foreach (cell, member_keys(analysis, scope, root))
	{
		Bitmapset *missing = bms_copy(lfirst(cell));
		Bitmapset *key = NULL;

		foreach_ptr (TargetEntry, target, scope->query->targetList)
		{
			Var *var = member_var(scope, (Node *) target->expr);

			if (var != NULL && var->varno == root && bms_is_member(var->varattno, missing))
			{
				missing = bms_del_member(missing, var->varattno);
				key = bms_add_member(key, target->resno);
			}
		}
		if (bms_is_empty(missing))
			keys = lappend(keys, key);
	}
	return keys;
}

/* Sets of column numbers. An empty one means that the member has one row. */
static List *
member_keys(Analysis *analysis, Scope *scope, int member)
{
	Scope *child = scope->children[member];
	Bitmapset *key = NULL;
	List *keys = NIL;
	ListCell *cell;

	tree_take_step(analysis);
	if (child == NULL)
		return table_keys(scope->reads[member]->table);
	if (child->query->setOperations != NULL)
		return NIL;
	if (child->query->distinctClause != NIL)
		return output_key(child->query, child->query->distinctClause, &key) ? list_make1(key) : NIL;
	if (is_aggregated(child->query))
		return output_key(child->query, child->query->groupClause, &key) ? list_make1(key) : NIL;
	foreach (cell, joins_roots(analysis, child))
		keys = list_concat(keys, passed_keys(analysis, child, lfirst_int(cell)));
	return keys;
}

/* Whether an expression has one value once a row of each known member is chosen. */
static bool
is_determined(Scope *scope, Node *expression, const Bitmapset *known)
{
	foreach_ptr (Var, var, tree_vars(expression))
	{
		Var *own = member_var(scope, (Node *) var);

		if (var->varlevelsup == 0 && (own == NULL || !bms_is_member(own->varno, known)))
			return false;
	}
	return true;
}

/* An outer join's condition says nothing of the side that it keeps, but to a row that matched. */
static bool
binds(const Condition *condition, Node *other_side, int member)
{
	Var *other = member_var(condition->scope, other_side);

	if (condition->effect == EFFECT_RESTRICTS || bms_is_member(member, condition->optional))
		return true;
	return other != NULL &&
		   (condition->optional == NULL || bms_is_member(other->varno, condition->optional));
}

static Bitmapset *
fixed_columns(Analysis *analysis, Scope *scope, int member, const Bitmapset *known)
{
	Bitmapset *fixed = NULL;

	foreach_ptr (Condition, condition, analysis->conditions)
	{
		if (condition->scope != scope || condition->effect == EFFECT_SELECTS ||
			!IsA(condition->test, OpExpr) || !string_equal(tree_operator(condition->test), "="))
			continue;
		for (int side = 0; side < 2; side++)
		{
			List *operands = ((OpExpr *) condition->test)->args;
			Var *var = member_var(scope, list_nth(operands, side));
			Node *other = list_nth(operands, 1 - side);

			if (var != NULL && var->varno == member && is_determined(scope, other, known) &&
				binds(condition, other, member))
				fixed = bms_add_member(fixed, var->varattno);
		}
	}
	return fixed;
}

static bool
holds_a_key(const Bitmapset *fixed, const List *keys)
{
	ListCell *cell;

	foreach (cell, keys)
	{
		if (bms_is_subset(lfirst(cell), fixed))
			return true;
	}
	return false;
}

static bool
is_root(Analysis *analysis, Scope *scope, int root, const Bitmapset *members, List **keys)
{
	Bitmapset *known = bms_make_singleton(root);
	int before;

	do
	{
		before = bms_num_members(known);
		for (int member = -1; (member = bms_next_member(members, member)) >= 0;)
		{
			CHECK_FOR_INTERRUPTS();
			if (!bms_is_member(member, known) &&
				holds_a_key(fixed_columns(analysis, scope, member, known), keys[member]))
				known = bms_add_member(known, member);
		}
	} while (bms_num_members(known) > before);
	return bms_equal(known, members);
}

List *
joins_roots(Analysis *analysis, Scope *scope)
{
	int slots = list_length(scope->query->rtable) + 1;
	List **keys = palloc0(slots * sizeof(List *));
	Bitmapset *members = NULL;
	List *roots = NIL;

	for (int member = 1; member < slots; member++)
	{
		if (scope->reads[member] == NULL && scope->children[member] == NULL)
			continue;
		members = bms_add_member(members, member);
		keys[member] = member_keys(analysis, scope, member);
	}
	for (int member = -1; (member = bms_next_member(members, member)) >= 0;)
	{
		if (is_root(analysis, scope, member, members, keys))
			roots = lappend_int(roots, member);
	}
	return roots;
}

static bool
is_unrepeated_below(Analysis *analysis, Scope *scope, const Var *var)
{
	ColumnRead *column;

	foreach_ptr (Bound, source, tree_sources(analysis, scope, var, &column))
	{
		if (is_aggregated(source->scope->query) || source->scope->query->distinctClause != NIL)
			continue;
		foreach_ptr (Node, term, tree_terms(source->expression))
		{
			if (!is_unrepeated(analysis, source->scope, term))
				return false;
		}
	}
	return true;
}

static bool
is_unrepeated(Analysis *analysis, Scope *scope, Node *term)
{
	List *roots = joins_roots(analysis, scope);

	foreach_ptr (Var, var, tree_vars(term))
	{
		Var *own = member_var(scope, (Node *) var);

		if (own != NULL && list_member_int(roots, own->varno) &&
			is_unrepeated_below(analysis, scope, own))
			return true;
	}
	return false;
}

static void
check_total(Analysis *analysis, const Total *total)
{
	/* After grouping, a window's rows are the groups. */
	if (!total->counts_repeats || (total->is_window && is_aggregated(total->scope->query)))
		return;
	foreach_ptr (Node, argument, total->arguments)
	{
		foreach_ptr (Node, term, tree_terms(argument))
		{
			List *columns = tree_columns(analysis, total->scope, term);

			if (!is_unrepeated(analysis, total->scope, term))
				guard_refuse(analysis, "repeated_rows",
							 "A join repeats the rows that %s(%s) reads. Drop the join, use "
							 "EXISTS, or read the finer table's own column.",
							 total->function,
							 columns ? ((ColumnRead *) linitial(columns))->column->name : "...");
		}
	}
}

static const Relationship *
declared_relationship(const Listing *listing, const ColumnRead *from, const ColumnRead *to)
{
	foreach_ptr (Relationship, link, listing->relationships)
	{
		if (link->from != from->read->table->listed || link->to != to->read->table->listed)
			continue;
		foreach_ptr (const char, column, link->columns)
		{
			if (strcmp(column, from->column->name) == 0 &&
				strcmp(list_nth(link->key, foreach_current_index(column)), to->column->name) == 0)
				return link;
		}
	}
	return NULL;
}

static char *
column_name(const ColumnRead *column)
{
	return psprintf("%s.%s", column->read->table->listed->name.name, column->column->name);
}

static void
check_link(Analysis *analysis, ColumnRead *a, ColumnRead *b)
{
	const Listing *listing = listing_of(analysis->request->asker->layer);
	Entity *entity_a = listed_entity(a->read->table->listed, a->column->name);
	Entity *entity_b = listed_entity(b->read->table->listed, b->column->name);
	Link *link = palloc0(sizeof(Link));

	link->from = column_name(a);
	link->to = column_name(b);
	link->declared = declared_relationship(listing, a, b);
	if (link->declared == NULL)
		link->declared = declared_relationship(listing, b, a);
	link->is_governed = entity_a != NULL && entity_b != NULL &&
						strcmp(entity_a->naming.name, entity_b->naming.name) == 0;
	if (link->declared == NULL && !link->is_governed &&
		strcmp(a->column->name, b->column->name) != 0)
		guard_refuse(analysis, "unrelated_join", "%s and %s are not related.", link->from,
					 link->to);
	a->is_joined = b->is_joined = true;
	analysis->links = lappend(analysis->links, link);
}

static void
check_links(Analysis *analysis)
{
	foreach_ptr (Condition, condition, analysis->conditions)
	{
		OpExpr *test = (OpExpr *) condition->test;
		ColumnRead *a;
		ColumnRead *b;

		if (!IsA(test, OpExpr) || !string_equal(tree_operator(condition->test), "="))
			continue;
		a = tree_column(analysis, condition->scope, linitial(test->args));
		b = tree_column(analysis, condition->scope, lsecond(test->args));
		condition->is_link = a != NULL && b != NULL && a->read != b->read;
		if (condition->is_link)
			check_link(analysis, a, b);
	}
}

void
joins_check(Analysis *analysis)
{
	check_links(analysis);
	foreach_ptr (Scope, scope, analysis->scopes)
	{
		if (scope->query->jointree->fromlist != NIL && joins_roots(analysis, scope) == NIL)
		{
			guard_refuse(analysis, "repeated_rows",
						 "A join pairs many rows with many. Join each table on its key, or "
						 "aggregate each in a subquery first.");
			return;
		}
	}
	foreach_ptr (Total, total, analysis->totals)
		check_total(analysis, total);
}
