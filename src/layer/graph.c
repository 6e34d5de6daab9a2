/*
 * graph.c
 *		How models join, and what a name reaches from one of them.
 *
 * A name is entities and then an element: a__b__c. Its entities are followed from the model itself
 * if they can be, and otherwise from the end of the shortest path that lets them, which is how a
 * name can leave out its first steps. No path visits a model twice, so cycles do no harm.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "layer/graph.h"

/* Two equally short paths already make a name ambiguous; a few more let the message list them. */
#define MAX_PATHS_TO_MODEL 8

typedef struct JoinPath
{
	List *hops;
	Model *end;
	bool fans_out;
} JoinPath;

/* Each pair is without and with fan-out, and NIL until needed. */
typedef struct Reach
{
	List *paths[2];
	List *routes[2];
	bool has_routes[2];
} Reach;

typedef struct Search
{
	Layer *layer;
	Model *from;
	bool may_fan_out;
	List *links;
	const char *element;
	List *found; /* the routes with the fewest hops so far */
} Search;

static bool
visits(const Model *from, const JoinPath *path, const Model *model)
{
	foreach_ptr (Hop, hop, path->hops)
	{
		if (hop->to->model == model)
			return true;
	}
	return model == from;
}

/* A natural key matches one row only once a validity window has picked the version. */
static bool
matches_one_row(const Entity *from, const Entity *to)
{
	if (to->model->valid_from != NULL && from->model->valid_from != NULL)
		return false;
	if (to->kind == ENTITY_NATURAL)
		return to->model->valid_from != NULL && from->kind != ENTITY_NATURAL;
	return to->kind != ENTITY_FOREIGN;
}

/* The paths that go one join further, on one entity of the path's last model. */
static List *
extend(const Search *search, const JoinPath *path, Entity *key)
{
	List *longer = NIL;

	CHECK_FOR_INTERRUPTS();
	if (key == NULL || list_length(path->hops) >= MAX_JOIN_DEPTH)
		return NIL;
	foreach_ptr (Entity, other, search->layer->entities)
	{
		JoinPath *next;
		Hop *hop;

		if (strcmp(other->naming.name, key->naming.name) != 0 ||
			visits(search->from, path, other->model) ||
			!(search->may_fan_out || matches_one_row(key, other)))
			continue;
		hop = palloc(sizeof(Hop));
		*hop = (Hop){key, other, !matches_one_row(key, other)};
		next = palloc(sizeof(JoinPath));
		*next = (JoinPath){lappend(list_copy(path->hops), hop), other->model,
						   path->fans_out || hop->fans_out};
		longer = lappend(longer, next);
	}
	return longer;
}

/* Breadth first: the loop goes on into what it appends. */
static List *
find_shortest_paths(const Search *search)
{
	int *depths = palloc0(list_length(search->layer->models) * sizeof(int));
	int *counts = palloc0(list_length(search->layer->models) * sizeof(int));
	JoinPath *start = palloc0(sizeof(JoinPath));
	List *paths = list_make1(start);

	start->end = search->from;
	foreach_ptr (JoinPath, path, paths)
	{
		foreach_ptr (Entity, key, path->end->entities)
		{
			foreach_ptr (JoinPath, next, extend(search, path, key))
			{
				int index = next->end->index;

				if (counts[index] == 0)
					depths[index] = list_length(next->hops);
				if (depths[index] == list_length(next->hops) &&
					counts[index]++ < MAX_PATHS_TO_MODEL)
					paths = lappend(paths, next);
			}
		}
	}
	return paths;
}

static List *
keep_hops(const List *hops)
{
	List *kept = NIL;

	foreach_ptr (Hop, hop, hops)
		kept = lappend(kept, memcpy(palloc(sizeof(Hop)), hop, sizeof(Hop)));
	return kept;
}

static Reach *
reach_of(Layer *layer, Model *model)
{
	if (model->reach == NULL)
		model->reach = MemoryContextAllocZero(layer->context, sizeof(Reach));
	return model->reach;
}

static List *
shortest_paths(const Search *search)
{
	Reach *reach = reach_of(search->layer, search->from);

	if (reach->paths[search->may_fan_out] == NIL)
	{
		List *paths = find_shortest_paths(search);
		MemoryContext caller = MemoryContextSwitchTo(search->layer->context);
		List *kept = NIL;

		foreach_ptr (JoinPath, path, paths)
		{
			JoinPath *copy = palloc(sizeof(JoinPath));

			*copy = (JoinPath){keep_hops(path->hops), path->end, path->fans_out};
			kept = lappend(kept, copy);
		}
		reach->paths[search->may_fan_out] = kept;
		MemoryContextSwitchTo(caller);
	}
	return reach->paths[search->may_fan_out];
}

/* The entity that prefixes the names of a model's own dimensions, or NULL. */
static const char *
own_link(const Model *model)
{
	if (model->primary_entity != NULL)
		return model->primary_entity;
	foreach_ptr (Entity, entity, model->entities)
	{
		if (entity->kind != ENTITY_FOREIGN)
			return entity->naming.name;
	}
	return NULL;
}

/*
 * Whether a name may start with one of the model's own keys. After a many-to-one join it may not:
 * a table that plays two roles has a key for each, and only the one joined on says which is meant.
 */
static bool
names_itself(const JoinPath *path)
{
	return path->hops == NIL || ((Hop *) llast(path->hops))->fans_out;
}

static bool
is_own_link(const Model *model, const char *name)
{
	Entity *entity = model_entity(model, name);

	return entity ? entity->kind != ENTITY_FOREIGN : string_equal(name, model->primary_entity);
}

static List *
path_links(const JoinPath *path, bool to_dimension)
{
	List *links = NIL;

	foreach_ptr (Hop, hop, path->hops)
		links = strings_append(links, hop->to->naming.name);
	if (to_dimension && names_itself(path) && own_link(path->end) != NULL)
		links = strings_append(links, own_link(path->end));
	return links;
}

static Route *
make_route(const JoinPath *path, Dimension *dimension, Entity *entity)
{
	Route *route = palloc(sizeof(Route));
	const char *element = entity ? entity->naming.name : dimension->naming.name;
	List *parts = strings_append(path_links(path, dimension != NULL), element);

	*route = (Route){path->hops, path->end,		 dimension,
					 entity,	 path->fans_out, strings_join(parts, "__")};
	return route;
}

Route *
graph_local_route(Dimension *dimension, Entity *entity)
{
	JoinPath path = {.end = dimension ? dimension->model : entity->model};

	return make_route(&path, dimension, entity);
}

/* A join between two foreign keys stands for two: to the thing that they share, and on from it. */
int
graph_distance(const List *hops)
{
	int distance = 0;

	foreach_ptr (Hop, hop, hops)
		distance += hop->fans_out && hop->from->kind == ENTITY_FOREIGN ? 2 : 1;
	return distance;
}

static void
arrive(Search *search, const JoinPath *path)
{
	Dimension *dimension = search->links ? model_dimension(path->end, search->element) : NULL;
	Entity *entity = dimension ? NULL : model_entity(path->end, search->element);
	int best =
		search->found ? graph_distance(((Route *) linitial(search->found))->hops) : PG_INT32_MAX;

	if ((dimension == NULL && entity == NULL) || graph_distance(path->hops) > best)
		return;
	if (graph_distance(path->hops) < best)
		search->found = NIL;
	search->found = lappend(search->found, make_route(path, dimension, entity));
}

static void
follow(Search *search, const JoinPath *path, int link)
{
	const char *name;

	check_stack_depth();
	if (link == list_length(search->links))
	{
		arrive(search, path);
		return;
	}
	name = list_nth(search->links, link);
	if (names_itself(path) && is_own_link(path->end, name))
		follow(search, path, link + 1);
	foreach_ptr (JoinPath, next, extend(search, path, model_entity(path->end, name)))
		follow(search, next, link + 1);
}

bool
route_equal(const Route *a, const Route *b)
{
	if (a->dimension != b->dimension || a->entity != b->entity ||
		list_length(a->hops) != list_length(b->hops))
		return false;
	foreach_ptr (Hop, hop, a->hops)
	{
		if (hop->to != ((Hop *) list_nth(b->hops, foreach_current_index(hop)))->to)
			return false;
	}
	return true;
}

static List *
distinct_routes(const List *routes)
{
	List *distinct = NIL;

	foreach_ptr (Route, route, routes)
	{
		bool is_new = true;

		foreach_ptr (Route, earlier, distinct)
			is_new &= !route_equal(earlier, route);
		if (is_new)
			distinct = lappend(distinct, route);
	}
	return distinct;
}

static List *
search_routes(Search *search)
{
	int depth = 0;

	foreach_ptr (JoinPath, path, shortest_paths(search))
	{
		if (search->found != NIL && list_length(path->hops) > depth)
			break;
		depth = list_length(path->hops);
		follow(search, path, 0);
	}
	return distinct_routes(search->found);
}

List *
graph_resolve(Layer *layer, Model *from, const char *name)
{
	List *parts = string_split(name, "__");
	Search search = {.layer = layer, .from = from, .element = llast(parts)};
	List *routes;

	if (list_length(parts) > 2 * MAX_JOIN_DEPTH)
		return NIL;
	search.links = list_delete_last(parts);
	routes = search_routes(&search);
	if (routes == NIL)
	{
		search.may_fan_out = true;
		routes = search_routes(&search);
	}
	if (list_length(routes) == 1)
		((Route *) linitial(routes))->name = name;
	return routes;
}

/* The shortest name that leads to this route and no other; NULL if there is none. */
static const char *
shortest_name(Layer *layer, Model *from, const Route *route)
{
	List *parts = string_split(route->name, "__");

	for (int skipped = list_length(parts) - (route->dimension ? 2 : 1); skipped >= 0; skipped--)
	{
		const char *name = strings_join(list_copy_tail(parts, skipped), "__");
		List *routes = graph_resolve(layer, from, name);

		if (list_length(routes) == 1 && route_equal(linitial(routes), route))
			return name;
	}
	return NULL;
}

static List *
routes_at(const JoinPath *path)
{
	Entity *joined_on = path->hops ? ((Hop *) llast(path->hops))->to : NULL;
	List *routes = NIL;

	foreach_ptr (Dimension, dimension, path->end->dimensions)
		routes = lappend(routes, make_route(path, dimension, NULL));
	foreach_ptr (Entity, entity, path->end->entities)
	{
		if (entity != joined_on)
			routes = lappend(routes, make_route(path, NULL, entity));
	}
	return routes;
}

static List *
keep_route(Layer *layer, List *routes, const Route *route, const char *name)
{
	MemoryContext caller = MemoryContextSwitchTo(layer->context);
	Route *kept = palloc(sizeof(Route));

	*kept = *route;
	kept->name = pstrdup(name);
	routes = lappend(routes, kept);
	MemoryContextSwitchTo(caller);
	return routes;
}

static List *
all_routes(Layer *layer, Model *from, bool fanning_out)
{
	Reach *reach = reach_of(layer, from);
	Search search = {.layer = layer, .from = from, .may_fan_out = fanning_out};
	List *routes = NIL;

	if (reach->has_routes[fanning_out])
		return reach->routes[fanning_out];
	foreach_ptr (JoinPath, path, shortest_paths(&search))
	{
		if (path->fans_out != fanning_out)
			continue;
		foreach_ptr (Route, route, routes_at(path))
		{
			const char *name = shortest_name(layer, from, route);

			if (name != NULL)
				routes = keep_route(layer, routes, route, name);
		}
	}
	reach->routes[fanning_out] = routes;
	reach->has_routes[fanning_out] = true;
	return routes;
}

List *
graph_routes(Layer *layer, Model *from)
{
	return all_routes(layer, from, false);
}

List *
graph_fanout_routes(Layer *layer, Model *from)
{
	return all_routes(layer, from, true);
}

Route *
graph_group_route(Layer *layer, Model *from, const char *name)
{
	List *routes = graph_resolve(layer, from, name);

	if (list_length(routes) != 1 || ((Route *) linitial(routes))->fans_out)
		return NULL;
	return linitial(routes);
}

List *
graph_metric_routes(Layer *layer, const Metric *metric)
{
	List *models = NIL;
	List *shared = NIL;

	foreach_ptr (Metric, leaf, metric_leaves(metric))
		models = list_append_unique_ptr(models, leaf->measure.model);
	if (list_length(models) == 1)
		return graph_routes(layer, linitial(models));
	foreach_ptr (Route, route, graph_routes(layer, linitial(models)))
	{
		bool works = true;

		foreach_ptr (Model, model, models)
			works = works && graph_group_route(layer, model, route->name) != NULL;
		if (works)
			shared = lappend(shared, route);
	}
	return shared;
}
