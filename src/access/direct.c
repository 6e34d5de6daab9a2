/*
 * direct.c
 *		Which policies let SQL read a table directly, and not through metrics and dimensions.
 *
 * Such SQL can compute anything from the columns that it reaches. So a policy lends it no rows
 * where the policy could be kept only by knowing what the SQL means.
 */
#include "postgres.h"

#include "access/rules.h"
#include "common/strings.h"
#include "guard/expression.h"

static bool
is_over(const Model *model, const List *tables)
{
	foreach_ptr (TableName, table, tables)
	{
		if (string_equal(model->table.name, table->name) &&
			string_equal(model->table.schema, table->schema))
			return true;
	}
	return false;
}

static bool
could_restate_metric(const Layer *layer, const Metric *denied, const List *tables)
{
	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric != denied && metric->same_as != denied)
			continue;
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (is_over(leaf->measure.model, tables))
				return true;
		}
	}
	return false;
}

/* A hidden dimension that is a plain column hides that column, and needs no more. */
static bool
could_restate(const Layer *layer, const char *name, const List *tables)
{
	Target target = rules_target(layer, name);

	foreach_ptr (Dimension, dimension, target.dimensions)
	{
		if (is_over(dimension->model, tables) &&
			expression_bare_column(expression_of_layer(dimension->expr)) == NULL)
			return true;
	}
	return target.metric != NULL && could_restate_metric(layer, target.metric, tables);
}

/* A table is fenced by one model's filter, so any other model over it must have the same. */
static bool
filters_agree(const Layer *layer, const Doc *rows, const Reads *reads)
{
	foreach_ptr (Model, read, reads->models)
	{
		foreach_ptr (Model, other, layer->models)
		{
			const Doc *theirs = doc_get(rows, other->naming.name);

			if (is_over(other, list_make1(&read->table)) && !rows_are_all(theirs) &&
				!doc_equal(theirs, doc_get(rows, read->naming.name)))
				return false;
		}
	}
	return true;
}

static bool
lends_rows(const Asker *asker, const Policy *policy, const Reads *reads, const List *tables)
{
	/* Row filters are written per model, so a table with none is closed. */
	if (policy->min_group_entity != NULL ||
		(policy->rows != NULL && list_length(reads->models) < list_length(tables)))
		return false;
	if (policy->rows != NULL && !filters_agree(asker->layer, policy->rows, reads))
		return false;
	foreach_ptr (const char, name, list_concat_copy(policy->deny, policy->mask))
	{
		if (could_restate(asker->layer, name, tables))
			return false;
	}
	return true;
}

Clearance *
access_clear_direct(const Asker *asker, const Reads *reads, const List *tables, bool is_generated)
{
	Asker narrowed = *asker;

	narrowed.grants = NIL;
	foreach_ptr (Grant, grant, asker->grants)
	{
		const Policy *policy = grant->rules->policy;

		if ((policy->generated_sql || !is_generated) && lends_rows(asker, policy, reads, tables))
			narrowed.grants = lappend(narrowed.grants, grant);
	}
	if (asker->grants != NIL && narrowed.grants == NIL)
		return NULL;
	return access_clear(&narrowed, reads);
}
