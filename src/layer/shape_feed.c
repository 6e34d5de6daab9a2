/*
 * shape_feed.c
 *		Feeds: those that the metric_agent document lists, and those that dbt's sources imply.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "layer/shapes.h"

static Doc *
column_load(const Doc *where, TableName table, const char *column)
{
	Doc *load = row_make(where);

	row_set_table(load, table);
	row_set(load, "column", shape_column_name(column));
	return load;
}

static Doc *
query_load(const Doc *where, const char *query)
{
	Doc *load = row_make(where);

	row_set(load, "query", query);
	return load;
}

static const char *
with_table(const char *query, TableName table)
{
	query = strings_join(string_split(query, "{{this}}"), "{{ this }}");
	return strings_join(string_split(query, "{{ this }}"), table_name_sql(table));
}

static bool
is_bare_column(const char *text)
{
	return strpbrk(text, "(: ") == NULL || (text[0] == '"' && shape_column_name(text) != text);
}

/* As in dbt, a table's setting wins over its source's, and either may stand under config. */
static Doc *
source_load(Loader *loader, const DbtSource *source)
{
	const Doc *levels[] = {doc_get(source->entry, "config"), source->entry,
						   doc_get(source->source, "config"), source->source};

	for (size_t i = 0; i < lengthof(levels); i++)
	{
		const char *query = read_text(loader, levels[i], "loaded_at_query");
		const char *field = read_text(loader, levels[i], "loaded_at_field");

		if (query != NULL)
			return query_load(doc_get(levels[i], "loaded_at_query"),
							  with_table(query, source->table));
		if (field != NULL && is_bare_column(field))
			return column_load(doc_get(levels[i], "loaded_at_field"), source->table, field);
		if (field != NULL)
			return query_load(
				doc_get(levels[i], "loaded_at_field"),
				psprintf("SELECT max(%s) FROM %s", field, table_name_sql(source->table)));
	}
	return NULL;
}

static Doc *
read_source_call(Loader *loader, const Doc *call)
{
	const DbtSource *source = shape_dbt_source(loader, call);
	Doc *load = source ? source_load(loader, source) : NULL;

	if (source != NULL && load == NULL)
		loader_problem(loader, call,
					   "%s does not say when it was loaded. Give it a loaded_at_field or a "
					   "loaded_at_query.",
					   call->text);
	return load;
}

static Doc *
read_load(Loader *loader, const Doc *entry)
{
	const char *query = read_text(loader, entry, "query");
	const char *column = read_text(loader, entry, "column");
	TableName table;

	if (entry->text != NULL && strstr(entry->text, "source") != NULL)
		return read_source_call(loader, entry);
	if (!read_keys(loader, entry, "a feed's loaded_at", "table column query"))
		return NULL;
	if (query != NULL && column == NULL && !read_has(entry, "table"))
		return query_load(doc_get(entry, "query"), query);
	if (query == NULL && column != NULL)
		return read_table(loader, entry, "table", &table) ? column_load(entry, table, column)
														  : NULL;
	loader_problem(loader, entry, "\"loaded_at\" takes either a table and a column, or a query.");
	return NULL;
}

static void
add_mapping(Loader *loader, const Doc *where, const char *model, const char *feed)
{
	Doc *row = row_make(where);

	row_set(row, "model", model);
	row_set(row, "feed", feed);
	row_add(loader, "feed_mappings", row);
}

void
shape_feed(Loader *loader, const Doc *feed)
{
	Doc *row = row_make(feed);
	bool is_static = read_bool(loader, feed, "static", false);
	const char *name;

	if (!read_keys(loader, feed, "a feed", "name* loaded_at static append_only models description"))
		return;
	if ((name = row_copy(loader, row, "name", feed, "name")) == NULL)
	{
		loader_problem(loader, feed, "This has no name. Give it one.");
		return;
	}
	if (is_static == read_has(feed, "loaded_at"))
		loader_problem(
			loader, feed,
			"The feed \"%s\" needs either loaded_at or, if it never changes, static: true.", name);
	else if (!is_static)
	{
		Doc *loads = doc_set(row, "loaded_at", doc_array());

		foreach_ptr (Doc, entry, doc_as_list(doc_get(feed, "loaded_at")))
		{
			const Doc *load = read_load(loader, entry);

			if (load != NULL)
				doc_append(loads, load);
		}
	}
	row_set_flag(row, "is_static", is_static);
	row_set_flag(row, "append_only", read_bool(loader, feed, "append_only", false));
	row_add(loader, "feeds", row);
	foreach_ptr (const char, model, read_strings(loader, feed, "models"))
		add_mapping(loader, doc_get(feed, "models"), model, name);
}

static bool
has_row(const Loader *loader, const char *table, const char *column, const char *value)
{
	foreach_doc (row, doc_get(loader->rows, table))
	{
		if (string_equal(doc_get_text(row, column), value))
			return true;
	}
	return false;
}

static void
follow_source(Loader *loader, const Doc *model, const DbtSource *source)
{
	const char *name = doc_get_text(model, "name");
	const char *feed = psprintf("%s.%s", doc_get_text(source->source, "name"),
								doc_get_text(source->entry, "name"));
	const Doc *load = source_load(loader, source);
	Doc *row = row_make(source->entry);

	if (load == NULL || has_row(loader, "feed_mappings", "model", name))
		return;
	add_mapping(loader, source->entry, name, feed);
	if (has_row(loader, "feeds", "name", feed))
		return;
	row_set(row, "name", feed);
	doc_append(doc_set(row, "loaded_at", doc_array()), load);
	row_set_flag(row, "is_static", false);
	row_set_flag(row, "append_only", false);
	row_add(loader, "feeds", row);
}

/* A model that reads a source's own table, and that no feed lists, follows that source. */
void
shape_source_feeds(Loader *loader)
{
	foreach_ptr (DbtSource, source, loader->dbt_sources)
	{
		CHECK_FOR_INTERRUPTS();
		foreach_doc (model, doc_get(loader->rows, "models"))
		{
			if (string_equal(doc_get_text(model, "table_name"), source->table.name) &&
				string_equal(doc_get_text(model, "schema_name"), source->table.schema))
				follow_source(loader, model, source);
		}
	}
}
