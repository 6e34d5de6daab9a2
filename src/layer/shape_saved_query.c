/*
 * shape_saved_query.c
 *		Saved queries, which are stored as requests.
 */
#include "postgres.h"

#include "common/strings.h"
#include "guard/expression.h"
#include "layer/shapes.h"

/* Items are template calls, or else already the names that a request uses. */
static List *
request_names(Loader *loader, const Doc *params, const char *key)
{
	List *names = NIL;

	foreach_ptr (const char, item, read_strings(loader, params, key))
	{
		const char *problem = NULL;
		const Reference *reference;

		if (strchr(item, '(') == NULL)
			names = strings_append(names, item);
		else if ((reference = template_parse_call(item, &problem)) == NULL)
			loader_problem(loader, doc_get(params, key), "%s", problem);
		else if (reference->kind == REFERENCE_METRIC && strcmp(key, "group_by") == 0)
			loader_problem(loader, doc_get(params, key),
						   "Grouping by the metric \"%s\" is not supported. Filter on it instead.",
						   reference->name);
		else
			names =
				lappend(names, psprintf("%s%s", reference->descending ? "-" : "", reference->name));
	}
	return names;
}

static Doc *
read_request(Loader *loader, const Doc *params)
{
	Doc *request = row_make(params);
	Doc *conditions = doc_object();

	row_set_strings(request, "metrics", read_strings(loader, params, "metrics"));
	row_set_strings(request, "group_by", request_names(loader, params, "group_by"));
	if (request->items == NIL)
		loader_problem(loader, params,
					   "This query asks for nothing. Give it metrics or a group_by.");
	row_add_filters(loader, conditions, params, "where");
	if (read_has(conditions, "filters"))
		doc_set(request, "where", doc_get(conditions, "filters"));
	row_set_strings(request, "order_by", request_names(loader, params, "order_by"));
	if (read_has(params, "limit"))
		doc_set(request, "limit", doc_int(read_int(loader, params, "limit", 0, 0)));
	return request;
}

void
shape_saved_query(Loader *loader, const Doc *query)
{
	const Doc *params = doc_get(query, "query_params");
	Doc *row = row_make(query);

	if (!shape_is_enabled(loader, query) ||
		!read_keys(loader, query, "a saved query",
				   "name* query_params* exports tags description label config meta metadata") ||
		!row_copy_naming(loader, row, query, shape_meta(loader, query, "synonyms")) ||
		!read_keys(loader, params, "query_params", "metrics group_by where order_by limit"))
		return;
	if (read_has(query, "exports"))
		loader_note(loader, doc_get(query, "exports"),
					"Exports are not built; metric_create_view() makes a view of a request.");
	doc_set(row, "request", read_request(loader, params));
	row_add(loader, "saved_queries", row);
}
