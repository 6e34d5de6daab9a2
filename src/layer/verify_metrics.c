/*
 * verify_metrics.c
 *		That metrics are built on each other without cycles, and that their filters can be reached.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "layer/graph.h"
#include "layer/verify.h"

#define MAX_METRIC_DEPTH 32
#define MAX_METRIC_PARTS 1000 /* with all inputs written out, as the compiler will */

typedef enum Progress
{
	UNVISITED,
	VISITING,
	SOUND,
	BROKEN
} Progress;

typedef struct Visit
{
	Progress progress;
	int depth;
	int parts;
	List *input_rows;
} Visit;

typedef struct Verifier
{
	Loader *loader;
	Layer *layer;
	Visit *visits; /* by metric */
	List *path;	   /* the names of the metrics being visited */
} Verifier;

static bool visit_metric(Verifier *verifier, const Metric *metric);

static const Doc *
metric_row(const Verifier *verifier, const Metric *metric)
{
	return verify_row(verifier->loader, "metrics", metric->index);
}

/* A name without its grain or date part. */
static const char *
element_name(const Layer *layer, const char *name)
{
	List *steps = string_split(name, "__");
	const char *last = llast(steps);

	if (list_length(steps) > 1 &&
		(grain_from_name(last) != GRAIN_NONE || layer_custom_grain(layer, last) != NULL ||
		 strncmp(last, "extract_", strlen("extract_")) == 0 ||
		 (strcmp(last, "day_of_week") == 0 && strcmp(linitial(steps), "metric_time") == 0)))
		return strings_join(list_delete_last(steps), "__");
	return name;
}

static List *
route_names(const List *routes)
{
	List *names = NIL;

	foreach_ptr (Route, route, routes)
		names = strings_append_unique(names, route->name);
	return names;
}

static void
report_ambiguity(Loader *loader, const Doc *where, const char *name, const List *routes)
{
	List *ways = NIL;

	foreach_ptr (Route, route, routes)
		ways = lappend(ways, psprintf("%s in %s", route->name, route->model->naming.name));
	loader_problem(loader, where, "\"%s\" is ambiguous: it could be %s. %s", name,
				   strings_prose(ways, "or"),
				   list_length(route_names(routes)) > 1 ? "Write the whole path."
														: "Rename it in one of the models.");
}

static void
verify_reachable(Verifier *verifier, const Doc *where, const char *name, const Metric *leaf)
{
	Model *model = leaf->measure.model;
	const char *element = element_name(verifier->layer, name);
	List *routes;

	if (strcmp(element, "metric_time") == 0)
	{
		if (leaf->measure.time == NULL)
			loader_problem(verifier->loader, where,
						   "\"%s\" has no time to filter on. Give it an agg_time_dimension.",
						   leaf->naming.name);
		return;
	}
	routes = graph_resolve(verifier->layer, model, name);
	if (routes == NIL && element != name)
		routes = graph_resolve(verifier->layer, model, element);
	if (routes == NIL)
	{
		if (!strings_contain(verifier->loader->dropped, llast(string_split(element, "__"))))
			loader_unknown(verifier->loader, where,
						   psprintf("way from the model \"%s\" to", model->naming.name), element,
						   route_names(graph_routes(verifier->layer, model)));
	}
	else if (((Route *) linitial(routes))->fans_out)
		loader_problem(
			verifier->loader, where,
			"Joining to \"%s\" would repeat the rows of \"%s\". Put the filter on a metric "
			"of the finer model, and use it through Metric().",
			element, model->naming.name);
	else if (list_length(routes) > 1)
		report_ambiguity(verifier->loader, where, element, routes);
}

/* Counts the other metric as a part of this one. False if it is not sound. */
static bool
depend_on(Verifier *verifier, const Metric *metric, const Metric *other)
{
	Visit *visit = &verifier->visits[metric->index];

	if (other == NULL || !visit_metric(verifier, other))
		return false;
	visit->depth = Max(visit->depth, verifier->visits[other->index].depth + 1);
	visit->parts = Min(visit->parts + verifier->visits[other->index].parts, MAX_METRIC_PARTS + 1);
	return true;
}

static bool
verify_reference(Verifier *verifier, const Metric *owner, const Doc *filter,
				 const Reference *reference, List *leaves)
{
	const char *name = reference->name;

	if (reference->kind == REFERENCE_METRIC)
	{
		const Metric *other = layer_metric(verifier->layer, name);

		if (other == NULL)
			loader_unknown(verifier->loader, filter, "metric", name,
						   named_names(verifier->layer->metrics));
		if (!depend_on(verifier, owner, other))
			return false;
		name = llast(string_split(reference->group_by, "__"));
		leaves = list_concat(metric_leaves(other), leaves);
	}
	foreach_ptr (Metric, leaf, reference->kind == REFERENCE_COLUMN ? NIL : leaves)
		verify_reachable(verifier, filter, name, leaf);
	return true;
}

/* The filters of a row, which belong to the owner and apply to the rows of the target. */
static bool
verify_filters(Verifier *verifier, const Metric *owner, const Doc *row, const Metric *target)
{
	bool is_sound = true;

	foreach_doc (filter, doc_get(row, "filters"))
	{
		const Expression *expression = verify_sql(verifier->loader, filter, filter->text);

		is_sound = is_sound && expression != NULL;
		foreach_ptr (Reference, reference, expression ? expression->references : NIL)
			is_sound =
				verify_reference(verifier, owner, filter, reference, metric_leaves(target)) &&
				is_sound;
	}
	return is_sound;
}

static void
require_time(Verifier *verifier, const Doc *where, const Metric *metric, const char *purpose)
{
	foreach_ptr (Metric, leaf, metric_leaves(metric))
	{
		if (leaf->measure.time == NULL && verifier->loader->dropped == NIL)
			loader_problem(verifier->loader, where,
						   "\"%s\" has no time to %s. Give it, or the model \"%s\", an "
						   "agg_time_dimension.",
						   leaf->naming.name, purpose, leaf->measure.model->naming.name);
	}
}

static void
verify_formula(Verifier *verifier, const Metric *metric)
{
	const Doc *row = metric_row(verifier, metric);
	List *aliases = NIL;

	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (strings_contain(aliases, input->alias))
			loader_problem(verifier->loader, row,
						   "Two inputs of \"%s\" are called \"%s\". Give one an alias.",
						   metric->naming.name, input->alias);
		aliases = strings_append(aliases, input->alias);
	}
	foreach_ptr (const char, name, verify_expr(verifier->loader, row))
	{
		if (!strings_contain(aliases, name))
			loader_problem(verifier->loader, loader_place(row, "expr"),
						   "\"%s\" is not an input of \"%s\". List it as one, or use %s.", name,
						   metric->naming.name, strings_prose(aliases, "or"));
	}
}

static void
verify_event(Verifier *verifier, const Metric *metric, const Model *model, bool is_base)
{
	const Doc *row = metric_row(verifier, metric);
	const char *thing = psprintf("dimension or entity of \"%s\" called", model->naming.name);

	if (model_entity(model, metric->entity) == NULL)
		loader_unknown(verifier->loader, loader_place(row, "entity"),
					   psprintf("entity of \"%s\" called", model->naming.name), metric->entity,
					   named_names(model->entities));
	foreach_ptr (ConstantProperty, property, metric->constant_properties)
	{
		const char *name = is_base ? property->base : property->conversion;

		if (model_entity(model, name) == NULL && model_dimension(model, name) == NULL)
			loader_unknown(verifier->loader, row, thing, name,
						   named_names(list_concat_copy(model->entities, model->dimensions)));
	}
}

/* Cumulative and conversion metrics read their inputs' rows, not their values. */
static void
verify_row_reader(Verifier *verifier, const Metric *metric)
{
	const Doc *row = metric_row(verifier, metric);

	if (metric->window.custom != NULL)
		loader_problem(verifier->loader, loader_place(row, "time_window"),
					   "A window cannot be counted in a custom grain. Use a standard one.");
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (input->metric->kind != METRIC_SIMPLE || input->offset.count != 0 ||
			input->offset_to_grain != GRAIN_NONE)
		{
			loader_problem(
				verifier->loader, row,
				"A %s metric takes simple metrics with no offset. Replace \"%s\", or build "
				"a derived metric on this one.",
				metric_kind_name(metric->kind), input->metric->naming.name);
			continue;
		}
		require_time(verifier, row, input->metric, "put its rows in order");
		if (metric->kind == METRIC_CONVERSION && metric->entity != NULL)
			verify_event(verifier, metric, input->metric->measure.model,
						 foreach_current_index(input) == 0);
	}
}

static void
verify_timing(Verifier *verifier, const Metric *metric)
{
	const Doc *row = metric_row(verifier, metric);
	bool has_event_time = metric->event_time == NULL;

	if (metric->join_to_timespine)
		require_time(verifier, row, metric, "join to the time spine");
	foreach_ptr (Metric, leaf, metric_leaves(metric))
	{
		const Dimension *time = leaf->measure.time;

		if (time != NULL && metric->default_grain != GRAIN_NONE &&
			metric->default_grain < time->grain)
			loader_problem(
				verifier->loader, row,
				"The time_granularity of \"%s\" is finer than its data. Use %s or coarser.",
				metric->naming.name, grain_name(time->grain));
		has_event_time =
			has_event_time || metric->kind != METRIC_SIMPLE ||
			model_dimension(leaf->measure.model, metric->event_time) != NULL ||
			graph_resolve(verifier->layer, leaf->measure.model, metric->event_time) != NIL;
	}
	if (!has_event_time)
		loader_unknown(verifier->loader, loader_place(row, "event_time"), "time dimension",
					   metric->event_time, named_names(metric->measure.model->dimensions));
}

static bool
verify_definition(Verifier *verifier, const Metric *metric)
{
	const Visit *visit = &verifier->visits[metric->index];
	const Doc *row = metric_row(verifier, metric);
	bool is_sound = metric->kind != METRIC_SIMPLE || metric->measure.model != NULL;

	if (metric->kind == METRIC_SIMPLE)
		verify_expr(verifier->loader, row);
	else if (metric->kind == METRIC_DERIVED)
		verify_formula(verifier, metric);
	foreach_ptr (MetricInput, input, metric->inputs)
		is_sound = depend_on(verifier, metric, input->metric) && is_sound;
	if (!is_sound || visit->parts > MAX_METRIC_PARTS)
		return is_sound;

	foreach_ptr (MetricInput, input, metric->inputs)
	{
		const Doc *own = list_nth(visit->input_rows, foreach_current_index(input));

		is_sound = verify_filters(verifier, metric, own, input->metric) && is_sound;
		if (input->offset.count != 0 || input->offset_to_grain != GRAIN_NONE)
			require_time(verifier, own, input->metric, "shift");
	}
	if (metric->kind == METRIC_CUMULATIVE || metric->kind == METRIC_CONVERSION)
		verify_row_reader(verifier, metric);
	verify_timing(verifier, metric);
	return verify_filters(verifier, metric, row, metric) && is_sound;
}

static void
report_cycle(Verifier *verifier, const Metric *metric)
{
	List *cycle = list_copy(verifier->path);

	while (strcmp(linitial(cycle), metric->naming.name) != 0)
		cycle = list_delete_first(cycle);
	loader_problem(
		verifier->loader, metric_row(verifier, metric),
		"These metrics are defined by each other: %s -> %s. Remove one of the references.",
		strings_join(cycle, " -> "), metric->naming.name);
}

static bool
refuse_size(Verifier *verifier, const Metric *metric)
{
	loader_problem(
		verifier->loader, metric_row(verifier, metric),
		"\"%s\" is built from more than %d levels or %d uses of other metrics. Flatten it.",
		metric->naming.name, MAX_METRIC_DEPTH, MAX_METRIC_PARTS);
	return false;
}

static bool
visit_metric(Verifier *verifier, const Metric *metric)
{
	Visit *visit = &verifier->visits[metric->index];
	bool is_sound;

	check_stack_depth();
	if (visit->progress == VISITING)
		report_cycle(verifier, metric);
	if (visit->progress != UNVISITED)
		return visit->progress == SOUND;
	if (list_length(verifier->path) > MAX_METRIC_DEPTH)
		return refuse_size(verifier, layer_metric(verifier->layer, linitial(verifier->path)));

	visit->progress = VISITING;
	visit->parts = 1;
	verifier->path = strings_append(verifier->path, metric->naming.name);
	is_sound = verify_definition(verifier, metric);
	verifier->path = list_delete_last(verifier->path);
	if (is_sound && (visit->depth > MAX_METRIC_DEPTH || visit->parts > MAX_METRIC_PARTS))
		is_sound = refuse_size(verifier, metric);
	visit->progress = is_sound ? SOUND : BROKEN;
	return is_sound;
}

bool
verify_metrics(Loader *loader, Layer *layer)
{
	Verifier verifier = {loader, layer, palloc0(list_length(layer->metrics) * sizeof(Visit)), NIL};
	bool is_sound = true;

	foreach_doc (row, doc_get(loader->rows, "metric_inputs"))
	{
		Visit *visit = &verifier.visits[layer_metric(layer, doc_get_text(row, "metric"))->index];

		visit->input_rows = lappend(visit->input_rows, row);
	}
	foreach_ptr (Metric, metric, layer->metrics)
	{
		is_sound = visit_metric(&verifier, metric) && is_sound;
		if (metric->same_as != NULL && metric->same_as->same_as == metric)
			loader_problem(loader, loader_place(metric_row(&verifier, metric), "same_as"),
						   "\"same_as\" leads back to \"%s\". Keep it on the finer metric only.",
						   metric->naming.name);
	}
	return is_sound && loader->problems == NIL;
}
