/*
 * lookup.c
 *		Row filters whose values come from a table of key-to-value rows.
 *
 * The table is read on every call, so that deleting a row takes effect at once, and as any other
 * warehouse table is, so that naming one gains its author no privilege. The loader has qualified
 * and quoted its name.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "access/lookup.h"
#include "common/strings.h"
#include "warehouse/execute.h"

#define MAX_LOOKUP_VALUES 10000

typedef struct Resolver
{
	Asker *asker;
	const List *keys;
	Doc *fetched; /* values by SQL, since a policy repeats one look-up for each model */
} Resolver;

static char *
lookup_sql(const Doc *lookup, const List *keys)
{
	const char *value = quote_identifier(doc_get_text(lookup, "value"));
	List *literals = NIL;

	foreach_ptr (const char, key, keys)
		literals = lappend(literals, quote_literal_cstr(key));
	return psprintf("SELECT t.%s FROM %s t WHERE t.%s::text IN (%s) AND t.%s IS NOT NULL"
					" GROUP BY 1 ORDER BY 1",
					value, doc_get_text(lookup, "table"),
					quote_identifier(doc_get_text(lookup, "key")), strings_join(literals, ", "),
					value);
}

static Doc *
lookup_values(Resolver *resolver, const Doc *lookup)
{
	const char *sql = lookup_sql(lookup, resolver->keys);
	Doc *values = doc_get(resolver->fetched, sql);
	Rows *rows;

	if (values != NULL)
		return values;
	rows = warehouse_fetch(resolver->asker, warehouse_statement(resolver->asker, sql),
						   MAX_LOOKUP_VALUES);
	values = doc_set(resolver->fetched, sql, doc_array());
	foreach_doc (row, rows->rows)
		doc_append(values, doc_at(row, 0));
	return values;
}

/* NULL if a look-up finds nothing. */
static Doc *
resolve_filters(Resolver *resolver, const Doc *filters)
{
	Doc *resolved = doc_object();

	foreach_doc (filter, filters)
	{
		Doc *lookup = doc_get(filter, "lookup");
		Doc *test = lookup == NULL ? filter : lookup_values(resolver, lookup);

		if (lookup != NULL && doc_items(test) == NIL)
			return NULL;
		doc_set(resolved, filter->key, test);
	}
	return resolved;
}

static bool
has_lookup(const Doc *entry)
{
	foreach_ptr (Doc, filters, doc_as_list(entry))
		foreach_doc (filter, filters)
		{
			if (doc_get(filter, "lookup") != NULL)
				return true;
		}
	return false;
}

Doc *
lookup_resolve_rows(Asker *asker, Doc *rows, const List *keys)
{
	Resolver resolver = {asker, keys, doc_object()};
	Doc *resolved = rows;

	foreach_doc (entry, rows)
	{
		Doc *alternatives;

		if (!has_lookup(entry))
			continue;
		if (resolved == rows)
			resolved = doc_copy(rows);
		alternatives = doc_set(resolved, entry->key, doc_array());
		foreach_ptr (Doc, filters, doc_as_list(entry))
		{
			Doc *alternative = resolve_filters(&resolver, filters);

			if (alternative != NULL)
				doc_append(alternatives, alternative);
		}
	}
	return resolved;
}
