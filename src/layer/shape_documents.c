/*
 * shape_documents.c
 *		Sorting documents by their top-level keys. Any may refer to any other, so there are passes.
 */
#include "postgres.h"

#include "common/strings.h"
#include "layer/shapes.h"

#define TOP_LEVEL_KEYS                                                         \
	"semantic_model semantic_models metric metrics saved_query saved_queries " \
	"project_configuration metric_agent"

/* The values of a standalone document's key and of dbt's list for the same. */
static List *
entries(Loader *loader, const Doc *document, const char *single, const char *plural)
{
	List *found = list_copy(read_list(loader, document, plural));

	return read_has(document, single) ? lappend(found, doc_get(document, single)) : found;
}

static void
read_models(Loader *loader, const Doc *document)
{
	if (doc_is(doc_get(document, "semantic_model"), DOC_ARRAY))
	{
		loader_problem(
			loader, doc_get(document, "semantic_model"),
			"\"semantic_model\" takes one model. Use \"semantic_models\" for a list, and "
			"convert an Open Semantic Interchange file with MetricFlow first.");
		return;
	}
	foreach_ptr (Doc, model, entries(loader, document, "semantic_model", "semantic_models"))
		shape_semantic_model(loader, model);
	foreach_doc (model, doc_get(document, "models"))
	{
		shape_dbt_model(loader, model);
		shape_dbt_spine(loader, model);
	}
	if (read_has(document, "project_configuration"))
		shape_project(loader, doc_get(document, "project_configuration"));
}

static void
read_metrics(Loader *loader, const Doc *document)
{
	foreach_ptr (Doc, metric, entries(loader, document, "metric", "metrics"))
		shape_metric(loader, metric, NULL);
	foreach_ptr (Doc, query, entries(loader, document, "saved_query", "saved_queries"))
		shape_saved_query(loader, query);
}

/* dbt_project.yml and other tools' files use the same top-level keys, for settings. */
static bool
is_relevant(const Doc *document)
{
	const Doc *metrics = doc_get(document, "metrics");

	if (doc_is(metrics, DOC_BOOL) || (doc_is(metrics, DOC_OBJECT) && doc_get(metrics, "enabled")))
		return false;
	return document->kind == DOC_OBJECT && doc_get(document, "config-version") == NULL &&
		   doc_get(document, "profile") == NULL;
}

static void
refuse_keys_beside(Loader *loader, const Doc *document, const char *parent, const char *keys)
{
	foreach_ptr (const char, key, string_split(keys, " "))
	{
		if (read_has(document, key))
			loader_problem(loader, doc_get(document, key),
						   "\"%s\" belongs under \"%s\". Indent it there.", key, parent);
	}
}

/* An indentation slip puts keys at the top, where passing over them would drop a filter or policy.
 */
static void
refuse_stray_keys(Loader *loader, const Doc *document)
{
	if (doc_get(document, "metric_agent") || doc_get(doc_at(doc_get(document, "roles"), 0), "role"))
		refuse_keys_beside(loader, document, "metric_agent", shape_agent_keys());
	if (doc_get(document, "metric") != NULL)
		refuse_keys_beside(loader, document, "metric",
						   "name filter time_granularity config meta label description");
	if (doc_get(document, "semantic_model") != NULL)
		refuse_keys_beside(loader, document, "semantic_model",
						   "name primary_entity entities dimensions measures");
}

void
documents_to_rows(Loader *loader)
{
	List *documents = NIL;

	foreach_ptr (Doc, document, loader->documents)
	{
		if (!is_relevant(document))
			continue;
		documents = lappend(documents, document);
		read_near_keys(loader, document, TOP_LEVEL_KEYS);
		refuse_stray_keys(loader, document);
		shape_dbt_names(loader, document);
	}
	foreach_ptr (Doc, document, documents)
		read_models(loader, document);
	shape_sort_measures(loader);
	foreach_ptr (Doc, document, documents)
		read_metrics(loader, document);
	shape_measure_metrics(loader);
	shape_agent_documents(loader, documents);
	shape_source_feeds(loader);
}
