/*
 * embedding.c
 *		Metrics' vectors, fetched once for each version of the layer and each embedding model.
 *
 * They are kept in a table for all connections, and in this backend for speed and for transactions
 * that cannot write. A metric's text is sent only when an asker who sees the metric needs it.
 */
#include "postgres.h"

#include <math.h>

#include "utils/memutils.h"

#include "common/catalog.h"
#include "common/strings.h"
#include "model/embedding.h"
#include "model/provider.h"
#include "model/quota.h"
#include "model/relevance.h"
#include "model/settings.h"

#define BATCH_SIZE 64

typedef struct Vector
{
	int length;
	float elements[FLEXIBLE_ARRAY_MEMBER];
} Vector;

typedef struct VectorCache
{
	MemoryContext context;
	const char *version; /* of the layer and the embedding model together; NULL while loading */
	Vector **vectors;	 /* by Metric.index; NULL until fetched */
} VectorCache;

typedef struct Search
{
	Asker *asker;
	const char *query;
	List *ranked;
} Search;

static VectorCache cache;

static Vector *
vector_from_doc(const Doc *numbers, MemoryContext context)
{
	int length = list_length(doc_items(numbers));
	Vector *vector =
		MemoryContextAlloc(context, offsetof(Vector, elements) + length * sizeof(float));

	vector->length = length;
	foreach_doc (number, numbers)
		vector->elements[foreach_current_index(number)] = strtof(number->text, NULL);
	return vector;
}

static double
cosine(const Vector *a, const Vector *b)
{
	double product = 0;
	double a_squared = 0;
	double b_squared = 0;

	if (a->length != b->length)
		model_unavailable("its embeddings differ in length",
						  "Give each embedding model a name of its own.");
	for (int i = 0; i < a->length; i++)
	{
		product += (double) a->elements[i] * b->elements[i];
		a_squared += (double) a->elements[i] * a->elements[i];
		b_squared += (double) b->elements[i] * b->elements[i];
	}
	product /= sqrt(a_squared * b_squared);
	return isfinite(product) ? product : 0;
}

static void
load_cache(const Layer *layer)
{
	const char *version = string_fingerprint(psprintf(
		"%s %s %s", layer->version, model_settings.embedding.url, model_settings.embedding.name));
	Doc *rows;

	if (string_equal(cache.version, version))
		return;
	cache.version = NULL;
	if (cache.context == NULL)
		cache.context = AllocSetContextCreate(TopMemoryContext, "metric_agent embeddings",
											  ALLOCSET_DEFAULT_SIZES);
	MemoryContextReset(cache.context);
	cache.vectors =
		MemoryContextAllocZero(cache.context, list_length(layer->metrics) * sizeof(Vector *));
	rows = catalog_run(
		"SELECT metric, vector FROM metric_agent.embeddings WHERE version = $1 #>> '{}'",
		doc_string(version));
	foreach_doc (row, rows)
	{
		Metric *metric = layer_metric(layer, doc_get_text(row, "metric"));

		if (metric != NULL)
			cache.vectors[metric->index] = vector_from_doc(doc_get(row, "vector"), cache.context);
	}
	cache.version = MemoryContextStrdup(cache.context, version);
}

/* Neither statement waits for another transaction: the table has no key, and twins do no harm. */
static void
store(const Doc *vectors)
{
	Doc *argument = doc_object();

	doc_set_string(argument, "version", cache.version);
	doc_set(argument, "vectors", vectors);
	catalog_run("DELETE FROM metric_agent.embeddings WHERE ctid = ANY (ARRAY("
				"SELECT ctid FROM metric_agent.embeddings WHERE version <> $1 ->> 'version' "
				"FOR UPDATE SKIP LOCKED))",
				argument);
	catalog_run("INSERT INTO metric_agent.embeddings (version, metric, vector) "
				"SELECT $1 ->> 'version', key, value FROM jsonb_each($1 -> 'vectors')",
				argument);
}

static void
fetch_batch(const List *batch)
{
	Doc *by_name = doc_object();
	List *texts = NIL;
	List *vectors;

	foreach_ptr (Ranked, entry, batch)
		texts = lappend(texts, psprintf("%s. %s", entry->title, entry->body));
	vectors = provider_embed(texts);
	foreach_ptr (Ranked, entry, batch)
	{
		Metric *metric = entry->item;
		Doc *numbers = list_nth(vectors, foreach_current_index(entry));

		cache.vectors[metric->index] = vector_from_doc(numbers, cache.context);
		doc_set(by_name, metric->naming.name, numbers);
	}
	if (catalog_is_writable())
		store(by_name);
}

static Vector *
cached_vector(const Ranked *entry)
{
	return cache.vectors[((const Metric *) entry->item)->index];
}

static void
score_by_meaning(void *argument)
{
	Search *search = argument;
	List *missing = NIL;
	Vector *query;

	quota_spend(search->asker->role);
	query = vector_from_doc(linitial(provider_embed(strings_append(NIL, search->query))),
							CurrentMemoryContext);
	load_cache(search->asker->layer);
	foreach_ptr (Ranked, entry, search->ranked)
	{
		if (cached_vector(entry) == NULL)
			missing = lappend(missing, entry);
	}
	for (; missing != NIL; missing = list_copy_tail(missing, BATCH_SIZE))
		fetch_batch(list_copy_head(missing, BATCH_SIZE));
	foreach_ptr (Ranked, entry, search->ranked)
		entry->score = cosine(query, cached_vector(entry));
}

List *
embedding_rank(Answer *answer, const List *ranked, const char *query)
{
	Search search = {.asker = answer->asker, .query = query};
	ErrorData *error;

	if (model_settings.embedding.url[0] == '\0' || query[0] == '\0')
		return NIL;
	foreach_ptr (Ranked, entry, ranked)
		search.ranked = relevance_add(search.ranked, entry->item, entry->title, entry->body);
	error = attempt(score_by_meaning, &search);
	answer_note_step(answer, "embeddings", error == NULL ? "done" : "unavailable", NULL);
	if (error != NULL)
	{
		ereport(LOG_SERVER_ONLY,
				errmsg("metrics are ranked without embeddings: %s", error->message));
		return NIL;
	}
	relevance_sort(search.ranked);
	return search.ranked;
}
