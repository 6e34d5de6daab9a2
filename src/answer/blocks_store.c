/*
 * blocks_store.c
 *		Keeps blocks, and with each a fingerprint of everything that its numbers depend on.
 *
 * A block stays certified while those fingerprints hold. Labels, descriptions and synonyms are not
 * in them, so only a change that could change a number withdraws it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "answer/blocks.h"
#include "common/catalog.h"
#include "common/identity.h"
#include "common/strings.h"
#include "guard/statement.h"
#include "warehouse/placement.h"

typedef struct Shelf
{
	List *blocks;
} Shelf;

static const Doc *
request_of(const Layer *layer, const Doc *definition)
{
	const char *name = doc_get_text(definition, "saved_query");
	const SavedQuery *saved = name ? layer_saved_query(layer, name) : NULL;

	if (saved != NULL)
		return saved->request;
	return read_has(definition, "request") ? doc_get(definition, "request") : NULL;
}

List *
blocks_of(Layer *layer)
{
	static const char *const sql =
		"SELECT name, origin, definition, depends_on, certified_by,"
		" certified_at FROM metric_agent.blocks ORDER BY name COLLATE \"C\"";
	MemoryContext caller;
	Shelf *shelf;
	Doc *rows;

	if (layer->shelf != NULL)
		return layer->shelf->blocks;
	rows = catalog_read_latest(identity_extension_owner(), sql, NULL);
	caller = MemoryContextSwitchTo(layer->context);
	shelf = palloc0(sizeof(Shelf));
	foreach_doc (row, doc_copy(rows))
	{
		Block *block = palloc(sizeof(Block));
		const Doc *definition = doc_get(row, "definition");

		*block = (Block){doc_get_text(row, "name"), definition, request_of(layer, definition), row};
		shelf->blocks = lappend(shelf->blocks, block);
	}
	MemoryContextSwitchTo(caller);
	layer->shelf = shelf;
	return shelf->blocks;
}

Block *
block_named(Layer *layer, const char *name)
{
	foreach_ptr (Block, block, blocks_of(layer))
	{
		if (strcmp(block->name, name) == 0)
			return block;
	}
	return NULL;
}

static void
depend(Doc *dependencies, const char *kind, const char *name, const char *content)
{
	doc_set_string(dependencies, psprintf("%s %s", kind, name),
				   pnstrdup(string_fingerprint(content), 16));
}

static const char *
or_empty(const char *text)
{
	return text ? text : "";
}

static char *
window_text(TimeWindow window)
{
	return psprintf("%d %d %s", window.count, window.grain,
					window.custom ? window.custom->name : "");
}

static char *
measure_text(const Measure *measure)
{
	List *groupings = NIL;

	foreach_ptr (Entity, entity, measure->window_groupings)
		groupings = strings_append(groupings, entity->naming.name);
	return psprintf("%s %d %s %s %g %d %s %d %s", measure->model->naming.name, measure->aggregation,
					measure->expr, measure->time ? measure->time->naming.name : "",
					measure->percentile, measure->discrete_percentile,
					measure->non_additive ? measure->non_additive->naming.name : "",
					measure->takes_latest, strings_join(groupings, ","));
}

static char *
metric_text(const Metric *metric)
{
	List *parts = list_copy(metric->filters);

	parts = lappend(parts, psprintf("%d %s %d %s %s %d %d %s %d", metric->kind,
									or_empty(metric->expr), metric->join_to_timespine,
									or_empty(metric->fill_nulls_with), window_text(metric->window),
									metric->grain_to_date, metric->period_aggregation,
									or_empty(metric->entity), metric->counts_conversions));
	if (metric->kind == METRIC_SIMPLE)
		parts = lappend(parts, measure_text(&metric->measure));
	foreach_ptr (MetricInput, input, metric->inputs)
		parts = lappend(parts, psprintf("%s %s %s %d %s", input->metric->naming.name, input->alias,
										window_text(input->offset), input->offset_to_grain,
										strings_join(input->filters, "\n")));
	foreach_ptr (ConstantProperty, property, metric->constant_properties)
		parts = lappend(parts, psprintf("%s %s", property->base, property->conversion));
	return strings_join(parts, "\n");
}

static void
depend_on_reads(Doc *dependencies, const Reads *reads)
{
	foreach_ptr (Metric, metric, reads->metrics)
		depend(dependencies, "metric", metric->naming.name, metric_text(metric));
	foreach_ptr (Model, model, reads->models)
		depend(dependencies, "model", model->naming.name, table_name_sql(model->table));
	foreach_ptr (Dimension, dimension, reads->dimensions)
		depend(dependencies, "dimension",
			   psprintf("%s.%s", dimension->model->naming.name, dimension->naming.name),
			   psprintf("%d %s", dimension->grain, dimension->expr));
	foreach_ptr (Entity, entity, reads->entities)
		depend(dependencies, "entity",
			   psprintf("%s.%s", entity->model->naming.name, entity->naming.name),
			   psprintf("%d %s", entity->kind, entity->expr));
}

/* Every name that a block's request and parameters group or filter by. */
static List *
names_in(const Doc *request, const Doc *definition)
{
	List *names = doc_strings(doc_get(request, "group_by"));

	foreach_doc (filter, doc_get(request, "filters"))
		names = strings_append(names, filter->key);
	foreach_doc (parameter, doc_get(definition, "parameters"))
		names = list_concat(names, doc_strings(doc_get(parameter, "dimension")));
	foreach_ptr (const char, sql, doc_strings(doc_get(request, "where")))
	{
		const char *problem;
		const Expression *condition = expression_parse(sql, SOURCE_LAYER, &problem);

		foreach_ptr (Reference, reference, condition ? condition->references : NIL)
			names = strings_append(names, reference->name);
	}
	return names;
}

static void
depend_on_request(Doc *dependencies, Layer *layer, const Doc *request, const Doc *definition)
{
	List *names = names_in(request, definition);
	Reads reads = {0};

	foreach_ptr (const char, name,
				 list_concat_copy(doc_strings(doc_get(request, "metrics")), names))
	{
		Metric *metric = layer_metric(layer, name);

		if (metric == NULL)
			continue;
		reads_add_metric(&reads, layer, metric);
		foreach_ptr (Metric, leaf, metric_leaves(metric))
			foreach_ptr (const char, field, names)
				reads_add_name(&reads, layer, leaf->measure.model, field);
	}
	depend_on_reads(dependencies, &reads);
}

static void
depend_on_table(Doc *dependencies, const ListedTable *table, const List *columns)
{
	Oid relation = table_name_oid(table->name);
	List *rules = NIL;

	foreach_ptr (List, key, table->keys)
		rules = lappend(rules, strings_join(key, ","));
	foreach_doc (filter, doc_get(table->entry, "required_filters"))
		rules = lappend(rules, psprintf("%s for %s", doc_get_text(filter, "sql"),
										strings_join(doc_strings(doc_get(filter, "for")), ",")));
	depend(dependencies, "table", table_name_sql(table->name), strings_join(rules, "\n"));
	foreach_ptr (const char, column, OidIsValid(relation) ? columns : NIL)
	{
		AttrNumber number = get_attnum(relation, column);

		if (number != InvalidAttrNumber)
			depend(dependencies, "column", psprintf("%s.%s", table_name_sql(table->name), column),
				   format_type_be_qualified(get_atttype(relation, number)));
	}
}

static void
depend_on_sql(Doc *dependencies, Layer *layer, const char *sql)
{
	RawNames names = {0};

	(void) statement_check_text(sql, &names);
	foreach_ptr (ListedTable, table, listing_of(layer)->tables)
	{
		foreach_ptr (RangeVar, relation, names.relations)
		{
			if (listed_is_named(table, relation))
				depend_on_table(dependencies, table, names.columns);
		}
	}
}

static Doc *
dependencies_of(Layer *layer, const Doc *definition)
{
	Doc *dependencies = doc_object();
	const Doc *request = request_of(layer, definition);
	const char *saved = doc_get_text(definition, "saved_query");

	depend(dependencies, "setting", "time_zones", layer_zone(layer));
	depend(dependencies, "setting", "week_start", weekday_name(layer->week_start));
	if (request != NULL)
		depend_on_request(dependencies, layer, request, definition);
	if (request != NULL && saved != NULL)
		depend(dependencies, "saved query", saved, doc_to_text(request));
	if (doc_get_text(definition, "sql") != NULL)
		depend_on_sql(dependencies, layer, doc_get_text(definition, "sql"));
	return dependencies;
}

List *
block_changes(Layer *layer, const Block *block)
{
	Doc *now = dependencies_of(layer, block->definition);
	List *changed = NIL;

	foreach_doc (then, doc_get(block->row, "depends_on"))
	{
		if (!doc_equal(then, doc_get(now, then->key)))
			changed = strings_append(changed, then->key);
	}
	return strings_sorted(changed);
}

void
block_certify(Layer *layer, const Doc *definition, const char *origin)
{
	Doc *row = doc_object();

	doc_set(row, "name", doc_get(definition, "name"));
	doc_set_string(row, "origin", origin);
	doc_set(row, "definition", definition);
	doc_set(row, "depends_on", dependencies_of(layer, definition));
	doc_set_string(row, "certified_by", GetUserNameFromId(GetUserId(), false));
	(void) catalog_run("DELETE FROM metric_agent.blocks WHERE name = $1 ->> 'name'", row);
	(void) catalog_run("INSERT INTO metric_agent.blocks"
					   " SELECT name, origin, definition, depends_on, certified_by"
					   " FROM jsonb_populate_record(NULL::metric_agent.blocks, $1)",
					   row);
}

/* Editing a block in the files certifies it anew. Loading it as it was certifies nothing. */
void
blocks_store(Layer *layer)
{
	static const char *const is_kept =
		"SELECT FROM metric_agent.blocks WHERE origin = 'layer' AND definition = $1";
	Doc *entries = doc_array();

	foreach_ptr (Doc, entry, layer_section(layer, "blocks"))
		doc_append(entries, entry);
	(void) catalog_run("DELETE FROM metric_agent.blocks WHERE origin = 'layer'"
					   " AND definition NOT IN (SELECT jsonb_array_elements($1))",
					   entries);
	foreach_doc (entry, entries)
	{
		if (catalog_run(is_kept, entry)->items == NIL)
			block_certify(layer, entry, "layer");
	}
}
