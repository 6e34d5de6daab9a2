/*
 * statement_fence.c
 *		Puts each table whose rows are filtered behind a subquery that the planner cannot see into.
 *
 * Without OFFSET 0 the statement's own conditions could run first, and an error in one would quote
 * a hidden row. The fence holds only the columns read, none of which is masked or denied.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/scan.h"
#include "guard/statement_tree.h"

typedef struct Fencing
{
	Analysis *analysis;
	const Clearance *clearance;
} Fencing;

Clearance *
fence_clearance(Analysis *analysis)
{
	List *tables = NIL;
	Reads reads = {0};

	foreach_ptr (TableRead, read, analysis->reads)
	{
		tables = list_append_unique_ptr(tables, read->table);
		foreach_ptr (ColumnRead, column, read->columns)
			reads_add_column(&reads, read->table->listed->name, column->column->name);
	}
	return tables_clear(analysis->request->asker, analysis->request->author, tables, reads.columns);
}

static bool
is_read(const Analysis *analysis, Oid relation, AttrNumber number)
{
	foreach_ptr (TableRead, read, analysis->reads)
	{
		foreach_ptr (ColumnRead, column, read->columns)
		{
			if (read->table->relation == relation && column->column->number == number)
				return true;
		}
	}
	return false;
}

/* The tree is only written out, never planned, and an empty name marks a column as dropped. */
static void
fence_entry(const Fencing *fencing, RangeTblEntry *entry, Model *model)
{
	Scan *scan = scan_open(fencing->analysis->request->asker, fencing->clearance, model);
	List *outputs = NIL;

	foreach_ptr (String, name, entry->eref->colnames)
	{
		const char *quoted = quote_identifier(name->sval);

		if (is_read(fencing->analysis, entry->relid,
					(AttrNumber) (foreach_current_index(name) + 1)))
			outputs = lappend(outputs, psprintf("%s AS %s", scan_expression(scan, quoted), quoted));
		else
			name->sval = "";
	}
	entry->subquery = guard_analyze_own(
		psprintf("SELECT %s %s OFFSET 0", strings_join(outputs, ", "), scan_from_where(scan)));
	entry->rtekind = RTE_SUBQUERY;
	entry->relid = InvalidOid;
	entry->inh = false;
	entry->alias = makeAlias(entry->eref->aliasname, NIL);
}

static Model *
filtered_model(const Fencing *fencing, Oid relation)
{
	foreach_ptr (TableRead, read, fencing->analysis->reads)
	{
		Model *model = read->table->listed->model;
		List *alternatives;

		if (read->table->relation == relation && model != NULL &&
			clearance_row_filters(fencing->analysis->request->asker, fencing->clearance, model,
								  &alternatives))
			return model;
	}
	return NULL;
}

/* Entries are visited after their contents, so a fence is not fenced in its turn. */
static bool
fence_walk(Node *node, Fencing *fencing)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeTblEntry))
	{
		RangeTblEntry *entry = (RangeTblEntry *) node;
		Model *model =
			entry->rtekind == RTE_RELATION ? filtered_model(fencing, entry->relid) : NULL;

		if (model != NULL)
			fence_entry(fencing, entry, model);
		return false;
	}
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, fence_walk, fencing, QTW_EXAMINE_RTES_AFTER);
	return expression_tree_walker(node, fence_walk, fencing);
}

Query *
fence_tables(Analysis *analysis, Query *query, const Clearance *clearance)
{
	(void) fence_walk((Node *) query, &(Fencing){analysis, clearance});
	return query;
}
