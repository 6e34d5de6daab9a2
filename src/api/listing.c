/*
 * listing.c
 *		The entry points that show an asker what it can ask for.
 */
#include "postgres.h"

#include "answer/call.h"
#include "api/arguments.h"
#include "common/strings.h"
#include "warehouse/values.h"

/* A longer list would be of no use to read. */
#define MAX_LISTED_VALUES 100

PG_FUNCTION_INFO_V1(metric_list);
PG_FUNCTION_INFO_V1(metric_describe);

static List *
visible_routes(const Asker *asker, const Metric *metric)
{
	List *routes = NIL;

	foreach_ptr (Route, route, graph_metric_routes(asker->layer, metric))
	{
		if (access_sees_route(asker, route))
			routes = lappend(routes, route);
	}
	return routes;
}

/* The finest grain that all of the metric's inputs have; GRAIN_NONE if one has no time. */
static Grain
metric_time_grain(const Metric *metric)
{
	Grain grain = GRAIN_NONE;

	foreach_ptr (Metric, leaf, metric_leaves(metric))
	{
		if (leaf->measure.time == NULL)
			return GRAIN_NONE;
		grain = Max(grain, leaf->measure.time->grain);
	}
	return grain;
}

static Doc *
append_row(Doc *rows, const char *name, const char *type, const char *description)
{
	return doc_append(
		rows, doc_from_strings(list_make3((void *) name, (void *) type, (void *) description)));
}

static void
list_metrics(Answer *answer, const Doc *unused)
{
	Doc *rows = doc_set(answer->evidence, "rows", doc_array());

	foreach_ptr (Metric, metric, access_metrics(answer->asker))
	{
		Doc *row = append_row(rows, metric->naming.name, metric_kind_name(metric->kind),
							  metric_definition(metric));
		Doc *dimensions = doc_append(row, doc_array());

		if (metric_time_grain(metric) != GRAIN_NONE)
			doc_append(dimensions, doc_string("metric_time"));
		foreach_ptr (Route, route, visible_routes(answer->asker, metric))
			doc_append(dimensions, doc_string(route->name));
		doc_append(row, doc_string(metric->unit));
	}
}

static Doc *
grains_from(const Layer *layer, Grain finest)
{
	Doc *grains = doc_array();

	for (Grain grain = finest; grain <= GRAIN_YEAR; grain++)
		doc_append(grains, doc_string(grain_name(grain)));
	foreach_ptr (CustomGrain, custom, layer->custom_grains)
	{
		if (custom->spine->grain >= finest)
			doc_append(grains, doc_string(custom->name));
	}
	return grains;
}

static void
describe_route(Doc *rows, Asker *asker, const Route *route)
{
	Dimension *dimension = route->dimension;
	const ValueSet *set;
	Doc *row;

	if (dimension == NULL)
		append_row(rows, route->name, "entity", route->entity->naming.description);
	else if (dimension->grain != GRAIN_NONE)
		doc_append(append_row(rows, route->name, "time", dimension->naming.description),
				   grains_from(asker->layer, dimension->grain));
	else
	{
		set = values_of(asker, dimension);
		row = append_row(rows, route->name, "categorical", dimension->naming.description);
		doc_append(row, doc_null());
		if (set->is_complete && list_length(set->values) <= MAX_LISTED_VALUES)
			doc_append(row, doc_copy(doc_from_strings(set->values)));
	}
}

static void
describe_metric(Answer *answer, const Doc *request)
{
	Asker *asker = answer->asker;
	Metric *metric = layer_metric(asker->layer, doc_at(doc_get(request, "metrics"), 0)->text);
	Doc *rows = doc_set(answer->evidence, "rows", doc_array());

	/* Validation has the words for an unknown metric and for a hidden one. */
	if (!list_member_ptr(access_metrics(asker), metric))
	{
		if (!answer_admit_request(answer, request))
			return;
		metric = linitial(answer->frame->metrics);
	}
	if (metric_time_grain(metric) != GRAIN_NONE)
		doc_append(
			append_row(rows, "metric_time", "time", "The time that the metric is counted on."),
			grains_from(asker->layer, metric_time_grain(metric)));
	foreach_ptr (Route, route, visible_routes(asker, metric))
		describe_route(rows, asker, route);
}

Datum
metric_list(PG_FUNCTION_ARGS)
{
	return return_listing(fcinfo, list_metrics, NULL);
}

Datum
metric_describe(PG_FUNCTION_ARGS)
{
	Doc *request = doc_object();

	doc_set(request, "metrics", doc_from_strings(list_make1(argument_text(fcinfo, 0, "metric"))));
	return return_listing(fcinfo, describe_metric, request);
}
