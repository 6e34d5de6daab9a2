/*
 * build.c
 *		Catalog rows to a Layer, for a load that is being verified and for a backend's cache alike.
 *
 * Rows come in order of position, which for named things is the order of their names. The Layer
 * points into the rows' strings. Under a loader, a broken reference is reported and left NULL.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/errors.h"
#include "common/strings.h"
#include "layer/stages.h"

typedef struct Builder
{
	Layer *layer;
	const Doc *rows;
	Loader *loader;
} Builder;

static bool
flag(const Doc *row, const char *column)
{
	return doc_is_true(doc_get(row, column));
}

static int
integer(const Doc *row, const char *column)
{
	int value;

	return doc_to_int(doc_get(row, column), &value) ? value : 0;
}

static List *
strings(const Doc *row, const char *column)
{
	return doc_strings(doc_get(row, column));
}

static Grain
grain(const Doc *row, const char *column)
{
	const char *name = doc_get_text(row, column);

	return name ? grain_from_name(name) : GRAIN_NONE;
}

static TableName
table_name(const Doc *row)
{
	return (TableName){doc_get_text(row, "schema_name"), doc_get_text(row, "table_name")};
}

static Naming
naming(const Doc *row)
{
	CHECK_FOR_INTERRUPTS();
	return (Naming){doc_get_text(row, "name"), doc_get_text(row, "label"),
					doc_get_text(row, "description"), strings(row, "synonyms")};
}

static void
report_unknown(Builder *builder, const Doc *where, const char *thing, const char *name,
			   const List *named)
{
	if (builder->loader == NULL)
		ereport(ERROR, errcode(ERRCODE_METRIC_INVALID_LAYER),
				errmsg("the stored layer refers to a %s that it lacks", thing),
				errhint("Its tables were changed directly. Load the layer again."));
	loader_unknown(builder->loader, where, thing, name, named_names(named));
}

/* What a column names in a sorted list; NULL if the column is null. */
static void *
referent(Builder *builder, const Doc *row, const char *column, const char *thing,
		 const List *sorted)
{
	const char *name = doc_get_text(row, column);
	void *found = named_find(sorted, name);

	if (name != NULL && found == NULL)
		report_unknown(builder, loader_place(row, column), thing, name, sorted);
	return found;
}

static Model *
row_model(Builder *builder, const Doc *row)
{
	return referent(builder, row, "model", "semantic model", builder->layer->models);
}

static void
build_settings(Layer *layer, const Doc *row)
{
	const char *order = doc_get_text(row, "date_order");
	const char *calendar = doc_get_text(row, "default_calendar");

	layer->version = doc_get_text(row, "version");
	layer->time_zones = strings(row, "time_zones");
	if (!weekday_from_name(doc_get_text(row, "week_start"), &layer->week_start))
		layer->week_start = MONDAY;
	if (order != NULL)
		layer->date_order = strcmp(order, "dmy") == 0 ? DATE_ORDER_DMY : DATE_ORDER_MDY;
	if (calendar != NULL)
		layer->default_calendar =
			strcmp(calendar, "fiscal") == 0 ? CALENDAR_FISCAL : CALENDAR_GREGORIAN;
	layer->loaded_by = doc_get_text(row, "loaded_by");
	layer->reader = doc_get_text(row, "reader");
}

static void
build_model(Layer *layer, const Doc *row)
{
	Model *model = palloc0(sizeof(Model));

	model->naming = naming(row);
	model->index = list_length(layer->models);
	model->table = table_name(row);
	model->primary_entity = doc_get_text(row, "primary_entity");
	layer->models = lappend(layer->models, model);
}

static void
build_entity(Builder *builder, const Doc *row)
{
	static const char *const kinds[] = {[ENTITY_PRIMARY] = "primary",
										[ENTITY_UNIQUE] = "unique",
										[ENTITY_FOREIGN] = "foreign",
										[ENTITY_NATURAL] = "natural"};
	Layer *layer = builder->layer;
	Entity *entity = palloc0(sizeof(Entity));

	entity->naming = naming(row);
	entity->index = list_length(layer->entities);
	entity->model = row_model(builder, row);
	entity->kind = string_index(doc_get_text(row, "type"), kinds, lengthof(kinds));
	entity->expr = doc_get_text(row, "expr");
	entity->model->entities = lappend(entity->model->entities, entity);
	layer->entities = lappend(layer->entities, entity);
}

static void
build_dimension(Builder *builder, const Doc *row)
{
	Layer *layer = builder->layer;
	Dimension *dimension = palloc0(sizeof(Dimension));
	Model *model = row_model(builder, row);
	const char *validity = doc_get_text(row, "validity");

	dimension->naming = naming(row);
	dimension->index = list_length(layer->dimensions);
	dimension->model = model;
	dimension->expr = doc_get_text(row, "expr");
	dimension->grain = grain(row, "grain");
	dimension->is_partition = flag(row, "is_partition");
	dimension->copy_of = doc_get_text(row, "copy_of");
	dimension->private_values = flag(row, "private_values");
	dimension->value_synonyms = doc_get(row, "value_synonyms");
	if (flag(row, "is_default_time"))
		model->default_time = dimension;
	if (string_equal(validity, "start"))
		model->valid_from = dimension;
	else if (string_equal(validity, "end"))
		model->valid_to = dimension;
	model->dimensions = lappend(model->dimensions, dimension);
	layer->dimensions = lappend(layer->dimensions, dimension);
}

static int
compare_spines(const ListCell *a, const ListCell *b)
{
	return (int) ((TimeSpine *) lfirst(a))->grain - (int) ((TimeSpine *) lfirst(b))->grain;
}

static void
build_spines(Builder *builder)
{
	Layer *layer = builder->layer;
	TimeSpine *by_grain[GRAIN_YEAR + 1] = {0};

	foreach_doc (row, doc_get(builder->rows, "time_spines"))
	{
		TimeSpine *spine = palloc(sizeof(TimeSpine));

		*spine =
			(TimeSpine){table_name(row), doc_get_text(row, "column_name"), grain(row, "grain")};
		by_grain[spine->grain] = spine;
		layer->spines = lappend(layer->spines, spine);
	}
	list_sort(layer->spines, compare_spines);
	foreach_doc (row, doc_get(builder->rows, "custom_grains"))
	{
		CustomGrain *custom = palloc(sizeof(CustomGrain));

		*custom = (CustomGrain){doc_get_text(row, "name"), doc_get_text(row, "column_name"),
								by_grain[grain(row, "spine")]};
		layer->custom_grains = lappend(layer->custom_grains, custom);
	}
}

/* A custom grain may be in the plural; a standard one was made singular when it was read. */
static TimeWindow
build_window(Builder *builder, const Doc *row, const char *column)
{
	const char *text = doc_get_text(row, column);
	TimeWindow window = {0};
	char *unit;
	size_t length;

	if (text == NULL)
		return window;
	window.count = (int) strtol(text, &unit, 10);
	unit += strspn(unit, " ");
	length = strlen(unit);
	window.grain = grain_from_name(unit);
	window.custom = layer_custom_grain(builder->layer, unit);
	if (window.custom == NULL && length > 0 && unit[length - 1] == 's')
		window.custom = layer_custom_grain(builder->layer, pnstrdup(unit, length - 1));
	if (window.custom != NULL)
		window.grain = window.custom->spine->grain;
	else if (window.grain == GRAIN_NONE)
	{
		List *known = list_copy(builder->layer->custom_grains);

		for (Grain each = GRAIN_SECOND; each <= GRAIN_YEAR; each++)
		{
			CustomGrain *standard = palloc0(sizeof(CustomGrain));

			standard->name = grain_name(each);
			known = lappend(known, standard);
		}
		report_unknown(builder, loader_place(row, column), "grain", unit, known);
	}
	return window;
}

static Dimension *
time_dimension(Builder *builder, const Model *model, const Doc *row, const char *column)
{
	const char *name = doc_get_text(row, column);
	Dimension *found = name ? model_dimension(model, name) : NULL;
	List *times = NIL;

	if (name == NULL || (found != NULL && found->grain != GRAIN_NONE))
		return found;
	foreach_ptr (Dimension, dimension, model->dimensions)
	{
		if (dimension->grain != GRAIN_NONE)
			times = lappend(times, dimension);
	}
	report_unknown(builder, loader_place(row, column), "time dimension", name, times);
	return NULL;
}

static void
build_measure(Builder *builder, Measure *measure, const Doc *row)
{
	const char *percentile = doc_get_text(row, "percentile");
	Model *model = row_model(builder, row);

	measure->model = model;
	measure->expr = doc_get_text(row, "expr");
	if (model == NULL)
		return;
	aggregation_from_name(doc_get_text(row, "agg"), &measure->aggregation);
	measure->time = time_dimension(builder, model, row, "agg_time_dimension");
	if (measure->time == NULL)
		measure->time = model->default_time;
	measure->percentile = percentile ? strtod(percentile, NULL) : 0;
	measure->discrete_percentile = flag(row, "discrete_percentile");
	measure->non_additive = time_dimension(builder, model, row, "non_additive_dimension");
	measure->takes_latest = string_equal(doc_get_text(row, "window_choice"), "max");
	foreach_ptr (const char, name, strings(row, "window_groupings"))
	{
		Entity *entity = model_entity(model, name);

		if (entity == NULL)
			report_unknown(builder, loader_place(row, "non_additive_dimension"), "entity", name,
						   model->entities);
		else
			measure->window_groupings = lappend(measure->window_groupings, entity);
	}
}

static void
build_accumulation(Builder *builder, Metric *metric, const Doc *row)
{
	const char *period_agg = doc_get_text(row, "period_agg");

	metric->window = build_window(builder, row, "time_window");
	metric->grain_to_date = grain(row, "grain_to_date");
	if (string_equal(period_agg, "last"))
		metric->period_aggregation = PERIOD_LAST;
	else if (string_equal(period_agg, "average"))
		metric->period_aggregation = PERIOD_AVERAGE;
	metric->entity = doc_get_text(row, "entity");
	metric->counts_conversions = string_equal(doc_get_text(row, "calculation"), "conversions");
	foreach_doc (pair, doc_get(row, "constant_properties"))
	{
		ConstantProperty *property = palloc(sizeof(ConstantProperty));

		property->base = doc_get_text(pair, "base_property");
		property->conversion = doc_get_text(pair, "conversion_property");
		metric->constant_properties = lappend(metric->constant_properties, property);
	}
}

static void
build_metric(Builder *builder, const Doc *row)
{
	Layer *layer = builder->layer;
	Metric *metric = palloc0(sizeof(Metric));

	metric->naming = naming(row);
	metric->index = list_length(layer->metrics);
	metric_kind_from_name(doc_get_text(row, "type"), &metric->kind);
	metric->is_private = flag(row, "is_private");
	metric->filters = strings(row, "filters");
	metric->default_grain = grain(row, "time_granularity");
	if (metric->kind == METRIC_SIMPLE)
	{
		build_measure(builder, &metric->measure, row);
		metric->join_to_timespine = flag(row, "join_to_timespine");
		metric->fill_nulls_with = doc_get_text(row, "fill_nulls_with");
	}
	else if (metric->kind == METRIC_DERIVED)
		metric->expr = doc_get_text(row, "expr");
	else
		build_accumulation(builder, metric, row);
	metric->unit = doc_get_text(row, "unit");
	metric->tags = strings(row, "tags");
	metric->not_for = strings(row, "not_for");
	metric->settling_days = integer(row, "settling_days");
	metric->event_time = doc_get_text(row, "event_time");
	metric->forward_looking = flag(row, "forward_looking");
	layer->metrics = lappend(layer->metrics, metric);
}

static void
build_input(Builder *builder, const Doc *row)
{
	const List *metrics = builder->layer->metrics;
	Metric *owner = referent(builder, row, "metric", "metric", metrics);
	MetricInput *input = palloc0(sizeof(MetricInput));

	input->metric = referent(builder, row, "input", "metric", metrics);
	input->alias = doc_get_text(row, "alias");
	input->filters = strings(row, "filters");
	input->offset = build_window(builder, row, "offset_window");
	input->offset_to_grain = grain(row, "offset_to_grain");
	owner->inputs = lappend(owner->inputs, input);
}

static void
build_metrics(Builder *builder)
{
	foreach_doc (row, doc_get(builder->rows, "metrics"))
		build_metric(builder, row);
	foreach_doc (row, doc_get(builder->rows, "metric_inputs"))
		build_input(builder, row);
	foreach_ptr (Metric, metric, builder->layer->metrics)
		metric->same_as =
			referent(builder, doc_at(doc_get(builder->rows, "metrics"), metric->index), "same_as",
					 "metric", builder->layer->metrics);
}

static void
build_feed(Layer *layer, const Doc *row)
{
	Feed *feed = palloc0(sizeof(Feed));

	feed->name = doc_get_text(row, "name");
	feed->index = list_length(layer->feeds);
	feed->is_static = flag(row, "is_static");
	feed->append_only = flag(row, "append_only");
	foreach_doc (load, doc_get(row, "loaded_at"))
	{
		LoadSource *source = palloc(sizeof(LoadSource));

		*source = (LoadSource){table_name(load), doc_get_text(load, "column"),
							   doc_get_text(load, "query")};
		feed->sources = lappend(feed->sources, source);
	}
	layer->feeds = lappend(layer->feeds, feed);
}

static void
build_feed_mapping(Builder *builder, const Doc *row)
{
	Model *model = row_model(builder, row);

	if (model != NULL)
		model->feed = referent(builder, row, "feed", "feed", builder->layer->feeds);
}

static void
build_term(Layer *layer, const Doc *row)
{
	Term *term = palloc0(sizeof(Term));
	const char *decline = doc_get_text(row, "decline");
	const char *reason = doc_get_text(row, "reason");
	DeclineKind kind;

	term->phrases = strings(row, "phrases");
	term->means = doc_get(row, "means");
	if (decline != NULL && decline_kind_from_name(decline, &kind))
		term->decline = decline_make(
			kind, reason ? reason : "The layer's owners have marked this term as unanswerable.");
	layer->terms = lappend(layer->terms, term);
}

static void
build_saved_query(Layer *layer, const Doc *row)
{
	SavedQuery *query = palloc(sizeof(SavedQuery));

	*query = (SavedQuery){naming(row), doc_get(row, "request")};
	layer->saved_queries = lappend(layer->saved_queries, query);
}

static void
build_policy(Layer *layer, const Doc *row)
{
	Policy *policy = palloc0(sizeof(Policy));

	policy->role = doc_get_text(row, "role");
	policy->rows = doc_get(row, "rows");
	policy->deny = strings(row, "deny");
	policy->mask = strings(row, "mask");
	policy->min_group_entity = doc_get_text(row, "min_group_entity");
	policy->min_group_size = integer(row, "min_group_size");
	policy->generated_sql = flag(row, "generated_sql");
	policy->acts_on_behalf = flag(row, "acts_on_behalf");
	layer->policies = lappend(layer->policies, policy);
}

static void
build_section(Layer *layer, const Doc *row)
{
	const char *kind = doc_get_text(row, "kind");
	Doc *entries = doc_get(layer->sections, kind);

	doc_append(entries ? entries : doc_set(layer->sections, kind, doc_array()),
			   doc_get(row, "body"));
}

Layer *
layer_build(const Doc *rows, Loader *loader)
{
	static uint64 generation = 0;
	Layer *layer = palloc0(sizeof(Layer));
	Builder builder = {layer, rows, loader};

	layer->context = CurrentMemoryContext;
	layer->generation = ++generation;
	layer->sections = doc_object();
	build_settings(layer, doc_at(doc_get(rows, "layer"), 0));
	foreach_doc (row, doc_get(rows, "models"))
		build_model(layer, row);
	foreach_doc (row, doc_get(rows, "entities"))
		build_entity(&builder, row);
	foreach_doc (row, doc_get(rows, "dimensions"))
		build_dimension(&builder, row);
	build_spines(&builder);
	build_metrics(&builder);
	foreach_doc (row, doc_get(rows, "feeds"))
		build_feed(layer, row);
	foreach_doc (row, doc_get(rows, "feed_mappings"))
		build_feed_mapping(&builder, row);
	foreach_doc (row, doc_get(rows, "terms"))
		build_term(layer, row);
	foreach_doc (row, doc_get(rows, "saved_queries"))
		build_saved_query(layer, row);
	foreach_doc (row, doc_get(rows, "policies"))
		build_policy(layer, row);
	foreach_doc (row, doc_get(rows, "sections"))
		build_section(layer, row);
	return layer;
}
