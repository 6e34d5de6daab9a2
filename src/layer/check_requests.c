/*
 * check_requests.c
 *		That feeds answer, and that every metric, saved query and term works as a request.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "layer/check.h"
#include "warehouse/loads.h"

/* Clocks differ a little, but a load time that is further ahead was read in the wrong zone. */
#define CLOCK_SLACK_USECS (10 * USECS_PER_MINUTE)

typedef struct Trial
{
	Check *check;
	const char *object;
	void *subject;
} Trial;

static void
read_feed(void *argument)
{
	const Trial *trial = argument;
	Check *check = trial->check;
	TimestampTz loaded_at;

	loads_read(check->asker, list_make1(trial->subject), LOADS_EXACT, DIALECT_PLAIN);
	loaded_at = loads_latest(check->asker, trial->subject);
	if (TIMESTAMP_IS_NOBEGIN(loaded_at))
		check_report(
			check, SEVERITY_WARNING, trial->object,
			"It has no load time, so every period is stale. Load it, or correct loaded_at.");
	else if (loaded_at > Max(GetCurrentTimestamp(), check->asker->now) + CLOCK_SLACK_USECS)
		check_report(check, SEVERITY_WARNING, trial->object,
					 "Its last load is in the future, so periods pass as complete too soon. A "
					 "timestamp without zone is read as UTC: convert it in a query.");
}

static bool
has_metrics(const Layer *layer, const Model *model)
{
	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric->measure.model == model)
			return true;
	}
	return false;
}

void
check_feeds(Check *check)
{
	foreach_ptr (Feed, feed, check->layer->feeds)
	{
		if (!feed->is_static)
			check_attempt(check, feed->name, read_feed, &(Trial){check, feed->name, feed});
	}
	foreach_ptr (Model, model, check->layer->models)
	{
		if (model->feed == NULL && has_metrics(check->layer, model))
			check_report(check, SEVERITY_WARNING, model->naming.name,
						 "It follows no feed, so a half-loaded period cannot be told from a whole "
						 "one. List it under a feed, a static one if it never changes.");
	}
}

static void
report_refusal(Trial *trial, Validation validation)
{
	if (validation.decline != NULL)
		check_report(trial->check, SEVERITY_ERROR, trial->object, "%s", validation.decline->reason);
	foreach_ptr (Problem, problem, validation.problems)
		check_report(trial->check, SEVERITY_ERROR, trial->object, "%s", problem->message);
}

/* Every row is read and aggregated, though only one comes back. */
static void
run_request(void *argument)
{
	Trial *trial = argument;
	Asker *asker = trial->check->asker;
	Doc *request = doc_copy(trial->subject);
	Validation validation;

	doc_set(request, "limit", doc_int(1));
	doc_remove(request, "ties");
	validation = request_validate(asker, request);
	if (validation.frame == NULL)
		report_refusal(trial, validation);
	else
		warehouse_fetch(asker, compile_frame(asker, validation.frame, false), 1);
}

static Doc *
with_metric(Doc *request, const Metric *metric)
{
	doc_append(doc_set(request, "metrics", doc_array()), doc_string(metric->naming.name));
	return request;
}

/* By time where it has one, since offsets and windows need that. */
static void
check_metric(Check *check, Metric *metric)
{
	Trial trial = {check, metric->naming.name, with_metric(doc_object(), metric)};
	int errors = list_length(check->findings[SEVERITY_ERROR]->items);
	bool has_time = true;

	foreach_ptr (Metric, leaf, metric_leaves(metric))
		has_time = has_time && leaf->measure.time != NULL;
	if (has_time)
		doc_set(trial.subject, "group_by", doc_from_strings(list_make1("metric_time")));
	check_attempt(check, trial.object, run_request, &trial);
	if (list_length(check->findings[SEVERITY_ERROR]->items) > errors)
		check->broken = lappend(check->broken, metric);
}

/* Simple metrics go first, so that a fault is reported where it is and not in all that uses it. */
void
check_metrics(Check *check)
{
	for (MetricKind kind = METRIC_SIMPLE; kind <= METRIC_CONVERSION; kind++)
	{
		foreach_ptr (Metric, metric, check->layer->metrics)
		{
			if (metric->kind == kind && !metric->is_private &&
				!check_metric_is_broken(check, metric))
				check_metric(check, metric);
		}
	}
}

/* A term that names no metric must work with at least one. */
static void
validate_term(void *argument)
{
	Trial *trial = argument;
	Asker *asker = trial->check->asker;
	Validation nearest = {0};

	if (doc_get(trial->subject, "metrics") != NULL)
	{
		report_refusal(trial, request_validate(asker, trial->subject));
		return;
	}
	foreach_ptr (Metric, metric, access_metrics(asker))
	{
		Validation validation =
			request_validate(asker, with_metric(doc_copy(trial->subject), metric));

		CHECK_FOR_INTERRUPTS();
		if (validation.frame != NULL)
			return;
		if (nearest.problems == NIL ||
			(validation.problems != NIL &&
			 string_equal(((Problem *) linitial(validation.problems))->code, "unknown_value")))
			nearest = validation;
	}
	report_refusal(trial, nearest);
}

void
check_requests(Check *check)
{
	foreach_ptr (SavedQuery, query, check->layer->saved_queries)
		check_attempt(check, query->naming.name, run_request,
					  &(Trial){check, query->naming.name, query->request});
	foreach_ptr (Term, term, check->layer->terms)
	{
		if (term->means != NULL)
			check_attempt(check, linitial(term->phrases), validate_term,
						  &(Trial){check, linitial(term->phrases), term->means});
	}
}
