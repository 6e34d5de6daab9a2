/*
 * rules.c
 *		Working out everything that one policy hides.
 *
 * Hiding spreads upwards: from columns and closed models to the dimensions and entities on them,
 * and from those to each metric that reads one. A mask hides as much as a denial does, since a
 * metric over a column of nulls would be a wrong number.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/varlena.h"

#include "access/rules.h"
#include "common/strings.h"
#include "guard/expression.h"

bool
rows_are_all(const Doc *entry)
{
	return doc_is(entry, DOC_STRING) && strcmp(entry->text, "all") == 0;
}

bool
policy_restricts(const Policy *policy)
{
	return policy->rows != NULL || policy->deny != NIL || policy->mask != NIL ||
		   policy->min_group_entity != NULL;
}

bool
rules_hide_column(const Rules *rules, TableName table, const char *name)
{
	foreach_ptr (ColumnName, column, rules->columns)
	{
		if (strcmp(column->name, name) == 0 && strcmp(column->table.name, table.name) == 0 &&
			strcmp(column->table.schema, table.schema) == 0)
			return true;
	}
	return false;
}

static ColumnName *
column_make(TableName table, const char *name)
{
	ColumnName *column = palloc(sizeof(ColumnName));

	column->table = table;
	column->name = name;
	return column;
}

/* schema.table.column, or model.column. */
static ColumnName *
named_column(const Layer *layer, const char *text)
{
	List *parts;
	Model *model;

	if (!SplitIdentifierString(pstrdup(text), '.', &parts))
		return NULL;
	if (list_length(parts) == 3)
		return column_make((TableName){linitial(parts), lsecond(parts)}, lthird(parts));
	model = list_length(parts) == 2 ? layer_model(layer, linitial(parts)) : NULL;
	return model == NULL ? NULL : column_make(model->table, lsecond(parts));
}

/* entity__dimension: every dimension that a request could reach by a name with that ending. */
static List *
named_dimensions(const Layer *layer, const char *text)
{
	List *parts = string_split(text, "__");
	List *dimensions = NIL;

	if (list_length(parts) != 2)
		return NIL;
	foreach_ptr (Model, model, layer->models)
	{
		Entity *entity = model_entity(model, linitial(parts));
		Dimension *dimension = model_dimension(model, lsecond(parts));

		if (dimension != NULL && (string_equal(model->primary_entity, linitial(parts)) ||
								  (entity != NULL && entity->kind != ENTITY_FOREIGN)))
			dimensions = lappend(dimensions, dimension);
	}
	return dimensions;
}

Target
rules_target(const Layer *layer, const char *name)
{
	return (Target){.metric = layer_metric(layer, name),
					.dimensions = named_dimensions(layer, name),
					.column = named_column(layer, name)};
}

/* Hides what the names stand for, and returns their columns. */
static List *
hide_targets(Rules *rules, const Layer *layer, const List *names)
{
	LayerParts *hidden = &rules->hidden;
	List *columns = NIL;

	foreach_ptr (const char, name, names)
	{
		Target target = rules_target(layer, name);

		if (target.metric != NULL)
			hidden->metrics = bms_add_member(hidden->metrics, target.metric->index);
		if (target.column != NULL)
			columns = lappend(columns, target.column);
		foreach_ptr (Dimension, dimension, target.dimensions)
		{
			/* A dimension that is just a column would otherwise be readable under other names. */
			const char *column = expression_bare_column(expression_of_layer(dimension->expr));

			hidden->dimensions = bms_add_member(hidden->dimensions, dimension->index);
			if (column != NULL)
				columns = lappend(columns, column_make(dimension->model->table, column));
		}
	}
	return columns;
}

static bool
hides_sql(const Rules *rules, const Model *model, const char *sql)
{
	if (bms_is_member(model->index, rules->hidden.models))
		return true;
	foreach_ptr (Reference, reference, expression_of_layer(sql)->references)
	{
		if (rules_hide_column(rules, model->table, reference->name))
			return true;
	}
	return false;
}

static void
hide_within_model(Rules *rules, const Model *model)
{
	LayerParts *hidden = &rules->hidden;
	const Doc *rows = rules->policy->rows;

	if (rows != NULL && doc_get(rows, model->naming.name) == NULL)
		hidden->models = bms_add_member(hidden->models, model->index);
	foreach_ptr (Dimension, dimension, model->dimensions)
	{
		if (hides_sql(rules, model, dimension->expr))
			hidden->dimensions = bms_add_member(hidden->dimensions, dimension->index);
	}
	foreach_ptr (Entity, entity, model->entities)
	{
		if (hides_sql(rules, model, entity->expr))
			hidden->entities = bms_add_member(hidden->entities, entity->index);
	}
}

/* A metric that restates a hidden one gives its numbers away, so it counts as reading it. */
static bool
allows_metric(const Rules *rules, Layer *layer, Metric *metric)
{
	Reads reads = {0};

	reads_add_metric(&reads, layer, metric);
	foreach_ptr (Metric, input, reads.metrics)
	{
		if (input->same_as != NULL && bms_is_member(input->same_as->index, rules->hidden.metrics))
			return false;
	}
	return rules_allow(rules, &reads);
}

static void
hide_metrics(Rules *rules, Layer *layer)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent reads", ALLOCSET_SMALL_SIZES);
	Bitmapset *hidden = NULL;

	foreach_ptr (Metric, metric, layer->metrics)
	{
		MemoryContext kept = MemoryContextSwitchTo(scratch);
		bool allowed = allows_metric(rules, layer, metric);

		MemoryContextSwitchTo(kept);
		MemoryContextReset(scratch);
		if (!allowed)
			hidden = bms_add_member(hidden, metric->index);
	}
	MemoryContextDelete(scratch);
	rules->hidden.metrics = hidden;
}

Rules *
rules_make(Layer *layer, Policy *policy)
{
	Rules *rules = palloc0(sizeof(Rules));

	rules->policy = policy;
	rules->columns = hide_targets(rules, layer, list_concat_copy(policy->deny, policy->mask));
	if (policy_restricts(policy))
	{
		foreach_ptr (Model, model, layer->models)
			hide_within_model(rules, model);
		hide_metrics(rules, layer);
	}
	return rules;
}

bool
rules_allow(const Rules *rules, const Reads *reads)
{
	bool hides = false;

	foreach_ptr (Model, model, reads->models)
		hides |= bms_is_member(model->index, rules->hidden.models);
	foreach_ptr (Metric, metric, reads->metrics)
		hides |= bms_is_member(metric->index, rules->hidden.metrics);
	foreach_ptr (Dimension, dimension, reads->dimensions)
		hides |= bms_is_member(dimension->index, rules->hidden.dimensions);
	foreach_ptr (Entity, entity, reads->entities)
		hides |= bms_is_member(entity->index, rules->hidden.entities);
	foreach_ptr (ColumnName, column, reads->columns)
		hides |= rules_hide_column(rules, column->table, column->name);
	return !hides;
}
