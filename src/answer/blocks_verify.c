/*
 * blocks_verify.c
 *		The loader's checks of a block. Whether it runs is for metric_check.
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "common/catalog.h"
#include "common/strings.h"
#include "guard/statement.h"

#define WORDING_KEYS "measure grain filters assumes shape"

static void
verify_dimension(Loader *loader, const Layer *layer, const Doc *where, const char *name)
{
	List *known = NIL;

	foreach_ptr (Dimension, dimension, layer->dimensions)
		known = strings_append(known, graph_local_route(dimension, NULL)->name);
	if (!strings_contain(known, name))
		loader_unknown(loader, where, "dimension", name, known);
}

static void
verify_parameters(Loader *loader, const Layer *layer, const Doc *entry, bool has_request)
{
	List *taken = NIL;

	if (read_has(entry, "parameters") && !doc_is(doc_get(entry, "parameters"), DOC_ARRAY))
	{
		loader_problem(loader, entry, "\"parameters\" takes a list. Start each with a dash.");
		return;
	}
	foreach_doc (parameter, doc_get(entry, "parameters"))
	{
		const char *name;
		const char *type;
		const char *dimension;

		if (!read_keys(loader, parameter, "a parameter", "name* type* dimension optional"))
			continue;
		name = read_text(loader, parameter, "name");
		type = read_choice(loader, parameter, "type", "period value limit");
		dimension = read_text(loader, parameter, "dimension");
		(void) read_bool(loader, parameter, "optional", false);
		if (name == NULL || type == NULL)
			continue;
		doc_get(parameter, "type")->text = type;
		if ((strcmp(type, "value") == 0) != (dimension != NULL))
			loader_problem(loader, parameter, "A value, and only a value, needs \"dimension\".");
		else if (dimension != NULL && !has_request)
			verify_dimension(loader, layer, parameter, dimension);
		if (strings_contain(taken, name) ||
			strings_contain(taken, psprintf(" %s", dimension ? dimension : type)))
			loader_problem(loader, parameter,
						   "Another parameter has this name or this job. Drop one.");
		taken = lappend(strings_append(taken, name), psprintf(" %s", dimension ? dimension : type));
	}
}

static void
verify_request(Loader *loader, const Layer *layer, const Doc *entry)
{
	const char *saved = read_text(loader, entry, "saved_query");
	const Doc *request = read_mapping(loader, entry, "request");
	List *known = NIL;

	foreach_ptr (SavedQuery, query, layer->saved_queries)
		known = strings_append(known, query->naming.name);
	if (saved != NULL && !strings_contain(known, saved))
		loader_unknown(loader, entry, "saved query", saved, known);
	if (saved != NULL && request != NULL)
		loader_problem(loader, entry, "A block has \"request\" or \"saved_query\". Drop one.");
	if (request == NULL)
		return;
	(void) read_mapping(loader, request, "filters");
	known = NIL;
	foreach_ptr (Metric, metric, layer->metrics)
		known = strings_append(known, metric->naming.name);
	foreach_ptr (const char, name, read_strings(loader, request, "metrics"))
	{
		if (!strings_contain(known, name))
			loader_unknown(loader, request, "metric", name, known);
	}
}

static void
verify_declaration(Loader *loader, const Layer *layer, const Doc *entry)
{
	if (read_strings(loader, entry, "measure") == NIL || !read_has(entry, "sql"))
		loader_problem(loader, entry,
					   "A block needs \"request\", \"saved_query\", or \"sql\" with \"measure\".");
	(void) read_strings(loader, entry, "grain");
	(void) read_mapping(loader, entry, "shape");
	foreach_doc (filter, read_mapping(loader, entry, "filters"))
		verify_dimension(loader, layer, filter, filter->key);
	foreach_doc (filter, read_mapping(loader, entry, "assumes"))
		verify_dimension(loader, layer, filter, filter->key);
}

static void
verify_sql(Loader *loader, const Doc *entry)
{
	const char *sql = read_text(loader, entry, "sql");
	RawNames names = {0};
	const Problem *problem = sql ? statement_check_text(sql, &names) : NULL;
	const char *unused = sql && !problem ? block_unused_parameter(entry, &names) : NULL;

	if (problem != NULL)
		loader_problem(loader, doc_get(entry, "sql"), "%s", problem->message);
	if (unused != NULL)
		loader_problem(loader, doc_get(entry, "sql"), "%s", unused);
}

const char *
block_unused_parameter(const Doc *definition, const RawNames *names)
{
	int count = 0;

	foreach_doc (parameter, doc_get(definition, "parameters"))
		count += string_equal(doc_get_text(parameter, "type"), "period") ? 2 : 1;
	if (bms_equal(names->parameters, count > 0 ? bms_add_range(NULL, 1, count) : NULL))
		return NULL;
	return psprintf("The SQL must use each of its %d arguments, from $1 on, and no other. A period "
					"is two: its first day, and the day after its last.",
					count);
}

void
blocks_verify(Loader *loader, Layer *layer, const Doc *entry)
{
	static const char *const is_reviewed =
		"SELECT FROM metric_agent.blocks WHERE origin = 'review' AND name = $1 #>> '{}'";
	bool has_request = read_has(entry, "request") || read_has(entry, "saved_query");

	if (!read_keys(
			loader, entry, "a block",
			"name* owner* description questions parameters request saved_query sql " WORDING_KEYS))
		return;
	if (catalog_run(is_reviewed, doc_string(read_text(loader, entry, "name")))->items != NIL)
		loader_problem(
			loader, entry,
			"A reviewed draft has this name. Reject it with metric_review(), or rename this.");
	(void) read_text(loader, entry, "owner");
	(void) read_text(loader, entry, "description");
	(void) read_strings(loader, entry, "questions");
	verify_parameters(loader, layer, entry, has_request);
	verify_sql(loader, entry);
	if (!has_request)
	{
		verify_declaration(loader, layer, entry);
		return;
	}
	verify_request(loader, layer, entry);
	foreach_ptr (const char, key, string_split(WORDING_KEYS, " "))
	{
		if (read_has(entry, key))
			loader_problem(loader, entry, "The request declares this block's \"%s\". Drop the key.",
						   key);
	}
}
