/*
 * shape_model.c
 *		Semantic models, with their entities and dimensions.
 *
 * dbt's newest shape hangs entities and dimensions on a model's columns. Each is first rewritten
 * as the entry that the older shapes would have had.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "common/strings.h"
#include "layer/shapes.h"

#define DESCRIBING_KEYS "description label config meta metadata"

typedef struct ModelReader
{
	Loader *loader;
	Doc *row;
	const char *name;
	const Doc *default_time; /* the value that names it, or NULL */
	List *time_dimensions;	 /* names */
} ModelReader;

/* The row for an entity or a dimension, or NULL. */
static Doc *
element_row(ModelReader *model, const Doc *element, const Doc *meta)
{
	Loader *loader = model->loader;
	Doc *row = row_make(element);
	const char *name;

	if (!row_copy_naming(loader, row, element, meta))
		return NULL;
	name = doc_get_text(row, "name");
	if (strcmp(name, "metric_time") == 0)
		loader_problem(loader, loader_place(row, "name"),
					   "\"%s\" has its own meaning in requests. Choose another name, and put the "
					   "column in \"expr\".",
					   name);
	row_set(row, "model", model->name);
	if (row_copy(loader, row, "expr", element, "expr") == NULL)
		row_set(row, "expr", quote_identifier(name));
	return row;
}

static void
read_entity(ModelReader *model, const Doc *entity)
{
	Loader *loader = model->loader;
	const char *primary = doc_get_text(model->row, "primary_entity");
	const char *type;
	Doc *row;

	if (!read_keys(loader, entity, "an entity", "name* type* expr role entity " DESCRIBING_KEYS) ||
		(row = element_row(model, entity, shape_meta(loader, entity, "synonyms"))) == NULL)
		return;
	type = read_choice(loader, entity, "type", "primary unique foreign natural");
	row_set(row, "type", type ? type : "unique");
	row_add(loader, "entities", row);
	if (!string_equal(type, "primary"))
		return;
	if (primary != NULL && strcmp(primary, doc_get_text(row, "name")) != 0)
		loader_problem(
			loader, entity,
			"The model \"%s\" already has the primary entity \"%s\". Make this one unique.",
			model->name, primary);
	else
		row_set(model->row, "primary_entity", doc_get_text(row, "name"));
}

static void
read_validity(Loader *loader, Doc *row, const Doc *params)
{
	const Doc *validity = read_mapping(loader, params, "validity_params");
	bool is_start = read_bool(loader, validity, "is_start", false);
	bool is_end = read_bool(loader, validity, "is_end", false);

	if (validity == NULL || !read_keys(loader, validity, "validity_params", "is_start is_end"))
		return;
	if (is_start && is_end)
		loader_problem(loader, validity,
					   "One dimension cannot both start and end a validity window. Use two.");
	else if (is_start || is_end)
		row_set(row, "validity", is_start ? "start" : "end");
}

static void
read_time_params(ModelReader *model, Doc *row, const Doc *dimension)
{
	Loader *loader = model->loader;
	const Doc *nested = read_mapping(loader, dimension, "type_params");
	const Doc *params = nested ? nested : dimension;
	const char *key = nested ? "time_granularity" : "granularity";
	const char *grain = read_choice(loader, params, key, GRAIN_CHOICES);
	const char *name = doc_get_text(row, "name");

	if (nested != NULL)
		read_keys(loader, nested, "a time dimension's type_params",
				  "time_granularity validity_params");
	if (!read_has(params, key))
		loader_note(
			loader, dimension,
			psprintf("The time dimension \"%s\" gives no grain, so it is read by day.", name));
	row_set(row, "grain", grain ? grain : "day");
	read_validity(loader, row, params);
	row_set_flag(row, "is_default_time",
				 model->default_time && string_equal(model->default_time->text, name));
	model->time_dimensions = strings_append(model->time_dimensions, name);
}

static void
read_value_synonyms(Loader *loader, Doc *row, const Doc *meta)
{
	const Doc *written = read_mapping(loader, meta, "value_synonyms");
	Doc *synonyms = doc_object();

	foreach_doc (value, written)
	{
		Doc holder = {.kind = DOC_OBJECT, .items = list_make1(value)};
		Doc *words = doc_from_strings(read_strings(loader, &holder, value->key));

		words->key = value->key;
		synonyms->items = lappend(synonyms->items, words);
	}
	if (synonyms->items != NIL)
		doc_set(row, "value_synonyms", synonyms);
}

static void
read_dimension(ModelReader *model, const Doc *dimension)
{
	Loader *loader = model->loader;
	const Doc *meta =
		shape_meta(loader, dimension, "synonyms value_synonyms private_values copy_of");
	Doc *row;

	if (!read_keys(loader, dimension, "a dimension",
				   "name* type* expr is_partition type_params granularity "
				   "validity_params " DESCRIBING_KEYS) ||
		(row = element_row(model, dimension, meta)) == NULL)
		return;
	row_set_flag(row, "is_default_time", false);
	if (string_equal(read_choice(loader, dimension, "type", "categorical time"), "time"))
		read_time_params(model, row, dimension);
	row_set_flag(row, "is_partition", read_bool(loader, dimension, "is_partition", false));
	row_set_flag(row, "private_values", read_bool(loader, meta, "private_values", false));
	row_set(row, "copy_of", read_text(loader, meta, "copy_of"));
	read_value_synonyms(loader, row, meta);
	row_add(loader, "dimensions", row);
}

static void
read_elements(ModelReader *model, const Doc *holder)
{
	foreach_ptr (Doc, entity, read_list(model->loader, holder, "entities"))
		read_entity(model, entity);
	foreach_ptr (Doc, dimension, read_list(model->loader, holder, "dimensions"))
		read_dimension(model, dimension);
}

/* timing is the mapping that may hold agg_time_dimension. False if the model has no name. */
static bool
begin_model(ModelReader *model, const Doc *entry, const Doc *timing)
{
	Loader *loader = model->loader;

	model->row = row_make(entry);
	if (!row_copy_naming(loader, model->row, entry, shape_meta(loader, entry, "synonyms")))
		return false;
	model->name = doc_get_text(model->row, "name");
	row_copy(loader, model->row, "primary_entity", entry, "primary_entity");
	if (read_text(loader, timing, "agg_time_dimension") != NULL)
		model->default_time = doc_get(timing, "agg_time_dimension");
	return true;
}

static void
finish_model(ModelReader *model, TableName table)
{
	const Doc *time = model->default_time;

	if (time != NULL && !strings_contain(model->time_dimensions, time->text))
		loader_unknown(model->loader, time, "time dimension", time->text, model->time_dimensions);
	row_set_table(model->row, table);
	row_add(model->loader, "models", model->row);
}

void
shape_semantic_model(Loader *loader, const Doc *entry)
{
	ModelReader model = {.loader = loader};
	const Doc *defaults = read_mapping(loader, entry, "defaults");
	TableName table = {"", ""};

	if (!shape_is_enabled(loader, entry) ||
		!read_keys(loader, entry, "a semantic model",
				   "name* node_relation model defaults primary_entity entities dimensions "
				   "measures " DESCRIBING_KEYS) ||
		!begin_model(&model, entry, defaults))
		return;
	if (defaults != NULL)
		read_keys(loader, defaults, "a model's defaults", "agg_time_dimension");
	if (read_has(entry, "node_relation"))
		shape_relation(loader, doc_get(entry, "node_relation"), &table);
	else if (read_has(entry, "model"))
		read_table(loader, entry, "model", &table);
	else
		loader_problem(
			loader, entry,
			"The model \"%s\" names no table. Add model: schema.table, or node_relation.",
			model.name);
	read_elements(&model, entry);
	foreach_ptr (Doc, measure, read_list(loader, entry, "measures"))
		shape_measure(loader, measure, model.name);
	finish_model(&model, table);
}

static void
inherit(Doc *entry, const Doc *parent, const char *key)
{
	if (!read_has(entry, key) && read_has(parent, key))
		doc_set(entry, key, doc_get(parent, key));
}

/* A column's entity or dimension, which may be just its type, as a whole entry; or NULL. */
static Doc *
column_element(Loader *loader, const Doc *column, const char *key)
{
	const Doc *written = doc_get(column, key);
	const char *name = doc_get_text(column, "name");
	Doc *element;

	if (!read_has(column, key) || name == NULL)
		return NULL;
	element = row_make(written);
	if (written->kind == DOC_OBJECT)
		element->items = list_copy(written->items);
	else
		doc_set(element, "type", written);
	if (!read_has(element, "name"))
		doc_set_string(element, "name", shape_column_name(name));
	if (!read_has(element, "expr"))
		doc_set_string(element, "expr",
					   quote_identifier(read_bool(loader, column, "quote", false)
											? name
											: shape_column_name(name)));
	inherit(element, column, "description");
	if (strcmp(key, "dimension") == 0)
		inherit(element, column, "granularity");
	return element;
}

static void
read_columns(ModelReader *model, const Doc *entry)
{
	foreach_ptr (Doc, column, read_list(model->loader, entry, "columns"))
	{
		const Doc *entity = column_element(model->loader, column, "entity");
		const Doc *dimension = column_element(model->loader, column, "dimension");

		read_near_keys(model->loader, column, "entity dimension granularity");
		if (entity != NULL)
			read_entity(model, entity);
		if (dimension != NULL)
			read_dimension(model, dimension);
	}
}

/* The keys that name and describe a dbt model's semantic model, or NULL if it has none. */
static Doc *
semantic_heading(Loader *loader, const Doc *entry)
{
	const Doc *written = doc_get(entry, "semantic_model");
	Doc *heading = row_make(entry);

	if (doc_is(written, DOC_OBJECT))
	{
		read_keys(loader, written, "a dbt model's semantic_model", "enabled name group config");
		if (!read_bool(loader, written, "enabled", true))
			return NULL;
		inherit(heading, written, "name");
		inherit(heading, written, "config");
	}
	else if (!read_bool(loader, entry, "semantic_model", false))
		return NULL;
	inherit(heading, entry, "name");
	inherit(heading, entry, "description");
	inherit(heading, entry, "primary_entity");
	return heading;
}

void
shape_dbt_model(Loader *loader, const Doc *entry)
{
	ModelReader model = {.loader = loader};
	const Doc *heading = semantic_heading(loader, entry);
	const Doc *derived = read_mapping(loader, entry, "derived_semantics");
	const char *name = doc_get_text(entry, "name");
	TableName table;

	read_near_keys(loader, entry,
				   "semantic_model agg_time_dimension primary_entity derived_semantics metrics "
				   "time_spine columns");
	if (!read_has(entry, "semantic_model") && read_has(entry, "metrics"))
		loader_problem(
			loader, doc_get(entry, "metrics"),
			"These metrics have no semantic model. Add semantic_model: true beside them.");
	if (heading == NULL || !shape_is_enabled(loader, entry) || !begin_model(&model, heading, entry))
		return;
	shape_dbt_table(loader, entry, name ? name : model.name, &table);
	read_columns(&model, entry);
	if (derived != NULL && read_keys(loader, derived, "derived_semantics", "entities dimensions"))
		read_elements(&model, derived);
	foreach_ptr (Doc, metric, read_list(loader, entry, "metrics"))
		shape_metric(loader, metric, model.name);
	finish_model(&model, table);
}
