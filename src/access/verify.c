/*
 * verify.c
 *		Checking a layer's policies as it loads.
 *
 * A misspelt name in a policy would hide nothing and say nothing, so each must resolve.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "access/rules.h"
#include "access/verify.h"
#include "common/strings.h"
#include "layer/stages.h"
#include "warehouse/placement.h"

static void
qualify_lookup(Loader *loader, Doc *lookup)
{
	TableName table;

	if (read_keys(loader, lookup, "a lookup", "table* key* value*") &&
		read_text(loader, lookup, "key") && read_text(loader, lookup, "value") &&
		read_table(loader, lookup, "table", &table))
		doc_set_string(lookup, "table", table_name_sql(table));
}

void
policy_qualify_lookups(Loader *loader, Doc *rows)
{
	foreach_doc (entry, rows)
		foreach_ptr (Doc, filters, doc_as_list(entry))
			foreach_doc (filter, filters)
			{
				if (doc_get(filter, "lookup") != NULL &&
					read_keys(loader, filter, "a filter with a lookup", "lookup"))
					qualify_lookup(loader, doc_get(filter, "lookup"));
			}
}

static List *
route_names(const List *routes)
{
	List *names = NIL;

	foreach_ptr (Route, route, routes)
		names = strings_append(names, route->name);
	return names;
}

static void
verify_values(Loader *loader, const Doc *values)
{
	bool are_plain = doc_as_list(values) != NIL;

	foreach_ptr (Doc, value, doc_as_list(values))
		are_plain &= !doc_is(value, DOC_ARRAY) && !doc_is(value, DOC_OBJECT);
	if (!are_plain)
		loader_problem(loader, values, "\"%s\" takes a value, or a list of one or more.",
					   values->key);
}

static void
verify_test(Loader *loader, const Doc *test)
{
	if (doc_get(test, "lookup") != NULL)
		return;
	if (!doc_is(test, DOC_OBJECT) || test->items == NIL)
		verify_values(loader, test);
	else if (read_keys(loader, test, "a row filter", "not gt gte lt lte any"))
	{
		foreach_doc (part, test)
			verify_values(loader, part);
	}
}

static void
verify_filter(Loader *loader, Layer *layer, Model *model, const Doc *filter)
{
	List *routes = graph_resolve(layer, model, filter->key);

	if (routes == NIL)
		loader_unknown(loader, filter, psprintf("dimension of %s", model->naming.name), filter->key,
					   route_names(graph_routes(layer, model)));
	else if (list_length(routes) > 1)
		loader_problem(loader, filter, "\"%s\" is ambiguous from %s. Write %s.", filter->key,
					   model->naming.name, strings_prose(route_names(routes), "or"));
	else if (((Route *) linitial(routes))->fans_out && doc_get(filter, "any") == NULL)
		loader_problem(loader, filter, "A row of %s can have several of \"%s\". Write {any: ...}.",
					   model->naming.name, filter->key);
	verify_test(loader, filter);
}

static void
verify_rows(Loader *loader, Layer *layer, const Doc *entry)
{
	Model *model = layer_model(layer, entry->key);
	bool has_filters = doc_as_list(entry) != NIL;

	if (model == NULL)
	{
		loader_unknown(loader, entry, "semantic model", entry->key, named_names(layer->models));
		return;
	}
	if (rows_are_all(entry))
		return;
	foreach_ptr (Doc, filters, doc_as_list(entry))
		has_filters &= doc_is(filters, DOC_OBJECT) && filters->items != NIL;
	if (!has_filters)
	{
		loader_problem(loader, entry,
					   "The rows of %s take \"all\" or some filters. To close the model, leave it "
					   "out.",
					   entry->key);
		return;
	}
	foreach_ptr (Doc, filters, doc_as_list(entry))
		foreach_doc (filter, filters)
			verify_filter(loader, layer, model, filter);
}

static bool
is_model_table(const Layer *layer, TableName table)
{
	foreach_ptr (Model, model, layer->models)
	{
		if (strcmp(model->table.schema, table.schema) == 0 &&
			strcmp(model->table.name, table.name) == 0)
			return true;
	}
	return false;
}

/* A layer may be loaded before its tables exist, and then only the table's name can be checked. */
static void
verify_column(Loader *loader, const Layer *layer, const Doc *where, const ColumnName *column)
{
	Oid table = table_name_oid(column->table);

	if (OidIsValid(table) && get_attnum(table, column->name) == InvalidAttrNumber)
		loader_problem(loader, where, "%s has no column \"%s\" to hide. Correct its name.",
					   table_name_sql(column->table), column->name);
	else if (!OidIsValid(table) && !is_model_table(layer, column->table))
		loader_problem(loader, where, "There is no table %s to hide a column of. Correct its name.",
					   table_name_sql(column->table));
}

static List *
hideable_names(const Layer *layer)
{
	List *names = named_names(layer->metrics);

	foreach_ptr (Dimension, dimension, layer->dimensions)
		names = strings_append(names, graph_local_route(dimension, NULL)->name);
	return names;
}

static void
verify_hidden(Loader *loader, const Layer *layer, const Doc *where, const List *names)
{
	foreach_ptr (const char, name, names)
	{
		Target target = rules_target(layer, name);

		if (target.column != NULL)
			verify_column(loader, layer, where, target.column);
		else if (target.metric == NULL && target.dimensions == NIL)
			loader_unknown(loader, where, "metric, entity__dimension or schema.table.column", name,
						   hideable_names(layer));
	}
}

static List *
entity_names(const Layer *layer)
{
	List *names = NIL;

	foreach_ptr (Entity, entity, layer->entities)
		names = strings_append_unique(names, entity->naming.name);
	return names;
}

/* Otherwise a layer would lend its author any role's tables. */
static void
verify_reader(Loader *loader, const char *name)
{
	const Doc *where = loader_place(doc_at(doc_get(loader->rows, "layer"), 0), "reader");
	Oid reader = get_role_oid(name, true);

	if (!OidIsValid(reader))
		loader_problem(loader, where, "The reader \"%s\" is not a role. Create it first.", name);
	else if (!member_can_set_role(GetUserId(), reader))
		loader_problem(
			loader, where,
			"Only a member of the reader \"%s\" may load this layer. Have it granted to you.",
			name);
}

void
policies_verify(Loader *loader, Layer *layer)
{
	if (layer->reader != NULL)
		verify_reader(loader, layer->reader);
	foreach_ptr (Policy, policy, layer->policies)
	{
		const Doc *row = doc_at(doc_get(loader->rows, "policies"), foreach_current_index(policy));
		const char *entity = policy->min_group_entity;

		if (!OidIsValid(get_role_oid(policy->role, true)))
			loader_note(loader, row,
						psprintf("There is no role \"%s\", so its policy covers no one yet.",
								 policy->role));
		foreach_doc (entry, policy->rows)
			verify_rows(loader, layer, entry);
		verify_hidden(loader, layer, loader_place(row, "deny"), policy->deny);
		verify_hidden(loader, layer, loader_place(row, "mask"), policy->mask);
		if (entity != NULL && !strings_contain(entity_names(layer), entity))
			loader_unknown(loader, row, "entity", entity, entity_names(layer));
	}
}
