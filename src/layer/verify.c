/*
 * verify.c
 *		What a layer must satisfy beyond its references, without asking the warehouse.
 *
 * Each of the Layer's lists is in the order of its table's rows, which know their files and lines.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "access/verify.h"
#include "common/strings.h"
#include "layer/verify.h"
#include "request/frame.h"

#define MAX_SQL_BYTES (4 * 1024 * 1024)

const Doc *
verify_row(const Loader *loader, const char *table, int index)
{
	CHECK_FOR_INTERRUPTS();
	return doc_at(doc_get(loader->rows, table), index);
}

/* A parse tree can take over a hundred times the memory of its text. */
void
verify_charge_sql(Loader *loader, const Doc *where, const char *text)
{
	loader->sql_bytes_read += (int64) strlen(text);
	if (loader->sql_bytes_read <= MAX_SQL_BYTES)
		return;
	loader_problem(loader, where, "The layer holds over %d MB of SQL. Move some into views.",
				   MAX_SQL_BYTES / (1024 * 1024));
	loader_raise_problems(loader);
}

Expression *
verify_sql(Loader *loader, const Doc *where, const char *text)
{
	const char *problem = NULL;
	Expression *expression;

	verify_charge_sql(loader, where, text);
	expression = expression_parse(text, SOURCE_LAYER, &problem);
	if (expression == NULL)
		loader_problem(loader, where, "%s", problem);
	return expression;
}

List *
verify_expr(Loader *loader, const Doc *row)
{
	const Doc *where = loader_place(row, "expr");
	const Expression *expression = verify_sql(loader, where, doc_get_text(row, "expr"));
	List *columns = NIL;

	foreach_ptr (Reference, reference, expression ? expression->references : NIL)
	{
		if (reference->kind == REFERENCE_COLUMN)
			columns = strings_append(columns, reference->name);
		else
			loader_problem(loader, where,
						   "Templates belong in filters. Write plain names in an expr.");
	}
	return columns;
}

static bool
has_own_key(const Model *model)
{
	foreach_ptr (Entity, entity, model->entities)
	{
		if (entity->kind != ENTITY_FOREIGN)
			return true;
	}
	return model->primary_entity != NULL;
}

static void
verify_model(Loader *loader, const Model *model)
{
	const Doc *row = verify_row(loader, "models", model->index);
	int bounds = 0;

	foreach_ptr (Entity, entity, model->entities)
		verify_expr(loader, verify_row(loader, "entities", entity->index));
	foreach_ptr (Dimension, dimension, model->dimensions)
	{
		const Doc *own = verify_row(loader, "dimensions", dimension->index);

		verify_expr(loader, own);
		bounds += read_has(own, "validity");
		if (model_entity(model, dimension->naming.name) != NULL)
			loader_problem(loader, own, "\"%s\" is also an entity of this model. Rename one.",
						   dimension->naming.name);
		if (dimension->grain == GRAIN_NONE && !has_own_key(model) && loader->dropped == NIL)
			loader_problem(
				loader, row,
				"Requests name a dimension by its model's primary entity, and \"%s\" has "
				"none. Add an entity of type primary, or a primary_entity.",
				model->naming.name);
	}
	if (bounds != 0 && (bounds != 2 || model->valid_from == NULL || model->valid_to == NULL))
		loader_problem(
			loader, row,
			"The validity window of \"%s\" needs one dimension with is_start and one with "
			"is_end.",
			model->naming.name);
}

static List *
public_metric_names(const Layer *layer)
{
	List *names = NIL;

	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (!metric->is_private)
			names = strings_append(names, metric->naming.name);
	}
	return names;
}

/* A request's values depend on the data, so the rest of it is left to metric_check(). */
static void
verify_request(Loader *loader, Layer *layer, const Doc *request)
{
	read_keys(loader, request, "a request", strings_join(request_key_names(), " "));
	foreach_ptr (const char, name, read_strings(loader, request, "metrics"))
	{
		const Metric *metric = layer_metric(layer, name);

		if (metric == NULL || metric->is_private)
			loader_unknown(loader, request, "metric", name, public_metric_names(layer));
	}
	foreach_ptr (Doc, condition, doc_as_list(doc_get(request, "where")))
	{
		if (condition->text != NULL)
			verify_sql(loader, condition, condition->text);
	}
}

static void
verify_golden(Loader *loader, const Layer *layer, const Doc *row)
{
	if (read_has(row, "sql"))
		verify_select(loader, doc_get(row, "sql"), doc_get_text(row, "sql"), false);
	foreach_doc (load, doc_get(row, "loads"))
	{
		if (named_find(layer->feeds, load->key) == NULL)
			loader_unknown(loader, loader_place(row, "loads"), "feed", load->key,
						   named_names(layer->feeds));
	}
}

static void
verify_copy(Loader *loader, Layer *layer, const Doc *row)
{
	const char *name = doc_get_text(row, "copy_of");
	Model *model = name ? layer_model(layer, doc_get_text(row, "model")) : NULL;
	Dimension *copy = model ? model_dimension(model, doc_get_text(row, "name")) : NULL;
	Route *route = copy ? graph_group_route(layer, model, name) : NULL;

	if (copy != NULL && (route == NULL || route->hops == NIL || route->dimension == NULL ||
						 copy->grain == GRAIN_NONE || route->dimension->grain != copy->grain))
		loader_problem(
			loader, loader_place(row, "copy_of"),
			"\"%s\" cannot be a copy of \"%s\". Name a joined model's time dimension, of "
			"the same grain.",
			copy->naming.name, name);
}

static void
verify_feed(Loader *loader, const Doc *row)
{
	foreach_doc (load, doc_get(row, "loaded_at"))
	{
		if (read_has(load, "query"))
			verify_select(loader, load, doc_get_text(load, "query"), true);
	}
}

void
verify_layer(Loader *loader, Layer *layer)
{
	bool is_sound;

	if (layer->models == NIL && loader->problems == NIL)
		loader_problem(loader, NULL,
					   "No semantic model was found. Check that the files reached the load; "
					   "metric_draft_layer() writes a first layer.");
	foreach_ptr (Model, model, layer->models)
		verify_model(loader, model);
	foreach_doc (row, doc_get(loader->rows, "dimensions"))
		verify_copy(loader, layer, row);
	is_sound = verify_metrics(loader, layer);
	foreach_doc (row, doc_get(loader->rows, "feeds"))
		verify_feed(loader, row);
	foreach_ptr (Term, term, layer->terms)
	{
		if (term->means != NULL)
			verify_request(loader, layer, term->means);
	}
	foreach_ptr (SavedQuery, query, layer->saved_queries)
		verify_request(loader, layer, query->request);
	foreach_doc (row, doc_get(loader->rows, "golden_questions"))
		verify_golden(loader, layer, row);
	policies_verify(loader, layer);
	if (is_sound)
		sections_verify(loader, layer);
}
