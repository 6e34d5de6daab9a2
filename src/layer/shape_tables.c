/*
 * shape_tables.c
 *		The ways that files name a table: SQL, node_relation, and dbt's ref() and source().
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/varlena.h"

#include "common/strings.h"
#include "layer/shapes.h"

/* The parts of a dotted name, folded and unquoted as SQL would; NIL if it is not one. */
static List *
identifiers(const char *written)
{
	List *parts;

	if (written == NULL || !SplitIdentifierString(pstrdup(written), '.', &parts) ||
		strings_contain(parts, ""))
		return NIL;
	return parts;
}

const char *
shape_column_name(const char *written)
{
	List *parts = identifiers(written);

	return list_length(parts) == 1 ? linitial(parts) : written;
}

static const char *
mapped_schema(const Loader *loader, const char *schema)
{
	const char *mapped = doc_get_text(loader->schema_map, schema);

	return mapped ? mapped : schema;
}

/* A policy's schema.table.column must follow its table to the mapped schema. */
const char *
shape_mapped_column(const Loader *loader, const char *name)
{
	List *parts = identifiers(name);

	if (list_length(parts) != 3 || doc_get_text(loader->schema_map, linitial(parts)) == NULL)
		return name;
	return psprintf(
		"%s.%s", quote_qualified_identifier(mapped_schema(loader, linitial(parts)), lsecond(parts)),
		quote_identifier(lthird(parts)));
}

static bool
in_default_schema(Loader *loader, const Doc *where, const char *name, TableName *table)
{
	if (loader->schema == NULL)
		loader_problem(loader, where,
					   "Nothing says which schema holds \"%s\". Pass it in the load's options, as "
					   "in {\"schema\": \"public\"} or --schema public.",
					   name);
	*table = (TableName){loader->schema ? loader->schema : "public", name};
	return true;
}

bool
shape_dbt_table(Loader *loader, const Doc *where, const char *model, TableName *table)
{
	foreach_ptr (Doc, entry, loader->dbt_aliases)
	{
		if (string_equal(doc_get_text(entry, "name"), model))
			return in_default_schema(loader, where, doc_get_text(doc_get(entry, "config"), "alias"),
									 table);
	}
	return in_default_schema(loader, where, model, table);
}

/* What stands between the parentheses of a call such as {{ ref('x') }}, by commas; or NIL. */
static List *
call_arguments(const char *text, const char *function)
{
	const char *open = text + strspn(text, "{ ");
	const char *close = strrchr(text, ')');
	List *arguments = NIL;

	if (strncmp(open, function, strlen(function)) != 0)
		return NIL;
	open += strlen(function);
	open += strspn(open, " ");
	if (*open != '(' || close == NULL)
		return NIL;
	foreach_ptr (char, argument, string_split(pnstrdup(open + 1, close - open - 1), ","))
	{
		char *out = argument;

		for (const char *in = argument; *in != '\0'; in++)
		{
			if (strchr("'\" ", *in) == NULL)
				*out++ = *in;
		}
		*out = '\0';
		arguments = lappend(arguments, argument);
	}
	return strings_contain(arguments, "") ? NIL : arguments;
}

/* ref('model'), ref('package', 'model') or ref('model', v=2), which dbt builds as model_v2. */
static const char *
referenced_model(List *arguments)
{
	const char *version = strchr(llast(arguments), '=');

	if (version == NULL || list_length(arguments) == 1)
		return llast(arguments);
	return psprintf("%s_v%s", (char *) list_nth(arguments, list_length(arguments) - 2),
					version + 1);
}

static const DbtSource *
unless_templated(Loader *loader, const DbtSource *source)
{
	if (strstr(source->table.schema, "{{") == NULL && strstr(source->table.name, "{{") == NULL)
		return source;
	loader_problem(loader, source->entry,
				   "Jinja in this source's schema or identifier is not run. Where the layer uses "
				   "the source, name its table instead, as schema.table.");
	return NULL;
}

const DbtSource *
shape_dbt_source(Loader *loader, const Doc *call)
{
	List *arguments = call_arguments(call->text, "source");
	List *known = NIL;

	foreach_ptr (DbtSource, source, loader->dbt_sources)
	{
		List *names = list_make2(unconstify(char *, doc_get_text(source->source, "name")),
								 unconstify(char *, doc_get_text(source->entry, "name")));

		if (strings_equal(names, arguments))
			return unless_templated(loader, source);
		known = lappend(known, psprintf("source('%s')", strings_join(names, "', '")));
	}
	loader_unknown(loader, call, "dbt source", call->text, known);
	return NULL;
}

bool
read_table(Loader *loader, const Doc *object, const char *key, TableName *table)
{
	const char *text = read_text(loader, object, key);
	const Doc *where = loader_place(object, key);
	List *parts = text ? call_arguments(text, "ref") : NIL;
	int count;

	if (parts != NIL)
		return shape_dbt_table(loader, where, referenced_model(parts), table);
	if (text != NULL && call_arguments(text, "source") != NIL)
	{
		const DbtSource *source = shape_dbt_source(loader, doc_get(object, key));

		if (source != NULL)
			*table = source->table;
		return source != NULL;
	}
	parts = identifiers(text);
	count = list_length(parts);
	if (count == 1 && strchr(text, '(') == NULL)
		return in_default_schema(loader, where, linitial(parts), table);
	if (count == 2 || count == 3)
	{
		*table = (TableName){mapped_schema(loader, list_nth(parts, count - 2)), llast(parts)};
		return true;
	}
	loader_problem(loader, where, "\"%s\" takes a table, as schema.table or ref('table').", key);
	return false;
}

bool
shape_relation(Loader *loader, const Doc *relation, TableName *table)
{
	const char *schema;
	const char *name;

	if (!read_keys(loader, relation, "a node_relation", "alias schema_name database relation_name"))
		return false;
	if (list_length(identifiers(doc_get_text(relation, "relation_name"))) > 1)
		return read_table(loader, relation, "relation_name", table);
	schema = shape_column_name(read_text(loader, relation, "schema_name"));
	name = shape_column_name(read_text(loader, relation, "alias"));
	if (name == NULL)
	{
		loader_problem(loader, relation, "The node_relation names no table. Put it in \"alias\".");
		return false;
	}
	if (schema == NULL)
		return in_default_schema(loader, relation, name, table);
	*table = (TableName){mapped_schema(loader, schema), name};
	return true;
}

static void
collect_source(Loader *loader, const Doc *source)
{
	const char *schema = doc_get_text(source, shape_key(source, "schema", "name"));

	if (schema == NULL || doc_get_text(source, "name") == NULL)
		return;
	foreach_doc (entry, doc_get(source, "tables"))
	{
		const char *name = doc_get_text(entry, shape_key(entry, "identifier", "name"));
		DbtSource *found;

		if (name == NULL || doc_get_text(entry, "name") == NULL)
			continue;
		found = palloc(sizeof(DbtSource));
		*found = (DbtSource){source, entry, {mapped_schema(loader, schema), name}};
		loader->dbt_sources = lappend(loader->dbt_sources, found);
	}
}

/* These entries are dbt's to check, so whatever is not understood is passed over. */
void
shape_dbt_names(Loader *loader, const Doc *document)
{
	foreach_doc (model, doc_get(document, "models"))
	{
		if (doc_get_text(doc_get(model, "config"), "alias") != NULL)
			loader->dbt_aliases = lappend(loader->dbt_aliases, model);
	}
	foreach_doc (source, doc_get(document, "sources"))
		collect_source(loader, source);
}
