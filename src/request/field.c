/*
 * field.c
 *		The names that a request groups and filters by. Each must work from every model that the
 *		request aggregates.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"
#include "warehouse/spine.h"

static const char *const part_suffixes[] = {
	[PART_YEAR] = "extract_year",		[PART_QUARTER] = "extract_quarter",
	[PART_MONTH] = "extract_month",		[PART_DAY] = "extract_day",
	[PART_DOW] = "extract_dow",			[PART_DOY] = "extract_doy",
	[PART_DAY_OF_WEEK] = "day_of_week",
};

static bool
take_suffix(const Layer *layer, Field *field, const char *suffix)
{
	static const Grain part_grains[] = {
		[PART_YEAR] = GRAIN_YEAR,		[PART_QUARTER] = GRAIN_QUARTER, [PART_MONTH] = GRAIN_MONTH,
		[PART_DAY] = GRAIN_DAY,			[PART_DOW] = GRAIN_DAY,			[PART_DOY] = GRAIN_DAY,
		[PART_DAY_OF_WEEK] = GRAIN_DAY,
	};
	int part = string_index(suffix, part_suffixes, lengthof(part_suffixes));

	field->custom = layer_custom_grain(layer, suffix);
	if (field->custom != NULL)
		field->grain = field->custom->spine->grain;
	else if (part >= 0)
	{
		field->part = (DatePart) part;
		field->grain = part_grains[part];
	}
	else
		field->grain = grain_from_name(suffix);
	return field->grain != GRAIN_NONE;
}

/* In a__month, a is an entity and month one of its dimensions, unless a is a time. */
static bool
can_have_suffix(const List *parts)
{
	return list_length(parts) > 2 ||
		   (list_length(parts) == 2 && strcmp(linitial(parts), METRIC_TIME) == 0);
}

static bool
is_entity_name(const Layer *layer, const char *name)
{
	foreach_ptr (Entity, entity, layer->entities)
	{
		if (strcmp(entity->naming.name, name) == 0)
			return true;
	}
	return false;
}

static bool
is_time_name(const Layer *layer, const char *name)
{
	foreach_ptr (Dimension, dimension, layer->dimensions)
	{
		if (dimension->grain != GRAIN_NONE && strcmp(dimension->naming.name, name) == 0)
			return true;
	}
	return strcmp(name, METRIC_TIME) == 0;
}

Field *
field_parse(const Layer *layer, const char *name)
{
	Field *field = palloc(sizeof(Field));
	List *parts = string_split(name, "__");
	const char *stem = can_have_suffix(parts) ? list_nth(parts, list_length(parts) - 2) : NULL;
	Field timed = {.name = name};

	*field = (Field){.name = name, .path = name};
	if (stem != NULL && take_suffix(layer, &timed, llast(parts)) &&
		(is_time_name(layer, stem) || !is_entity_name(layer, stem)))
	{
		*field = timed;
		field->path = strings_join(list_delete_last(parts), "__");
	}
	return field;
}

static void
give_grain(Field *field, Grain grain)
{
	field->grain = grain;
	field->name = psprintf("%s__%s", field->path, grain_name(grain));
}

Field *
field_of_time(Grain grain)
{
	Field *field = palloc(sizeof(Field));

	*field = (Field){.path = METRIC_TIME, .is_metric_time = true};
	give_grain(field, grain);
	return field;
}

Grain
field_default_grain(const List *metrics)
{
	Grain coarsest = metrics ? GRAIN_NONE : GRAIN_DAY;

	foreach_ptr (Metric, metric, metrics)
	{
		coarsest = Max(coarsest, metric->default_grain ? metric->default_grain : GRAIN_DAY);
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (leaf->measure.time != NULL)
				coarsest = Max(coarsest, leaf->measure.time->grain);
		}
	}
	return coarsest;
}

/* A time may be named without its suffix. */
Field *
field_find(const List *fields, const char *name)
{
	foreach_ptr (Field, field, fields)
	{
		if (strcmp(field->name, name) == 0)
			return field;
	}
	foreach_ptr (Field, field, fields)
	{
		if (strcmp(field->path, name) == 0)
			return field;
	}
	return NULL;
}

static bool
sees(const Validator *v, const Route *route)
{
	return v->is_policy || access_sees_route(v->asker, route);
}

/* The request's metrics that read a model. */
static const char *
users_of(const Validator *v, const Model *model)
{
	List *names = NIL;

	foreach_ptr (Metric, metric, v->frame->metrics)
	{
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (leaf->measure.model == model)
				names = strings_append_unique(names, metric->naming.name);
		}
	}
	return names ? strings_prose(names, "and") : model->naming.name;
}

static bool
works_from_all(const Validator *v, const List *models, const char *path)
{
	foreach_ptr (Model, model, models)
	{
		if (graph_group_route(v->layer, model, path) == NULL)
			return false;
	}
	return true;
}

static List *
usable_names(const Validator *v)
{
	List *names = list_make1(METRIC_TIME);

	foreach_ptr (Model, model, v->models ? list_make1(linitial(v->models)) : v->layer->models)
	{
		foreach_ptr (Route, route, graph_routes(v->layer, model))
		{
			if ((v->models != NIL || route->hops == NIL) && sees(v, route) &&
				works_from_all(v, v->models, route->name))
				names = strings_append_unique(names, route->name);
		}
	}
	return names;
}

/* Those that restate one of the request's metrics come first. */
static List *
metrics_split_by(const Validator *v, const char *path)
{
	List *names = NIL;

	foreach_ptr (Metric, metric, access_metrics(v->asker))
	{
		List *models = NIL;

		foreach_ptr (Metric, leaf, metric_leaves(metric))
			models = list_append_unique_ptr(models, leaf->measure.model);
		if (works_from_all(v, models, path))
			names = list_insert_nth(
				names, list_member_ptr(v->frame->metrics, metric->same_as) ? 0 : list_length(names),
				unconstify(char *, metric->naming.name));
	}
	return names;
}

static List *
grain_names(const Validator *v, const char *path, Grain finest)
{
	List *names = NIL;

	for (Grain grain = finest; grain <= GRAIN_YEAR; grain++)
		names = lappend(names, psprintf("%s__%s", path, grain_name(grain)));
	foreach_ptr (CustomGrain, custom, v->layer->custom_grains)
	{
		if (custom->spine->grain >= finest)
			names = lappend(names, psprintf("%s__%s", path, custom->name));
	}
	return names;
}

static void
report_missing(Validator *v, const Field *field, const Model *model)
{
	List *usable = usable_names(v);

	if (strncmp(field->name, METRIC_TIME "__", strlen(METRIC_TIME "__")) == 0)
		usable = list_concat(grain_names(v, METRIC_TIME, GRAIN_DAY),
							 list_make1(METRIC_TIME "__day_of_week"));
	if (model != NULL && metrics_split_by(v, field->path) != NIL)
		problem_report_unknown(v, PROBLEM_UNREACHABLE, field->name, users_of(v, model), usable);
	else
		problem_report_unknown(v, PROBLEM_UNKNOWN_DIMENSION, field->name,
							   model ? psprintf(" for %s", users_of(v, model)) : NULL, usable);
}

static void
report_ambiguous(Validator *v, const Field *field, const List *routes)
{
	List *ways = NIL;
	List *names = NIL;

	foreach_ptr (Route, route, routes)
	{
		List *models = NIL;

		foreach_ptr (Hop, hop, route->hops)
			models = strings_append(models, hop->to->model->naming.name);
		ways = lappend(ways, psprintf("%s (through %s)", route->name, strings_join(models, ", ")));
		if (strcmp(route->name, field->path) != 0)
			names = strings_append_unique(names, route->name);
	}
	problem_report(v, PROBLEM_AMBIGUOUS_PATH, field->name, strings_prose(ways, "or"), names);
}

static Route *
resolve_from(Validator *v, const Field *field, Model *model, bool may_fan_out)
{
	List *routes = graph_resolve(v->layer, model, field->path);

	foreach_ptr (Route, route, routes)
	{
		if (!sees(v, route))
		{
			request_forbid(v, field->name);
			return NULL;
		}
	}
	if (routes == NIL)
		report_missing(v, field, model);
	else if (((Route *) linitial(routes))->fans_out && !may_fan_out)
		problem_report(v, PROBLEM_FAN_OUT, field->name, users_of(v, model),
					   metrics_split_by(v, field->path));
	else if (list_length(routes) > 1)
		report_ambiguous(v, field, routes);
	else
		return linitial(routes);
	return NULL;
}

/* Gives a time its grain, or checks the one that it has. */
static bool
settle_grain(Validator *v, Field *field, Grain finest, Grain otherwise)
{
	if (field->grain == GRAIN_NONE)
		give_grain(field, otherwise);
	if (field->grain >= finest)
		return true;
	problem_report(v, PROBLEM_GRAIN_TOO_FINE, field->name, grain_name(finest),
				   grain_names(v, field->path, finest));
	return false;
}

static bool
read_metric_time(Validator *v, Field *field)
{
	Grain finest = GRAIN_NANOSECOND;

	foreach_ptr (Metric, leaf, v->leaves)
	{
		if (leaf->measure.time == NULL)
		{
			problem_report(v, PROBLEM_NO_TIME, field->name, users_of(v, leaf->measure.model), NIL);
			return false;
		}
		finest = Max(finest, leaf->measure.time->grain);
	}
	field->is_metric_time = true;
	return settle_grain(v, field, finest, field_default_grain(v->frame->metrics));
}

static bool
is_counted_on(const Validator *v, const Model *model, const Route *route)
{
	foreach_ptr (Metric, leaf, v->leaves)
	{
		if (leaf->measure.model == model && (route->hops != NIL || route->dimension == NULL ||
											 route->dimension != leaf->measure.time))
			return false;
	}
	return v->leaves != NIL;
}

static bool
read_routes(Validator *v, Field *field, bool may_fan_out)
{
	Grain finest = GRAIN_NONE;
	int times = 0;

	field->is_metric_time = true;
	foreach_ptr (Model, model, v->models)
	{
		Route *route = resolve_from(v, field, model, may_fan_out);

		if (route == NULL)
			return false;
		if (!v->is_policy)
			reads_add_route(&v->frame->reads, route);
		field->route = field->route ? field->route : route;
		field->is_metric_time &= is_counted_on(v, model, route);
		finest = Max(finest, route->dimension ? route->dimension->grain : GRAIN_NONE);
		times += route->dimension != NULL && route->dimension->grain != GRAIN_NONE;
	}
	if (times == list_length(v->models))
		return settle_grain(v, field, finest, finest);
	if (times > 0)
		problem_report(v, PROBLEM_MIXED_TYPES, field->name, NULL, NIL);
	else if (field->grain != GRAIN_NONE)
		problem_report(v, PROBLEM_NOT_A_TIME, field->name, field->path,
					   strings_append(NIL, field->path));
	return times == 0 && field->grain == GRAIN_NONE;
}

/*
 * The model whose rows a request with no metrics lists: the one that needs the fewest joins, and
 * of those, the one that the names are keys of.
 */
static Model *
best_model_for(const Validator *v, const List *names)
{
	Model *best = NULL;
	int lowest = PG_INT32_MAX;

	foreach_ptr (Model, model, v->layer->models)
	{
		int cost = 0;

		foreach_ptr (const char, name, names)
		{
			Route *route = graph_group_route(v->layer, model, field_parse(v->layer, name)->path);

			if (route == NULL)
			{
				cost = PG_INT32_MAX;
				break;
			}
			cost += 2 * list_length(route->hops) +
					(route->entity && route->entity->kind == ENTITY_FOREIGN);
		}
		if (cost < lowest)
		{
			best = model;
			lowest = cost;
		}
	}
	return best;
}

void
request_choose_source(Validator *v, const List *names)
{
	List *known = NIL;

	foreach_ptr (const char, name, names)
	{
		if (best_model_for(v, strings_append(NIL, name)) != NULL)
			known = strings_append(known, name);
	}
	if (known == NIL)
		return;
	v->frame->source = best_model_for(v, known);
	if (v->frame->source != NULL)
		v->models = list_make1(v->frame->source);
	else
		problem_report(v, PROBLEM_NO_COMMON_MODEL, strings_prose(known, "and"), NULL, NIL);
}

/* With the metrics at fault, a name is still checked, from whichever model has it. */
static bool
read_unanchored(Validator *v, Field *field, bool may_fan_out)
{
	Model *model = best_model_for(v, strings_append(NIL, field->name));
	bool is_valid;

	if (model == NULL)
	{
		report_missing(v, field, NULL);
		return false;
	}
	v->models = list_make1(model);
	is_valid = read_routes(v, field, may_fan_out);
	v->models = NIL;
	return is_valid;
}

static List *
labels_unless_sorted(const List *periods)
{
	List *labels = NIL;
	bool is_sorted = true;

	foreach_ptr (CustomPeriod, period, periods)
	{
		is_sorted &= labels == NIL || (strlen(llast(labels)) == strlen(period->label) &&
									   strcmp(llast(labels), period->label) < 0);
		labels = strings_append(labels, period->label);
	}
	return is_sorted ? NIL : labels;
}

/* NULL, having said why, unless the name can be used. */
Field *
request_field(Validator *v, const char *name, bool may_fan_out)
{
	Field *field = field_parse(v->layer, name);
	bool is_valid;

	if (strcmp(field->path, METRIC_TIME) == 0)
		is_valid = read_metric_time(v, field);
	else if (v->models == NIL)
		is_valid = read_unanchored(v, field, may_fan_out);
	else
		is_valid = read_routes(v, field, may_fan_out);
	if (is_valid && field->custom != NULL)
		field->label_order = labels_unless_sorted(spine_periods(v->asker, field->custom));
	return is_valid ? field : NULL;
}
