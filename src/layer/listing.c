/*
 * listing.c
 *		Builds the listing from the layer's sections. The loader calls it on entries that it has
 *		not yet accepted, so a faulty one is skipped.
 */
#include "postgres.h"

#include "utils/varlena.h"

#include "common/strings.h"
#include "guard/expression.h"
#include "layer/listing.h"

List *
listing_split_name(const char *text, int parts)
{
	List *names = NIL;

	if (text == NULL || !SplitIdentifierString(pstrdup(text), '.', &names))
		return NIL;
	return list_length(names) == parts ? names : NIL;
}

const char *
listing_bare_column(const char *layer_sql)
{
	const char *problem;
	const Expression *expression = expression_parse(layer_sql, SOURCE_LAYER, &problem);

	return expression ? expression_bare_column(expression) : NULL;
}

static bool
same_table(TableName a, TableName b)
{
	return strcmp(a.name, b.name) == 0 && strcmp(a.schema, b.schema) == 0;
}

ListedTable *
listing_table(const Listing *listing, TableName name)
{
	foreach_ptr (ListedTable, table, listing->tables)
	{
		if (same_table(table->name, name))
			return table;
	}
	return NULL;
}

bool
listed_is_named(const ListedTable *table, const RangeVar *name)
{
	return strcmp(table->name.name, name->relname) == 0 &&
		   (name->schemaname == NULL || strcmp(table->name.schema, name->schemaname) == 0);
}

const Doc *
listed_column(const ListedTable *table, const char *column)
{
	return doc_get(doc_get(table->entry, "columns"), column);
}

bool
listing_filter_is_for(const ListedTable *owner, const Doc *filter, const ListedTable *table,
					  const char *column)
{
	if (doc_is_null(doc_get(filter, "for")))
		return table == owner;
	foreach_ptr (const char, name, doc_strings(doc_get(filter, "for")))
	{
		List *parts = listing_split_name(name, 3);

		if (parts == NIL ? table == owner && strcmp(name, column) == 0
						 : same_table(table->name, (TableName){linitial(parts), lsecond(parts)}) &&
							   strcmp(lthird(parts), column) == 0)
			return true;
	}
	return false;
}

Entity *
listed_entity(const ListedTable *table, const char *column)
{
	foreach_ptr (Entity, entity, table->model ? table->model->entities : NIL)
	{
		if (string_equal(listing_bare_column(entity->expr), column))
			return entity;
	}
	return NULL;
}

static bool
entry_table_name(const Doc *entry, const char *key, TableName *name)
{
	List *parts = listing_split_name(doc_get_text(entry, key), 2);

	if (parts != NIL)
		*name = (TableName){.schema = linitial(parts), .name = lsecond(parts)};
	return parts != NIL;
}

static void
fill_from_model(ListedTable *table, Model *model)
{
	table->model = model;
	if (table->description == NULL)
		table->description = model->naming.description;
	if (doc_is_null(doc_get(table->entry, "time")) && model->default_time != NULL)
		table->time = listing_bare_column(model->default_time->expr);
	if (table->feed == NULL)
		table->feed = model->feed;
	foreach_ptr (Entity, entity, model->entities)
	{
		const char *column = listing_bare_column(entity->expr);

		if (column != NULL && (entity->kind == ENTITY_PRIMARY || entity->kind == ENTITY_UNIQUE))
			table->keys = lappend(table->keys, strings_append(NIL, column));
	}
}

static ListedTable *
make_table(const Layer *layer, TableName name, const Doc *entry)
{
	ListedTable *table = palloc0(sizeof(ListedTable));
	const Doc *open = doc_get(entry, "generated_sql");
	List *key = doc_strings(doc_get(entry, "key"));

	table->name = name;
	table->entry = entry;
	table->is_open = entry != NULL && (doc_is_null(open) || doc_is_true(open));
	table->description = doc_get_text(entry, "description");
	table->domains = doc_strings(doc_get(entry, "domains"));
	table->keys = key != NIL ? list_make1(key) : NIL;
	table->time = doc_is(doc_get(entry, "time"), DOC_STRING) ? doc_get_text(entry, "time") : NULL;
	foreach_ptr (Feed, feed, layer->feeds)
	{
		if (string_equal(feed->name, doc_get_text(entry, "feed")))
			table->feed = feed;
	}
	return table;
}

static void
add_tables(Listing *listing, const Layer *layer)
{
	foreach_ptr (Doc, entry, layer_section(layer, "tables"))
	{
		TableName name;

		if (entry_table_name(entry, "table", &name) && listing_table(listing, name) == NULL)
			listing->tables = lappend(listing->tables, make_table(layer, name, entry));
	}
	foreach_ptr (Model, model, layer->models)
	{
		ListedTable *table = listing_table(listing, model->table);

		if (table == NULL)
		{
			table = make_table(layer, model->table, NULL);
			listing->tables = lappend(listing->tables, table);
		}
		if (table->model == NULL)
			fill_from_model(table, model);
	}
}

static void
add_relationship(Listing *listing, const Doc *entry)
{
	Relationship *link = palloc0(sizeof(Relationship));
	TableName from;
	TableName to;

	if (!entry_table_name(entry, "from", &from) || !entry_table_name(entry, "to", &to))
		return;
	link->from = listing_table(listing, from);
	link->to = listing_table(listing, to);
	if (link->from == NULL || link->to == NULL)
		return;
	link->columns = doc_strings(doc_get(entry, "columns"));
	link->key = doc_strings(doc_get(entry, "key"));
	if (link->key == NIL && link->to->keys != NIL)
		link->key = linitial(link->to->keys);
	if (link->key == NIL || list_length(link->key) != list_length(link->columns))
		return;
	link->name =
		psprintf("%s(%s) -> %s(%s)", table_name_sql(from), strings_join(link->columns, ", "),
				 table_name_sql(to), strings_join(link->key, ", "));
	listing->relationships = lappend(listing->relationships, link);
}

const Listing *
listing_of(Layer *layer)
{
	MemoryContext caller;
	Listing *listing;

	if (layer->listing != NULL)
		return layer->listing;
	caller = MemoryContextSwitchTo(layer->context);
	listing = palloc0(sizeof(Listing));
	add_tables(listing, layer);
	foreach_ptr (Doc, entry, layer_section(layer, "relationships"))
		add_relationship(listing, entry);
	MemoryContextSwitchTo(caller);
	layer->listing = listing;
	return listing;
}
