/*
 * reads.c
 *		What a metric or a route reads, followed through inputs, filters and joins.
 *
 * A name that does not resolve adds nothing here: the compiler refuses it before anything is read.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "access/access.h"
#include "guard/expression.h"

void
reads_add_column(Reads *reads, TableName table, const char *name)
{
	ColumnName *column = palloc(sizeof(ColumnName));

	column->table = table;
	column->name = name;
	reads->columns = lappend(reads->columns, column);
}

static void
add_dimension(Reads *reads, Dimension *dimension)
{
	if (dimension != NULL)
		reads->dimensions = list_append_unique_ptr(reads->dimensions, dimension);
}

static void
add_entity(Reads *reads, Entity *entity)
{
	if (entity != NULL)
		reads->entities = list_append_unique_ptr(reads->entities, entity);
}

static void
add_hop(Reads *reads, const Hop *hop)
{
	Model *from = hop->from->model;
	Model *to = hop->to->model;

	reads->models = list_append_unique_ptr(list_append_unique_ptr(reads->models, from), to);
	add_entity(reads, hop->from);
	add_entity(reads, hop->to);
	add_dimension(reads, to->valid_from);
	add_dimension(reads, to->valid_to);
	foreach_ptr (Dimension, partition, to->dimensions)
	{
		Dimension *twin =
			partition->is_partition ? model_dimension(from, partition->naming.name) : NULL;

		if (twin != NULL && twin->is_partition)
		{
			add_dimension(reads, partition);
			add_dimension(reads, twin);
		}
	}
}

void
reads_add_route(Reads *reads, const Route *route)
{
	foreach_ptr (Hop, hop, route->hops)
		add_hop(reads, hop);
	reads->models = list_append_unique_ptr(reads->models, route->model);
	add_dimension(reads, route->dimension);
	add_entity(reads, route->entity);
}

/* The name may end in a grain or a date part. */
void
reads_add_name(Reads *reads, Layer *layer, Model *from, const char *name)
{
	List *routes = graph_resolve(layer, from, name);
	const char *suffix = NULL;

	for (const char *next = strstr(name, "__"); next != NULL; next = strstr(next + 2, "__"))
		suffix = next;
	if (routes == NIL && suffix != NULL)
		routes = graph_resolve(layer, from, pnstrdup(name, suffix - name));
	foreach_ptr (Route, route, routes)
		reads_add_route(reads, route);
}

static void
add_metric_template(Reads *reads, Layer *layer, Model *model, const Reference *template)
{
	Metric *metric = layer_metric(layer, template->name);

	if (metric == NULL)
		return;
	reads_add_metric(reads, layer, metric);
	reads_add_name(reads, layer, model, template->group_by);
	foreach_ptr (Metric, leaf, metric_leaves(metric))
		reads_add_name(reads, layer, leaf->measure.model, template->group_by);
}

static void
add_sql(Reads *reads, Layer *layer, Model *model, const char *sql)
{
	foreach_ptr (Reference, reference, expression_of_layer(sql)->references)
	{
		if (reference->kind == REFERENCE_METRIC)
			add_metric_template(reads, layer, model, reference);
		else if (reference->kind == REFERENCE_COLUMN)
			reads_add_column(reads, model->table, reference->name);
		else
			reads_add_name(reads, layer, model, reference->name);
	}
}

static void
add_filters(Reads *reads, Layer *layer, const Metric *metric, const List *filters)
{
	if (filters == NIL)
		return;
	foreach_ptr (Metric, leaf, metric_leaves(metric))
		foreach_ptr (const char, filter, filters)
			add_sql(reads, layer, leaf->measure.model, filter);
}

static void
add_measure(Reads *reads, Layer *layer, const Measure *measure)
{
	reads->models = list_append_unique_ptr(reads->models, measure->model);
	add_sql(reads, layer, measure->model, measure->expr);
	add_dimension(reads, measure->time);
	add_dimension(reads, measure->non_additive);
	foreach_ptr (Entity, entity, measure->window_groupings)
		add_entity(reads, entity);
}

static void
add_local_name(Reads *reads, const MetricInput *side, const char *name)
{
	add_dimension(reads, model_dimension(side->metric->measure.model, name));
	add_entity(reads, model_entity(side->metric->measure.model, name));
}

static void
add_conversion_keys(Reads *reads, const Metric *conversion)
{
	foreach_ptr (MetricInput, side, conversion->inputs)
		add_local_name(reads, side, conversion->entity);
	foreach_ptr (ConstantProperty, property, conversion->constant_properties)
	{
		add_local_name(reads, linitial(conversion->inputs), property->base);
		add_local_name(reads, lsecond(conversion->inputs), property->conversion);
	}
}

void
reads_add_metric(Reads *reads, Layer *layer, Metric *metric)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (list_member_ptr(reads->metrics, metric))
		return;
	reads->metrics = lappend(reads->metrics, metric);

	if (metric->kind == METRIC_SIMPLE)
		add_measure(reads, layer, &metric->measure);
	if (metric->kind == METRIC_CONVERSION)
		add_conversion_keys(reads, metric);
	add_filters(reads, layer, metric, metric->filters);
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		reads_add_metric(reads, layer, input->metric);
		add_filters(reads, layer, input->metric, input->filters);
	}
}
