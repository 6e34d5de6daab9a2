/*
 * tools_run.c
 *		What each tool does. None of them shows a model a table, a column or a result's rows.
 */
#include "postgres.h"

#include "common/strings.h"
#include "model/binding.h"
#include "model/describe.h"
#include "model/pack.h"
#include "model/settings.h"

#define MAX_METRICS_LISTED 25
#define MAX_VALUES_LISTED 50
#define MAX_NAMES_SUGGESTED 10

static ToolResult
refusal(const char *code, const char *message, List *allowed)
{
	return (ToolResult){.problems = chat_add_problem(NIL, code, message, allowed)};
}

static Doc *
metric_entry(const Metric *metric)
{
	Doc *entry = doc_object();

	doc_set_string(entry, "name", metric->naming.name);
	doc_set_string(entry, "definition", metric_definition(metric));
	return entry;
}

static ToolResult
list_metrics(Answer *answer, const char *search)
{
	List *metrics = pack_rank_metrics(answer, search != NULL ? search : "");
	Doc *information = doc_object();
	Doc *entries = doc_set(information, "metrics", doc_array());

	foreach_ptr (Metric, metric, list_copy_head(metrics, MAX_METRICS_LISTED))
		doc_append(entries, metric_entry(metric));
	doc_set(information, "total", doc_int(list_length(metrics)));
	return (ToolResult){.information = information};
}

static Doc *
route_entries(Asker *asker, const List *routes)
{
	Doc *entries = doc_array();

	foreach_ptr (Route, route, routes)
	{
		Doc *entry = doc_append(entries, doc_object());
		Doc *values = pack_values(asker, route, MAX_VALUES_LISTED);

		doc_set_string(entry, "name", route->name);
		if (route->dimension != NULL && route->dimension->naming.description != NULL)
			doc_set_string(entry, "description", route->dimension->naming.description);
		if (route->dimension != NULL && route->dimension->grain != GRAIN_NONE)
			doc_set(entry, "is_time", doc_bool(true));
		if (values != NULL)
			doc_set(entry, "values", values);
	}
	return entries;
}

/* A hidden metric gets the same reply as one that does not exist. */
static ToolResult
show_metric(Asker *asker, const char *name)
{
	List *names = NIL;

	foreach_ptr (Metric, metric, access_metrics(asker))
	{
		Doc *information;
		Doc *needing_any;

		names = strings_append(names, metric->naming.name);
		if (!string_equal(metric->naming.name, name))
			continue;
		information = metric_entry(metric);
		doc_set(information, "grains", doc_from_strings(pack_grains(asker->layer)));
		doc_set(information, "dimensions", route_entries(asker, pack_routes(asker, metric, false)));
		needing_any = doc_set(information, "filters_needing_any", doc_array());
		foreach_ptr (Route, route, pack_routes(asker, metric, true))
			doc_append(needing_any, doc_string(route->name));
		return (ToolResult){.information = information};
	}
	return refusal("unknown_metric", "metric must name a metric of the catalog.",
				   strings_nearest(names, name != NULL ? name : "", MAX_NAMES_SUGGESTED));
}

/*
 * If the request cannot be answered, saying why would take the model's reading for granted, so the
 * question stays open.
 */
static ToolResult
ask_to_confirm(Answer *answer, const Frame *frame, const char *as_read)
{
	if (answer_check_request(answer->asker, frame->request).frame == NULL)
		return (ToolResult){.is_left_open = true};
	answer_clarify(answer, psprintf("%s Is that what you mean?", as_read),
				   list_make1(describe_option(frame)));
	return (ToolResult){0};
}

static ToolResult
query_metric(Answer *answer, const Reading *reading, const Proposal *proposal)
{
	Binding binding = binding_check(answer, reading, proposal);
	List *clauses = NIL;
	const char *as_read;

	if (binding.decline != NULL)
	{
		/* Its reason would repeat the model's words, which are not the asker's to learn from. */
		bool names_hidden = binding.decline->kind == DECLINE_FORBIDDEN;

		answer_decline(answer, names_hidden ? access_forbid(answer->asker, NULL) : binding.decline);
		return (ToolResult){0};
	}
	if (binding.frame != NULL && reading != NULL)
		clauses = readings_check(&binding, reading, proposal->readings);
	if (binding.frame == NULL || binding.problems != NIL)
		return (ToolResult){.problems = binding.problems};

	Assert(binding.frame != NULL);
	as_read = psprintf("A language model read %s.", strings_prose(clauses, "and"));
	if (binding.choices != NIL && model_settings.confirm)
		return ask_to_confirm(answer, binding.frame, as_read);
	if (clauses != NIL)
		answer_add_caveat(answer, "model_reading", as_read);
	answer_run_request(answer, binding.frame->request);
	return (ToolResult){0};
}

/* The phrase in quotes if it is the asker's, since nothing else that a model writes is shown. */
static const char *
quote_phrase(const Answer *answer, const char *phrase)
{
	if (phrase == NULL || phrase[0] == '\0' ||
		(answer->question != NULL &&
		 strstr(string_lower(answer->question), string_lower(phrase)) == NULL))
		return "this";
	return psprintf("\"%s\"", phrase);
}

static List *
option_problems(Asker *asker, const Binding *binding)
{
	Decline *decline = binding->decline;

	if (binding->problems != NIL)
		return binding->problems;
	if (binding->frame != NULL)
		decline = answer_check_request(asker, binding->frame->request).decline;
	if (decline == NULL)
		return NIL;
	return chat_add_problem(
		NIL, "unanswerable_option",
		psprintf("It cannot be answered: %s.", decline_kind_name(decline->kind)), NIL);
}

static ToolResult
ask_back(Answer *answer, const Reading *reading, const ToolRequest *call)
{
	List *problems = NIL;
	List *options = NIL;
	List *labels = NIL;

	foreach_ptr (Proposal, proposal, call->proposals)
	{
		Binding binding = binding_check(answer, reading, proposal);
		ClarifyOption *option;

		foreach_ptr (Problem, problem, option_problems(answer->asker, &binding))
			problems = chat_add_problem(
				problems, problem->code,
				psprintf("Option %d: %s", foreach_current_index(proposal) + 1, problem->message),
				problem->allowed);
		if (problems != NIL)
			continue;
		option = describe_option(binding.frame);
		if (!strings_contain(labels, option->label))
			options = lappend(options, option);
		labels = strings_append(labels, option->label);
	}
	if (problems == NIL)
		answer_clarify(
			answer, psprintf("What do you mean by %s?", quote_phrase(answer, call->text)), options);
	return (ToolResult){.problems = problems};
}

static ToolResult
cannot_answer(Answer *answer, const Reading *reading, const ToolRequest *call)
{
	static const char *const reasons[] = {
		[DECLINE_NOT_IN_DATA] = "The semantic layer has no data on ",
		[DECLINE_FORECAST] = "The data says what has happened, and cannot forecast ",
		[DECLINE_NO_DEFINITION] = "The semantic layer has no definition of "};
	Timestamp now = calendar_local(answer->asker->now, layer_zone(answer->asker->layer));

	if (call->kind == DECLINE_FORECAST && reading != NULL && reading->period != NIL &&
		ranges_span(reading->period).end <= now)
		return refusal("not_a_forecast", "The question's period is in the past.",
					   string_split("not_in_data no_definition", " "));
	return (ToolResult){.decline =
							decline_make(call->kind, psprintf("%s%s.", reasons[call->kind],
															  quote_phrase(answer, call->text)))};
}

ToolResult
tools_run(Answer *answer, const Reading *reading, const ToolRequest *call)
{
	if (call->problems != NIL)
		return (ToolResult){.problems = call->problems};
	switch (call->tool)
	{
		case TOOL_LIST_METRICS:
			return list_metrics(answer, call->text);
		case TOOL_DESCRIBE_METRIC:
			return show_metric(answer->asker, call->text);
		case TOOL_QUERY_METRIC:
			return query_metric(answer, reading, linitial(call->proposals));
		case TOOL_ASK_BACK:
			return ask_back(answer, reading, call);
		case TOOL_CANNOT_ANSWER:
			return cannot_answer(answer, reading, call);
	}
	pg_unreachable();
}
