/*
 * receipt.c
 *		What a receipt holds. Its role can read it, so it is as discreet as the answer document.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "answer/call.h"
#include "answer/receipt.h"
#include "common/strings.h"

/* Through jsonb, so that the order of keys makes no difference. */
static const char *
fingerprint_of(const Doc *doc)
{
	Jsonb *jsonb;

	if (doc_is_null(doc))
		return NULL;
	jsonb = doc_to_jsonb(doc);
	return string_fingerprint(JsonbToCString(NULL, &jsonb->root, (int) VARSIZE(jsonb)));
}

static void
add_frame_lineage(Doc *lineage, const Asker *asker, const Frame *frame)
{
	Doc *inputs = doc_set(lineage, "inputs", doc_array());
	Doc *dimensions = doc_set(lineage, "dimensions", doc_array());
	Doc *models = doc_set(lineage, "models", doc_array());

	foreach_ptr (Metric, metric, frame->reads.metrics)
	{
		if (!list_member_ptr(frame->metrics, metric) && access_sees_metric(asker, metric))
			doc_append(inputs, doc_string(metric->naming.name));
	}
	foreach_ptr (Dimension, dimension, frame->reads.dimensions)
	{
		if (access_sees_dimension(asker, dimension))
			doc_append(dimensions, doc_string(psprintf("%s.%s", dimension->model->naming.name,
													   dimension->naming.name)));
	}
	foreach_ptr (Model, model, frame->reads.models)
	{
		Doc *entry = doc_append(models, doc_object());

		doc_set_string(entry, "name", model->naming.name);
		doc_set_string(entry, "feed", model->feed ? model->feed->name : NULL);
	}
}

static void
add_what_was_read(Doc *receipt, const Answer *answer)
{
	Doc *lineage = doc_set(receipt, "lineage", doc_object());
	List *tables = NIL;

	if (answer->frame != NULL)
	{
		Doc *frame = doc_set(receipt, "frame", frame_to_doc(answer->asker, answer->frame));

		doc_set_string(receipt, "frame_fingerprint", fingerprint_of(frame));
		add_frame_lineage(lineage, answer->asker, answer->frame);
	}
	if (answer->statement == NULL)
		return;
	foreach_ptr (TableName, table, answer->statement->tables)
		tables = strings_append_unique(tables, table_name_sql(*table));
	doc_set(lineage, "tables", doc_from_strings(tables));
	doc_set_string(receipt, "sql_fingerprint", string_fingerprint(answer->statement->sql));
}

static Doc *
steps_to_keep(const Answer *answer)
{
	Doc *steps = doc_array();

	foreach_doc (step, answer->steps)
	{
		Doc *kept = doc_append(steps, step);

		if (!provenance_is_open(answer))
			doc_remove(kept, "detail");
	}
	return steps;
}

/* The first run on a copy of the layer pays for reading it, and for filling what hangs on it. */
static bool
is_cold(const Answer *answer)
{
	static uint64 warm_generation = PG_UINT64_MAX;

	if (answer->asker == NULL)
		return true;
	if (answer->asker->layer->generation == warm_generation)
		return false;
	warm_generation = answer->asker->layer->generation;
	return true;
}

Doc *
receipt_build(const Answer *answer, const Doc *document)
{
	const Doc *provenance = doc_get(document, "provenance");
	Doc *receipt = doc_object();

	doc_set_string(receipt, "id", answer->id);
	doc_set(receipt, "created_at",
			doc_from_datum(TimestampTzGetDatum(GetCurrentTimestamp()), false, TIMESTAMPTZOID));
	doc_set(receipt, "role", doc_get(provenance, "role"));
	doc_set(receipt, "on_behalf_of", doc_get(provenance, "on_behalf_of"));
	doc_set_string(receipt, "derived_from", answer->derived_from);
	doc_set_string(receipt, "question", answer->question);
	doc_set(receipt, "status", doc_get(document, "status"));
	doc_set(receipt, "lane", doc_get(document, "lane"));
	doc_set(receipt, "layer_version", doc_get(provenance, "layer_version"));
	doc_set(receipt, "is_cold", doc_bool(is_cold(answer)));
	doc_set(receipt, "total_ms", doc_get(answer->timings, "total_ms"));
	doc_set_string(receipt, "request_fingerprint", fingerprint_of(doc_get(document, "request")));
	if (answer->status == STATUS_ANSWERED)
	{
		doc_set(receipt, "row_count", doc_int(answer->row_count));
		doc_set_string(receipt, "result_fingerprint", answer->result_fingerprint);
	}
	if (provenance_is_open(answer) && answer->status != STATUS_CLARIFY)
		add_what_was_read(receipt, answer);
	doc_set(receipt, "unplaced", doc_from_strings(answer->unplaced));
	doc_set(receipt, "steps", steps_to_keep(answer));
	doc_remove(doc_set(receipt, "document", document), "rows");
	return receipt;
}
