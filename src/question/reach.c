/*
 * reach.c
 *		What a reading's metrics can be grouped and filtered by, in terms of the join graph.
 *
 * A reading that has no metric yet reaches every dimension, each from its own model.
 */
#include "postgres.h"

#include "question/parse.h"

static bool
ends_at(const Route *route, const Sense *sense)
{
	if (sense->dimension != NULL)
		return route->dimension == sense->dimension;
	if (route->entity == NULL)
		return false;
	Assert(sense->entity != NULL || sense->model != NULL);
	return string_equal(route->entity->naming.name, sense->entity != NULL
														? sense->entity->naming.name
														: sense->model->primary_entity);
}

static bool
serves_all(const Parse *parse, const Route *route)
{
	foreach_ptr (Model, model, parse->models)
	{
		if (foreach_current_index(model) > 0 && !route->fans_out &&
			graph_group_route(parse->asker->layer, model, route->name) == NULL)
			return false;
	}
	return true;
}

/* The ways to what a sense names, nearest first: many-to-one, or else only the others. */
List *
reach_routes(const Parse *parse, const Sense *sense, bool fanning_out)
{
	Layer *layer = parse->asker->layer;
	List *found = NIL;

	if (parse->models == NIL)
	{
		Entity *entity = sense->model == NULL || sense->model->primary_entity == NULL
							 ? sense->entity
							 : model_entity(sense->model, sense->model->primary_entity);

		if (fanning_out || (sense->dimension == NULL && entity == NULL) ||
			(entity != NULL && entity->kind == ENTITY_FOREIGN &&
			 reach_model_of(parse, sense) != NULL))
			return NIL;
		return list_make1(graph_local_route(sense->dimension, entity));
	}
	foreach_ptr (Route, route,
				 fanning_out ? graph_fanout_routes(layer, linitial(parse->models))
							 : graph_routes(layer, linitial(parse->models)))
	{
		if (ends_at(route, sense) && serves_all(parse, route))
			found = lappend(found, route);
	}
	return found;
}

/* The model that has a row for each of the things that a noun names, or NULL. */
Model *
reach_model_of(const Parse *parse, const Sense *sense)
{
	if (sense->entity == NULL)
		return sense->model;
	foreach_ptr (Model, model, parse->asker->layer->models)
	{
		if (string_equal(model->primary_entity, sense->entity->naming.name))
			return model;
	}
	return NULL;
}

bool
reach_has_model(const Parse *parse, const Model *model)
{
	if (parse->models == NIL || list_member_ptr(parse->models, model))
		return true;
	foreach_ptr (Route, route, graph_routes(parse->asker->layer, linitial(parse->models)))
	{
		if (route->model == model)
			return true;
	}
	return false;
}

/* Whether a route leads to rows that the metrics' rows own, as an order does its lines. */
bool
route_is_to_parts(const Route *route)
{
	const Hop *first = linitial(route->hops);

	return first->fans_out && first->from->kind != ENTITY_FOREIGN;
}

static bool
reaches_parts(const Parse *parse, const Sense *sense)
{
	foreach_ptr (Route, route, sense->value == NULL ? NIL : reach_routes(parse, sense, true))
	{
		if (route_is_to_parts(route))
			return true;
	}
	return false;
}

bool
span_is_reached(const Parse *parse, const Span *span)
{
	foreach_ptr (Sense, sense, span->senses)
	{
		if ((sense->model != NULL && reach_has_model(parse, sense->model)) ||
			reach_routes(parse, sense, false) != NIL || reaches_parts(parse, sense))
			return true;
	}
	return false;
}

/* The dimension that gives an entity's name, where it has one. It may be hidden. */
Route *
reach_label(const Parse *parse, const Route *entity_route)
{
	Model *model = reach_model_of(parse, &(Sense){.entity = entity_route->entity});
	const char *entity = entity_route->entity->naming.name;
	Route *found = NULL;
	int candidates = 0;

	foreach_ptr (Dimension, dimension, model == NULL ? NIL : model->dimensions)
	{
		const char *name = dimension->naming.name;
		const char *ending = strrchr(name, '_') == NULL ? name : strrchr(name, '_') + 1;
		List *routes = reach_routes(parse, &(Sense){.dimension = dimension}, false);

		if ((strcmp(ending, "name") != 0 && strcmp(ending, "title") != 0) || routes == NIL)
			continue;
		if (ending == name || strncmp(name, entity, strlen(entity)) == 0)
			return linitial(routes);
		found = linitial(routes);
		candidates++;
	}
	return candidates == 1 ? found : NULL;
}

/* The column of the first model that a route starts from. */
static const char *
starting_column(const Route *route)
{
	if (route->hops != NIL)
		return ((Hop *) linitial(route->hops))->from->expr;
	return route->dimension != NULL ? route->dimension->expr : route->entity->expr;
}

/* Whether two routes tell of one thing, as a code and the name that it joins to do. */
bool
reach_same_role(const Route *a, const Route *b)
{
	return (a->hops == NIL || b->hops == NIL || a->model == b->model) &&
		   string_equal(starting_column(a), starting_column(b));
}

static Shade
own_direction(const Parse *parse, const Route *route)
{
	const Names *names = parse->question->lexicon->names;

	return route->dimension != NULL ? names->dimension_directions[route->dimension->index]
									: names->entity_directions[route->entity->index];
}

static List *
all_routes(const Parse *parse)
{
	return parse->models == NIL ? NIL : graph_routes(parse->asker->layer, linitial(parse->models));
}

/* Which end of a movement a route tells of, if the metrics' rows are movements. */
Shade
reach_direction(const Parse *parse, const Route *route)
{
	if (!reach_has_direction(parse, SHADE_TO))
		return SHADE_NONE;
	foreach_ptr (Route, other, all_routes(parse))
	{
		if (own_direction(parse, other) != SHADE_NONE && list_length(other->hops) <= 1 &&
			reach_same_role(route, other) &&
			(other->hops == NIL || other->dimension == route->dimension))
			return own_direction(parse, other);
	}
	return SHADE_NONE;
}

bool
reach_has_direction(const Parse *parse, Shade direction)
{
	foreach_ptr (Route, route, all_routes(parse))
	{
		if (own_direction(parse, route) == direction &&
			(route->dimension == NULL || route->dimension->grain == GRAIN_NONE))
			return true;
	}
	return false;
}

const char *
route_label(const Route *route)
{
	const Naming *naming =
		route->dimension != NULL ? &route->dimension->naming : &route->entity->naming;

	return naming->label != NULL ? naming->label : route->name;
}
