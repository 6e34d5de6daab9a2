/*
 * export.c
 *		Catalog rows back to documents: MetricFlow's standalone ones, and a metric_agent document.
 *
 * Loading the result must give the same rows. Simple metrics take the form without measures.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "layer/stages.h"

/* Whether a value says no more than leaving its key out. */
static bool
is_default(const Doc *value)
{
	if (doc_is(value, DOC_ARRAY) || doc_is(value, DOC_OBJECT))
		return value->items == NIL;
	return doc_is_null(value) || (value->kind == DOC_BOOL && !doc_is_true(value));
}

static void
put(Doc *object, const char *key, const Doc *value)
{
	if (!is_default(value))
		doc_set(object, key, value);
}

/* Copies columns, each given as "column" or "key=column". Returns the object. */
static Doc *
copy(Doc *object, const Doc *row, const char *columns)
{
	CHECK_FOR_INTERRUPTS();
	foreach_ptr (char, entry, string_split(columns, " "))
	{
		List *names = string_split(entry, "=");

		put(object, linitial(names), doc_get(row, llast(names)));
	}
	return object;
}

static Doc *
pick(const Doc *row, const char *columns)
{
	return copy(doc_object(), row, columns);
}

static Doc *
wrap(const char *key, const Doc *value)
{
	Doc *object = doc_object();

	put(object, key, value);
	return object;
}

static void
put_meta(Doc *object, const Doc *meta)
{
	put(object, "config", wrap("meta", meta));
}

/* The rows of a table that belong to a parent. Both are in order of the parent's name. */
static List *
children(const Doc *rows, const char *table, const char *column, const Doc *parent, int *next)
{
	const Doc *all = doc_get(rows, table);
	List *found = NIL;

	while (string_equal(doc_get_text(doc_at(all, *next), column), doc_get_text(parent, "name")))
		found = lappend(found, doc_at(all, (*next)++));
	return found;
}

static Doc *
table_text(const Doc *row)
{
	return doc_string(quote_qualified_identifier(doc_get_text(row, "schema_name"),
												 doc_get_text(row, "table_name")));
}

static Doc *
identifier(const Doc *row, const char *column)
{
	return doc_string(quote_identifier(doc_get_text(row, column)));
}

static Doc *
relation(const Doc *row)
{
	Doc *object = wrap("schema_name", identifier(row, "schema_name"));

	put(object, "alias", identifier(row, "table_name"));
	return object;
}

static Doc *
export_entity(const Doc *row)
{
	Doc *entity = pick(row, "name type expr label description");

	put_meta(entity, pick(row, "synonyms"));
	return entity;
}

static Doc *
export_dimension(const Doc *row)
{
	Doc *dimension = pick(row, "name");
	Doc *params = pick(row, "time_granularity=grain");
	const char *validity = doc_get_text(row, "validity");

	doc_set_string(dimension, "type", read_has(row, "grain") ? "time" : "categorical");
	copy(dimension, row, "expr label description is_partition");
	if (validity != NULL)
		put(params, "validity_params", wrap(psprintf("is_%s", validity), doc_bool(true)));
	put(dimension, "type_params", params);
	put_meta(dimension, pick(row, "synonyms value_synonyms private_values copy_of"));
	return dimension;
}

static Doc *
export_model(const Doc *row, const List *entity_rows, const List *dimension_rows)
{
	Doc *model = pick(row, "name label description");
	Doc *entities = doc_array();
	Doc *dimensions = doc_array();

	put(model, "node_relation", relation(row));
	copy(model, row, "primary_entity");
	foreach_ptr (Doc, entity, entity_rows)
	{
		doc_append(entities, export_entity(entity));
		if (string_equal(doc_get_text(entity, "type"), "primary"))
			doc_remove(model, "primary_entity");
	}
	foreach_ptr (Doc, dimension, dimension_rows)
	{
		doc_append(dimensions, export_dimension(dimension));
		if (doc_is_true(doc_get(dimension, "is_default_time")))
			put(model, "defaults", pick(dimension, "agg_time_dimension=name"));
	}
	put(model, "entities", entities);
	put(model, "dimensions", dimensions);
	put_meta(model, pick(row, "synonyms"));
	return wrap("semantic_model", model);
}

static Doc *
export_input(const Doc *row)
{
	Doc *input = pick(row, "name=input alias filter=filters offset_window offset_to_grain");

	if (doc_equal(doc_get(row, "alias"), doc_get(row, "input")))
		doc_remove(input, "alias");
	return input;
}

static Doc *
simple_params(const Doc *row)
{
	Doc *aggregation = pick(row, "semantic_model=model agg agg_time_dimension");

	put(aggregation, "agg_params",
		pick(row, "percentile use_discrete_percentile=discrete_percentile"));
	put(aggregation, "non_additive_dimension",
		pick(row, "name=non_additive_dimension window_choice window_groupings"));
	return copy(wrap("metric_aggregation_params", aggregation), row,
				"expr join_to_timespine fill_nulls_with");
}

static Doc *
type_params(const Doc *row, const Doc *inputs)
{
	MetricKind kind;
	Doc *params;

	metric_kind_from_name(doc_get_text(row, "type"), &kind);
	switch (kind)
	{
		case METRIC_RATIO:
			params = wrap("numerator", doc_at(inputs, 0));
			put(params, "denominator", doc_at(inputs, 1));
			return params;
		case METRIC_DERIVED:
			params = pick(row, "expr");
			put(params, "metrics", inputs);
			return params;
		case METRIC_CUMULATIVE:
			return wrap("cumulative_type_params",
						copy(wrap("metric", doc_at(inputs, 0)), row,
							 "window=time_window grain_to_date period_agg"));
		case METRIC_CONVERSION:
			params = pick(row, "entity calculation window=time_window constant_properties");
			put(params, "base_metric", doc_at(inputs, 0));
			put(params, "conversion_metric", doc_at(inputs, 1));
			return wrap("conversion_type_params", params);
		default:
			return simple_params(row);
	}
}

static Doc *
export_metric(const Doc *row, const List *input_rows)
{
	Doc *metric = pick(row, "name label description type");
	Doc *meta =
		pick(row, "synonyms unit tags not_for settling_days event_time forward_looking same_as");
	Doc *inputs = doc_array();

	foreach_ptr (Doc, input, input_rows)
		doc_append(inputs, export_input(input));
	put(metric, "type_params", copy(type_params(row, inputs), row, "is_private"));
	copy(metric, row, "filter=filters time_granularity");
	if (string_equal(doc_get_text(meta, "settling_days"), "0"))
		doc_remove(meta, "settling_days");
	put_meta(metric, meta);
	return wrap("metric", metric);
}

static Doc *
export_saved_query(const Doc *row)
{
	Doc *query = pick(row, "name label description query_params=request");

	put_meta(query, pick(row, "synonyms"));
	return wrap("saved_query", query);
}

static Doc *
export_spine(const Doc *rows, const Doc *row)
{
	Doc *spine = wrap("node_relation", relation(row));
	Doc *grains = doc_array();

	put(spine, "primary_column",
		copy(wrap("name", identifier(row, "column_name")), row, "time_granularity=grain"));
	foreach_doc (custom, doc_get(rows, "custom_grains"))
	{
		if (doc_equal(doc_get(custom, "spine"), doc_get(row, "grain")))
			put(doc_append(grains, pick(custom, "name")), "column_name",
				identifier(custom, "column_name"));
	}
	put(spine, "custom_granularities", grains);
	return spine;
}

static Doc *
export_feed(const Doc *rows, const Doc *row)
{
	Doc *feed = pick(row, "name static=is_static append_only");
	Doc *loads = doc_array();
	Doc *models = doc_array();

	foreach_doc (load, doc_get(row, "loaded_at"))
	{
		Doc *source = doc_append(loads, pick(load, "query"));

		if (read_has(load, "column"))
		{
			put(source, "table", table_text(load));
			put(source, "column", identifier(load, "column"));
		}
	}
	foreach_doc (mapping, doc_get(rows, "feed_mappings"))
	{
		if (doc_equal(doc_get(mapping, "feed"), doc_get(row, "name")))
			doc_append(models, doc_get(mapping, "model"));
	}
	put(feed, "loaded_at", loads);
	put(feed, "models", models);
	return feed;
}

/* An empty "rows" closes every model, and generated_sql is on by default, so both need care. */
static Doc *
export_policy(const Doc *row)
{
	Doc *policy = pick(row, "role");

	if (doc_get(row, "rows") != NULL)
		doc_set(policy, "rows", doc_get(row, "rows"));
	copy(policy, row, "deny mask acts_on_behalf");
	put(policy, "min_group", pick(row, "entity=min_group_entity size=min_group_size"));
	if (!doc_is_true(doc_get(row, "generated_sql")))
		doc_set(policy, "generated_sql", doc_bool(false));
	return policy;
}

static void
append_to(Doc *object, const char *key, const Doc *entry)
{
	Doc *list = doc_get(object, key);

	doc_append(list ? list : doc_set(object, key, doc_array()), entry);
}

static Doc *
export_agent(const Doc *rows)
{
	Doc *agent = pick(doc_at(doc_get(rows, "layer"), 0),
					  "time_zones week_start date_order default_calendar reader");

	foreach_doc (row, doc_get(rows, "feeds"))
		append_to(agent, "feeds", export_feed(rows, row));
	foreach_doc (row, doc_get(rows, "terms"))
		append_to(agent, "terms", pick(row, "phrases means decline reason"));
	foreach_doc (row, doc_get(rows, "policies"))
		append_to(agent, "roles", export_policy(row));
	foreach_doc (row, doc_get(rows, "sections"))
		append_to(agent, doc_get_text(row, "kind"), doc_get(row, "body"));
	foreach_doc (row, doc_get(rows, "golden_questions"))
		append_to(agent, "golden",
				  pick(row, "id split role category question expect lane ordered now loads sql"));
	return wrap("metric_agent", agent);
}

List *
export_documents(const Doc *rows)
{
	List *documents = NIL;
	Doc *project = doc_object();
	int next_entity = 0;
	int next_dimension = 0;
	int next_input = 0;

	foreach_doc (row, doc_get(rows, "models"))
		documents = lappend(
			documents, export_model(row, children(rows, "entities", "model", row, &next_entity),
									children(rows, "dimensions", "model", row, &next_dimension)));
	foreach_doc (row, doc_get(rows, "metrics"))
		documents = lappend(documents, export_metric(row, children(rows, "metric_inputs", "metric",
																   row, &next_input)));
	foreach_doc (row, doc_get(rows, "saved_queries"))
		documents = lappend(documents, export_saved_query(row));
	foreach_doc (row, doc_get(rows, "time_spines"))
		append_to(project, "time_spines", export_spine(rows, row));
	if (project->items != NIL)
		documents = lappend(documents, wrap("project_configuration", project));
	return lappend(documents, export_agent(rows));
}
