/*
 * shape_common.c
 *		Making rows, and the keys that many kinds of object share.
 */
#include "postgres.h"

#include "common/strings.h"
#include "layer/shapes.h"

#define MAX_TABLE_ROWS 20000
#define MAX_WINDOW_COUNT 100000

static Doc *
placed_at(Doc *doc, const Doc *source)
{
	doc->file = source ? source->file : NULL;
	doc->line = source ? source->line : 0;
	return doc;
}

Doc *
row_make(const Doc *source)
{
	return placed_at(doc_object(), source);
}

void
row_add(Loader *loader, const char *table, Doc *row)
{
	Doc *rows = doc_get(loader->rows, table);

	if (rows == NULL)
		rows = doc_set(loader->rows, table, doc_array());
	rows->items = lappend(rows->items, row);
	if (list_length(rows->items) > MAX_TABLE_ROWS)
	{
		loader_problem(loader, row, "The layer has over %d %s. Load fewer.", MAX_TABLE_ROWS, table);
		loader_raise_problems(loader);
	}
}

void
row_set(Doc *row, const char *column, const char *text)
{
	if (text != NULL)
		doc_set_string(row, column, text);
}

void
row_set_strings(Doc *row, const char *column, const List *strings)
{
	if (strings != NIL)
		doc_set(row, column, doc_from_strings(strings));
}

void
row_set_flag(Doc *row, const char *column, bool value)
{
	doc_set(row, column, doc_bool(value));
}

void
row_set_table(Doc *row, TableName table)
{
	row_set(row, "schema_name", table.schema);
	row_set(row, "table_name", table.name);
}

const char *
row_copy(Loader *loader, Doc *row, const char *column, const Doc *object, const char *key)
{
	const char *text = read_text(loader, object, key);

	if (text != NULL)
		doc_set(row, column, placed_at(doc_string(text), doc_get(object, key)));
	return text;
}

/* Two underscores part the steps of a path. Only a private metric, never in one, may have them. */
void
shape_check_name(Loader *loader, const Doc *row)
{
	const char *name = doc_get_text(row, "name");
	size_t length = strlen(name);

	if (strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") < length || name[0] < 'a' ||
		name[length - 1] == '_' ||
		(strstr(name, "__") != NULL && !doc_is_true(doc_get(row, "is_private"))))
		loader_problem(loader, loader_place(row, "name"),
					   "\"%s\" cannot be a name. Use a to z, digits and single underscores between "
					   "them, starting with a letter, and put the wording in \"label\".",
					   name);
}

bool
row_copy_naming(Loader *loader, Doc *row, const Doc *object, const Doc *meta)
{
	const char *description = read_text(loader, object, "description");

	row_copy(loader, row, "name", object, "name");
	if (!read_has(row, "name"))
	{
		loader_problem(loader, object, "This has no name. Give it one.");
		return false;
	}
	shape_check_name(loader, row);
	row_set(row, "label", read_text(loader, object, "label"));
	if (description != NULL && strncmp(description, "{{", 2) == 0)
		loader_note(loader, doc_get(object, "description"),
					"A description that dbt fills in is left out; its manifest has the text.");
	else
		row_set(row, "description", description);
	row_set_strings(row, "synonyms", read_strings(loader, meta, "synonyms"));
	return true;
}

static void
add_filter(Loader *loader, Doc *row, const Doc *filter)
{
	const Doc *template = doc_get(filter, "where_sql_template");
	Doc *holder = doc_object();
	Doc *filters = doc_get(row, "filters");
	const char *text;

	doc_set(holder, "filter", template ? template : filter);
	text = read_text(loader, holder, "filter");
	if (text == NULL || strings_contain(doc_strings(filters), text))
		return;
	if (filters == NULL)
		filters = doc_set(row, "filters", doc_array());
	doc_append(filters, placed_at(doc_string(text), filter));
}

void
row_add_filters(Loader *loader, Doc *row, const Doc *object, const char *key)
{
	const Doc *value = doc_get(object, key);
	const Doc *manifest_form = doc_get(value, "where_filters");

	foreach_ptr (Doc, filter, doc_as_list(manifest_form ? manifest_form : value))
		add_filter(loader, row, filter);
}

/* Stores "7 days" and a manifest's {count, granularity} alike as "7 day". */
void
row_copy_window(Loader *loader, Doc *row, const char *column, const Doc *object, const char *key)
{
	const Doc *value = doc_get(object, key);
	const char *written;
	char *unit;
	long count;

	if (!read_has(object, key))
		return;
	if (doc_get_text(value, "count") != NULL && doc_get_text(value, "granularity") != NULL)
		written =
			psprintf("%s %s", doc_get_text(value, "count"), doc_get_text(value, "granularity"));
	else
		written = value->text ? value->text : "";
	count = strtol(string_lower(written), &unit, 10);
	if (count < 1 || count > MAX_WINDOW_COUNT || unit[0] != ' ' || unit[1] == '\0')
	{
		loader_problem(loader, value,
					   "\"%s\" takes a count from 1 to %d, a space and a grain, as in \"7 days\".",
					   key, MAX_WINDOW_COUNT);
		return;
	}
	unit += strspn(unit, " ");
	if (unit[0] != '\0' && unit[strlen(unit) - 1] == 's' &&
		grain_from_name(pnstrdup(unit, strlen(unit) - 1)) != GRAIN_NONE)
		unit[strlen(unit) - 1] = '\0';
	doc_set(row, column, placed_at(doc_string(psprintf("%ld %s", count, unit)), value));
}

/* An object's config.meta, over its older meta. Both may hold other tools' keys beside these. */
Doc *
shape_meta(Loader *loader, const Doc *object, const char *keys)
{
	const Doc *config = read_mapping(loader, object, "config");
	Doc *meta = row_make(object);

	if (config == NULL && !read_has(object, "meta"))
		return meta;
	read_near_keys(loader, config, "meta enabled");
	foreach_ptr (const char, key, string_split(keys, " "))
	{
		const Doc *value = doc_get(doc_get(config, "meta"), key);

		if (read_has(config, key) && strcmp(key, "tags") != 0)
			loader_problem(loader, doc_get(config, key),
						   "\"%s\" belongs under config.meta. Move it.", key);
		if (value == NULL)
			value = doc_get(doc_get(object, "meta"), key);
		if (value != NULL)
			doc_set(meta, key, value);
	}
	read_near_keys(loader, read_mapping(loader, config, "meta"), keys);
	read_near_keys(loader, read_mapping(loader, object, "meta"), keys);
	return meta;
}

bool
shape_is_enabled(Loader *loader, const Doc *object)
{
	return read_bool(loader, doc_get(object, "config"), "enabled", true);
}

const char *
shape_key(const Doc *object, const char *first, const char *second)
{
	return read_has(object, first) ? first : second;
}
