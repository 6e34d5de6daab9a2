/*
 * warehouse.c
 *		The entry points about feeds, and about what is kept from their loads.
 */
#include "postgres.h"

#include "answer/call.h"
#include "api/arguments.h"
#include "warehouse/loads.h"
#include "warehouse/lookup.h"
#include "warehouse/report.h"
#include "warehouse/rollups.h"
#include "warehouse/settling.h"
#include "warehouse/waiver.h"

PG_FUNCTION_INFO_V1(metric_freshness);
PG_FUNCTION_INFO_V1(metric_measure_settling);
PG_FUNCTION_INFO_V1(metric_refresh);
PG_FUNCTION_INFO_V1(metric_propose_rollups);
PG_FUNCTION_INFO_V1(metric_plan);
PG_FUNCTION_INFO_V1(assume_loads);
PG_FUNCTION_INFO_V1(is_reading_rollups);

static Asker *
owner_as_asker(void)
{
	access_require_owner();
	return access_current_asker(NULL);
}

/* Those behind the metrics that the asker can ask for. */
static List *
visible_feeds(Asker *asker)
{
	Reads reads = {0};
	List *feeds = NIL;

	if (asker->is_owner)
		return asker->layer->feeds;
	foreach_ptr (Metric, metric, access_metrics(asker))
		reads_add_metric(&reads, asker->layer, metric);
	foreach_ptr (Feed, feed, asker->layer->feeds)
	{
		foreach_ptr (Model, model, reads.models)
		{
			if (model->feed == feed)
				feeds = list_append_unique_ptr(feeds, feed);
		}
	}
	return feeds;
}

static void
list_feeds(Answer *answer, const Doc *unused)
{
	Asker *asker = answer->asker;
	List *feeds = visible_feeds(asker);
	Doc *rows = doc_set(answer->evidence, "rows", doc_array());

	(void) loads_read(asker, feeds, LOADS_EXACT, DIALECT_PLAIN);
	foreach_ptr (Feed, feed, feeds)
	{
		TimestampTz loaded_at = loads_assumed(asker, feed);
		Timestamp until = loads_days_ended(asker->layer, loaded_at);
		Timestamp today = loads_days_ended(asker->layer, asker->now);
		Doc *row = doc_append(rows, doc_array());

		doc_append(row, doc_string(feed->name));
		doc_append(row, report_instant(loaded_at));
		doc_append(row, doc_string(report_last_day(until)));
		doc_append(row, TIMESTAMP_NOT_FINITE(until)
							? doc_null()
							: doc_int(Max(today - until, 0) / USECS_PER_DAY));
		doc_append(row, doc_bool(feed->is_static));
	}
}

Datum
metric_freshness(PG_FUNCTION_ARGS)
{
	return return_listing(fcinfo, list_feeds, NULL);
}

static Metric *
named_metric(const Asker *asker, const char *name)
{
	Metric *metric = layer_metric(asker->layer, name);

	if (metric == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("metric \"%s\" does not exist", name),
				 errhint("metric_list() gives the layer's metrics.")));
	return metric;
}

static Doc *
settling_row(const Settling *settling)
{
	Doc *row = doc_array();

	doc_append(row, doc_string(settling->metric->naming.name));
	doc_append(row, doc_int(settling->declared_days));
	doc_append(row, doc_string(report_last_day(settling->measured_until)));
	doc_append(row, doc_int(settling->rows));
	if (settling->rows == 0)
		return row;
	doc_append(row, doc_int(settling->median));
	doc_append(row, doc_int(settling->p90));
	doc_append(row, doc_int(settling->p99));
	doc_append(row, doc_int(settling->longest));
	doc_append(row,
			   doc_number(psprintf("%g", (double) settling->late_rows / (double) settling->rows)));
	return row;
}

Datum
metric_measure_settling(PG_FUNCTION_ARGS)
{
	Asker *asker = owner_as_asker();
	Metric *metric = named_metric(asker, argument_text(fcinfo, 0, "metric"));
	Doc *rows = doc_array();

	foreach_ptr (Settling, settling, settling_measure(asker, metric))
		doc_append(rows, settling_row(settling));
	if (doc_items(rows) == NIL)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("metric \"%s\" has no event_time to measure delays by", metric->naming.name),
			 errhint("Under config.meta of the simple metric, set event_time to the time "
					 "dimension on which its rows happen.")));
	return return_rows(fcinfo, rows);
}

Datum
metric_refresh(PG_FUNCTION_ARGS)
{
	bool rebuild = DatumGetBool(argument_datum(fcinfo, 0, "rebuild"));
	Doc *rows = doc_array();
	Asker *asker;
	char *detail;

	access_require_owner();

	/* The lock that this takes also makes refreshes wait for each other. */
	lookup_discard_all();
	asker = access_current_asker(NULL);
	detail = psprintf("%d dimensions held in full", values_refresh(asker));
	doc_append(rows, doc_from_strings(list_make3("value index", "rebuilt", detail)));
	rollups_refresh(asker, rebuild, rows);
	return return_rows(fcinfo, rows);
}

Datum
metric_propose_rollups(PG_FUNCTION_ARGS)
{
	return return_rows(fcinfo, rollups_propose(owner_as_asker()));
}

static void
explain_request(Answer *answer, const Doc *request)
{
	Statement *statement;

	if (!answer_admit_request(answer, request))
		return;
	statement = compile_frame(answer->asker, answer->frame, false);
	doc_set(answer->evidence, "rows", doc_from_strings(warehouse_plan(answer->asker, statement)));
}

/* Unlike a plain EXPLAIN of metric_sql, this plans under the settings that a request runs with. */
Datum
metric_plan(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin(NULL, NULL);

	access_require_owner();
	call_attempt(answer, explain_request, argument_request(fcinfo, 0));
	call_require_answer(answer);
	return return_rows(fcinfo, doc_get(answer->evidence, "rows"));
}

Datum
assume_loads(PG_FUNCTION_ARGS)
{
	loads_assume(owner_as_asker()->layer, argument_options(fcinfo, 0));
	PG_RETURN_VOID();
}

Datum
is_reading_rollups(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(waiver_is_active());
}
