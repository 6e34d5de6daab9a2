/*
 * rollup_define.c
 *		From an entry of the layer's rollups to tables.
 *
 * The entry's metrics are planned as a request would be, and each aggregate in the plan becomes a
 * partial. A metric's filters are applied as the table is built, which keeps it small.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/plan.h"
#include "compile/rollup_read.h"
#include "request/field.h"

typedef struct Definition
{
	Layer *layer;
	const char *name;
	List *group_by;
	List *rollups;
	List *problems;
} Definition;

static void
add_problem(Definition *definition, const char *problem)
{
	definition->problems = strings_append_unique(definition->problems, problem);
}

static void
add_models(Rollup *rollup, const Route *route)
{
	foreach_ptr (Hop, hop, route->hops)
		rollup->models = list_append_unique_ptr(rollup->models, hop->to->model);
}

/* A name that the model cannot reach is left out, since it may be meant for another model. */
static Rollup *
rollup_for(Definition *definition, const Measure *rows)
{
	List *taken = list_make1(ROLLUP_DAY_COLUMN);
	Rollup *added;

	foreach_ptr (Rollup, rollup, definition->rollups)
	{
		if (rollup->model == rows->model && rollup->time == rows->time)
			return rollup;
	}
	added = palloc(sizeof(Rollup));
	*added = (Rollup){definition->name, rows->model, rows->time, .models = list_make1(rows->model)};
	foreach_ptr (const char, name, definition->group_by)
	{
		Route *route = graph_group_route(definition->layer, rows->model, name);

		if (route == NULL)
			continue;
		added->keys = lappend(added->keys, route);
		added->columns = strings_append(added->columns, sql_new_name(&taken, route->name));
		add_models(added, route);
	}
	definition->rollups = lappend(definition->rollups, added);
	return added;
}

/* False for a condition whose result depends on the request's time, or on other rows. */
static bool
add_condition_routes(Layer *layer, const Condition *condition, const Measure *rows, List **routes)
{
	List *found = NIL;
	bool only;

	if (condition_is_on_time(condition, layer, rows, &only))
		return false;
	foreach_ptr (Reference, reference, condition->expression->references)
	{
		Field *field = field_parse(layer, reference->name);
		Route *route;

		if (reference->kind == REFERENCE_COLUMN)
			continue;
		route = graph_group_route(layer, rows->model, field->path);
		if (reference->kind == REFERENCE_METRIC || field->custom != NULL || route == NULL)
			return false;
		found = lappend(found, route);
	}
	*routes = list_concat(*routes, found);
	return true;
}

static void
add_partial(Layer *layer, Rollup *rollup, const Slot *slot)
{
	Partial *added = palloc0(sizeof(Partial));

	added->measure = slot->measure;
	foreach_ptr (Condition, condition, slot->conditions)
	{
		if (add_condition_routes(layer, condition, slot->measure, &added->routes))
			added->conditions = lappend(added->conditions, condition);
	}
	foreach_ptr (Partial, partial, rollup->partials)
	{
		if (partial_serves(partial, slot) &&
			list_length(partial->conditions) == list_length(added->conditions))
			return;
	}
	foreach_ptr (Route, route, added->routes)
		add_models(rollup, route);

	/* No key's name starts with an underscore. */
	added->column = psprintf("_%d", list_length(rollup->partials) + 1);
	rollup->partials = lappend(rollup->partials, added);
}

static bool
can_be_added_up(const PlanNode *node, const Slot *slot)
{
	return (node->kind == NODE_SIMPLE || node->kind == NODE_CUMULATIVE) &&
		   slot->measure->non_additive == NULL && slot->measure->time != NULL &&
		   slot->measure->aggregation != AGG_OF_COUNT_DISTINCT &&
		   slot->measure->aggregation != AGG_OF_PERCENTILE;
}

static void
add_metric(Definition *definition, const char *name)
{
	Metric *metric = layer_metric(definition->layer, name);
	Plan *plan = plan_create(definition->layer, list_make1(field_of_time(GRAIN_DAY)));

	if (metric == NULL)
	{
		add_problem(definition, psprintf("There is no metric \"%s\". Correct its name.", name));
		return;
	}
	plan_metric(plan, metric, (Scope){.keys = plan->keys, .period = ranges_all()});
	foreach_ptr (PlanNode, node, plan->nodes)
	{
		foreach_ptr (Slot, slot, node->slots)
		{
			if (can_be_added_up(node, slot))
				add_partial(definition->layer, rollup_for(definition, slot->measure), slot);
			else
				add_problem(definition,
							psprintf("\"%s\" cannot be added up from daily totals, as it has a "
									 "distinct count, a percentile, a balance or a conversion in "
									 "it, or no time. Leave it out.",
									 name));
		}
	}
}

static void
check_tables(Definition *definition)
{
	foreach_ptr (const char, name, definition->group_by)
	{
		bool is_used = definition->rollups == NIL;

		foreach_ptr (Rollup, rollup, definition->rollups)
			is_used |= graph_group_route(definition->layer, rollup->model, name) != NULL;
		if (!is_used)
			add_problem(definition,
						psprintf("None of its metrics can be grouped by \"%s\". Name a dimension "
								 "or an entity, with no grain; the day is always there.",
								 name));
	}
	foreach_ptr (Rollup, rollup, definition->rollups)
	{
		foreach_ptr (Model, model, rollup->models)
		{
			if (model->feed == NULL)
				add_problem(definition,
							psprintf("It reads \"%s\", which has no feed to say when that changes. "
									 "Give it one, which may be static.",
									 model->naming.name));
		}
	}
}

static Definition
define(Layer *layer, const Doc *entry)
{
	Definition definition = {layer, doc_get_text(entry, "name"),
							 doc_strings(doc_get(entry, "group_by")), NIL, NIL};

	foreach_ptr (const char, name, doc_strings(doc_get(entry, "metrics")))
		add_metric(&definition, name);
	check_tables(&definition);
	return definition;
}

List *
rollup_problems(Layer *layer, const Doc *entry)
{
	return define(layer, entry).problems;
}

void
rollup_verify(Loader *loader, Layer *layer, const Doc *entry)
{
	const char *name;

	if (!read_keys(loader, entry, "a rollup", "name* metrics* group_by"))
		return;
	name = read_text(loader, entry, "name");
	(void) read_strings(loader, entry, "group_by");
	if (name == NULL || read_strings(loader, entry, "metrics") == NIL)
	{
		loader_problem(loader, entry, "A rollup needs a name and at least one metric.");
		return;
	}
	foreach_ptr (const char, problem, rollup_problems(layer, entry))
		loader_problem(loader, entry, "Rollup \"%s\": %s", name, problem);
}

const List *
rollups_of_layer(Layer *layer)
{
	static uint64 generation = 0;
	static List *rollups = NIL;
	List *defined = NIL;
	MemoryContext caller;

	if (generation == layer->generation)
		return rollups;
	caller = MemoryContextSwitchTo(layer->context);
	foreach_ptr (Doc, entry, layer_section(layer, "rollups"))
		defined = list_concat(defined, define(layer, entry).rollups);
	MemoryContextSwitchTo(caller);
	generation = layer->generation;
	rollups = defined;
	return rollups;
}
