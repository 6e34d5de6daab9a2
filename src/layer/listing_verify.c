/*
 * listing_verify.c
 *		The loader's checks of tables, relationships, hints and skills. Whether the tables and
 *		columns exist is for metric_check.
 */
#include "postgres.h"

#include "common/strings.h"
#include "guard/expression.h"
#include "layer/listing.h"

static void
qualify(Loader *loader, Doc *entry, const char *key)
{
	TableName table;

	if (doc_get_text(entry, key) != NULL && read_table(loader, entry, key, &table))
	{
		doc_get(entry, key)->kind = DOC_STRING;
		doc_get(entry, key)->text = table_name_sql(table);
	}
}

/* ref() and the load's schema options mean something only during the load. */
void
listing_qualify_tables(Loader *loader, const char *section, Doc *entry)
{
	if (strcmp(section, "tables") == 0)
		qualify(loader, entry, "table");
	if (strcmp(section, "relationships") != 0)
		return;
	qualify(loader, entry, "from");
	qualify(loader, entry, "to");
}

static ListedTable *
read_listed(Loader *loader, Layer *layer, const Doc *where, const char *name)
{
	List *known = NIL;

	foreach_ptr (ListedTable, table, listing_of(layer)->tables)
	{
		if (string_equal(table_name_sql(table->name), name))
			return table;
		known = lappend(known, table_name_sql(table->name));
	}
	if (name != NULL)
		loader_unknown(loader, where, "listed table", name, known);
	return NULL;
}

/* The guard proves a filter from a statement's conditions one column at a time. */
static void
verify_required_filter(Loader *loader, Layer *layer, const Doc *filter)
{
	const char *problem = NULL;
	const Expression *expression;
	List *columns = NIL;

	if (!read_keys(loader, filter, "a required filter", "sql* for") ||
		!read_text(loader, filter, "sql"))
		return;
	expression = expression_parse(doc_get_text(filter, "sql"), SOURCE_REQUEST, &problem);
	foreach_ptr (Reference, reference, expression ? expression->references : NIL)
		columns = strings_append_unique(columns,
										reference->kind == REFERENCE_COLUMN ? reference->name : "");
	if (expression == NULL)
		loader_problem(loader, filter, "%s", problem);
	else if (list_length(columns) != 1 || strings_contain(columns, ""))
		loader_problem(loader, filter,
					   "A required filter tests one column, with no template. Write one for each.");
	foreach_ptr (const char, name, read_strings(loader, filter, "for"))
	{
		List *parts = listing_split_name(name, 3);

		if (parts != NIL)
			(void) read_listed(loader, layer, filter,
							   table_name_sql((TableName){linitial(parts), lsecond(parts)}));
		else if (strchr(name, '.') != NULL)
			loader_problem(loader, filter, "\"%s\" must be a column, or schema.table.column.",
						   name);
	}
}

static void
verify_feed(Loader *loader, const Layer *layer, const Doc *entry)
{
	const char *name = read_text(loader, entry, "feed");
	List *known = NIL;

	foreach_ptr (Feed, feed, layer->feeds)
		known = strings_append(known, feed->name);
	if (name != NULL && !strings_contain(known, name))
		loader_unknown(loader, doc_get(entry, "feed"), "feed", name, known);
}

void
listing_verify_table(Loader *loader, Layer *layer, const Doc *entry)
{
	const ListedTable *table;

	if (!read_keys(loader, entry, "a table",
				   "table* description synonyms domains key time feed hide columns "
				   "required_filters generated_sql"))
		return;
	table = read_listed(loader, layer, entry, read_text(loader, entry, "table"));
	if (table != NULL && table->entry != entry)
		loader_problem(loader, entry, "The table %s is listed twice. Merge the two entries.",
					   table_name_sql(table->name));
	(void) read_text(loader, entry, "description");
	if (!doc_is(doc_get(entry, "time"), DOC_BOOL))
		(void) read_text(loader, entry, "time");
	(void) read_bool(loader, entry, "generated_sql", true);
	foreach_ptr (const char, key, string_split("synonyms domains key hide", " "))
		(void) read_strings(loader, entry, key);
	verify_feed(loader, layer, entry);
	foreach_doc (column, read_mapping(loader, entry, "columns"))
	{
		if (!read_keys(loader, column, "a column", "description synonyms values additive"))
			continue;
		(void) read_bool(loader, column, "additive", true);
		(void) read_text(loader, column, "description");
		(void) read_strings(loader, column, "synonyms");
		(void) read_strings(loader, column, "values");
	}
	if (read_has(entry, "required_filters") &&
		!doc_is(doc_get(entry, "required_filters"), DOC_ARRAY))
		loader_problem(loader, entry, "\"required_filters\" takes a list. Start each with a dash.");
	else
		foreach_doc (filter, doc_get(entry, "required_filters"))
			verify_required_filter(loader, layer, filter);
}

void
listing_verify_relationship(Loader *loader, Layer *layer, const Doc *entry)
{
	const ListedTable *to;
	List *key;

	if (!read_keys(loader, entry, "a relationship", "from* columns* to* key"))
		return;
	(void) read_listed(loader, layer, entry, read_text(loader, entry, "from"));
	to = read_listed(loader, layer, entry, read_text(loader, entry, "to"));
	key = read_strings(loader, entry, "key");
	if (key == NIL && to != NULL && to->keys != NIL)
		key = linitial(to->keys);
	if (to != NULL && list_length(key) != list_length(read_strings(loader, entry, "columns")))
		loader_problem(loader, entry,
					   "The columns do not match the key of %s. Give \"key\" one name for each.",
					   table_name_sql(to->name));
}

static void
verify_advice(Loader *loader, Layer *layer, const Doc *entry)
{
	List *known = NIL;

	foreach_ptr (ListedTable, table, listing_of(layer)->tables)
		foreach_ptr (const char, domain, table->domains)
			known = strings_append_unique(known, domain);
	foreach_ptr (const char, domain, read_strings(loader, entry, "domains"))
	{
		if (!strings_contain(known, domain))
			loader_unknown(loader, doc_get(entry, "domains"), "domain", domain, known);
	}
	if (read_text(loader, entry, "approved_by") == NULL)
		loader_note(loader, entry, "No model is shown this until it has \"approved_by\".");
}

void
listing_verify_hint(Loader *loader, Layer *layer, const Doc *entry)
{
	if (!read_keys(loader, entry, "a hint", "text* domains* approved_by"))
		return;
	(void) read_text(loader, entry, "text");
	verify_advice(loader, layer, entry);
}

void
listing_verify_skill(Loader *loader, Layer *layer, const Doc *entry)
{
	if (!read_keys(loader, entry, "a skill", "name* phrases* steps* domains* approved_by"))
		return;
	(void) read_strings(loader, entry, "phrases");
	(void) read_strings(loader, entry, "steps");
	verify_advice(loader, layer, entry);
}
