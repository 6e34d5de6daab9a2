/*
 * settling.c
 *		A histogram of the days from when a row is counted to when it happens.
 *
 * Recent periods have had time for short delays only, and would flatter the figures, so periods
 * younger than the longest delay ever seen are left out.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"

#include "common/errors.h"
#include "compile/scan.h"
#include "warehouse/loads.h"
#include "warehouse/settling.h"

#define MAX_DISTINCT_DELAYS 100000

static Route *
event_route(Layer *layer, const Metric *metric)
{
	Dimension *own = model_dimension(metric->measure.model, metric->event_time);
	List *routes = own ? list_make1(graph_local_route(own, NULL))
					   : graph_resolve(layer, metric->measure.model, metric->event_time);
	Route *route = list_length(routes) == 1 ? linitial(routes) : NULL;

	if (route == NULL || route->fans_out || route->dimension == NULL ||
		route->dimension->grain == GRAIN_NONE || metric->measure.time == NULL)
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("event_time \"%s\" of metric \"%s\" is not one of its times",
							   metric->event_time, metric->naming.name),
						errhint("Name a time dimension of the metric's semantic model.")));
	return route;
}

/* Rows of a delay and its count, the shortest first. */
static Doc *
fetch_delays(Asker *asker, const Metric *metric, Timestamp until)
{
	Scan *scan = scan_open(asker, clearance_unrestricted(), metric->measure.model);
	const char *event = scan_local_time(scan, event_route(asker->layer, metric));
	const char *counted = scan_local_time(scan, graph_local_route(metric->measure.time, NULL));
	const char *filter = scan_metric_filter(scan, metric);
	char *sql;

	if (filter != NULL)
		scan_require(scan, filter);
	scan_require(scan, psprintf("%s IS NOT NULL", event));
	scan_require(scan, psprintf("%s < DATE '%s'", counted, calendar_day_text(until)));
	sql = psprintf("SELECT %s::date - %s::date, count(*) %s GROUP BY 1 ORDER BY 1", event, counted,
				   scan_from_where(scan));
	return warehouse_fetch(asker, scan_statement(scan, sql), MAX_DISTINCT_DELAYS)->rows;
}

static int
delay_of(const Doc *row)
{
	return pg_strtoint32(doc_at(row, 0)->text);
}

static int64
count_of(const Doc *row)
{
	return pg_strtoint64(doc_at(row, 1)->text);
}

/* As percentile_disc. */
static int
percentile(const Doc *delays, int64 total, double fraction)
{
	int64 remaining = (int64) ceil((double) total * fraction);

	foreach_doc (row, delays)
	{
		remaining -= count_of(row);
		if (remaining <= 0)
			return delay_of(row);
	}
	return 0;
}

static Timestamp
old_enough_until(Asker *asker, const Metric *metric, int declared_days)
{
	Feed *feed = metric->measure.model->feed;
	List *all = doc_items(fetch_delays(asker, metric, DT_NOEND));
	int longest = all ? delay_of(llast(all)) : 0;
	TimestampTz loaded_at = asker->now;

	if (feed != NULL)
	{
		(void) loads_read(asker, list_make1(feed), LOADS_EXACT, DIALECT_PLAIN);
		loaded_at = loads_latest(asker, feed);
	}
	return calendar_add(loads_days_ended(asker->layer, loaded_at), -Max(longest, declared_days),
						GRAIN_DAY);
}

static Settling *
measure_rows(Asker *asker, Metric *metric, int declared_days)
{
	Settling *settling = palloc0(sizeof(Settling));
	Doc *delays;

	settling->metric = metric;
	settling->declared_days = declared_days;
	settling->measured_until = old_enough_until(asker, metric, declared_days);
	delays = fetch_delays(asker, metric, settling->measured_until);
	foreach_doc (row, delays)
	{
		settling->rows += count_of(row);
		settling->late_rows += delay_of(row) > declared_days ? count_of(row) : 0;
		settling->longest = delay_of(row);
	}
	settling->median = percentile(delays, settling->rows, 0.5);
	settling->p90 = percentile(delays, settling->rows, 0.9);
	settling->p99 = percentile(delays, settling->rows, 0.99);
	return settling;
}

static List *
measure_inputs(Asker *asker, Metric *metric, int declared_days, List *measured)
{
	check_stack_depth();
	declared_days = Max(declared_days, metric->settling_days);
	foreach_ptr (MetricInput, input, metric->inputs)
		measured = measure_inputs(asker, input->metric, declared_days, measured);
	foreach_ptr (Settling, earlier, measured)
	{
		if (earlier->metric == metric)
			return measured;
	}
	if (metric->kind != METRIC_SIMPLE || metric->event_time == NULL)
		return measured;
	return lappend(measured, measure_rows(asker, metric, declared_days));
}

List *
settling_measure(Asker *asker, Metric *metric)
{
	return measure_inputs(asker, metric, 0, NIL);
}
