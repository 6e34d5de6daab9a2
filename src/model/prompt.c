/*
 * prompt.c
 *		The prompt, in order of how often each part changes, so that servers can cache the most:
 *		instructions, the role's catalog, the calendar, the question.
 *
 * Any change here outdates the recordings.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "common/strings.h"
#include "model/json.h"
#include "model/pack.h"
#include "model/prompt.h"
#include "model/schema.h"
#include "model/tools.h"
#include "warehouse/spine.h"

static const char instructions[] =
	"You turn a business question into one tool call, in JSON. You never give a number yourself. "
	"A wrong number costs three times what a right one earns, and declining costs nothing: if the "
	"catalog lacks the very thing asked for, call cannot_answer. Never use something similar.\n"
	"Keep all that is Settled. In readings, give the name in your request that each Unread phrase "
	"means. If a call is refused, correct it or call cannot_answer.\n";

static const char examples[] =
	"Examples, from a library's catalog:\n"
	"Question: \"Top 2 branches by loans in May 2021\"\n"
	"{\"tool\": \"query_metric\", \"arguments\": {\"metrics\": [\"loans\"], \"filters\": {\"metric_time__month\": \"2021-05\"}, \"group_by\": [\"loan__branch\"], \"order_by\": [\"-loans\"], \"limit\": 2}}\n"
	"Question: \"How many DVD loans in 2019?\"\n"
	"{\"tool\": \"query_metric\", \"arguments\": {\"metrics\": [\"loans\"], \"filters\": {\"metric_time__year\": \"2019\", \"loan__format\": \"dvd\"}}}\n"
	"Question: \"What was our heating bill in 2020?\"\n"
	"{\"tool\": \"cannot_answer\", \"arguments\": {\"kind\": \"not_in_data\", \"phrase\": \"heating bill\"}}\n"
	"Question: \"late fees in 2020\"\n"
	"Settled: {\"filters\": {\"metric_time__year\": \"2020\"}}\n"
	"Unread: [\"late fees\"]\n"
	"{\"tool\": \"query_metric\", \"arguments\": {\"metrics\": [\"fines\"], \"filters\": {\"metric_time__year\": \"2020\"}, \"readings\": {\"late fees\": \"fines\"}}}\n"
	"Question: \"loans to keen readers\"\n"
	"Settled: {\"metrics\": [\"loans\"]}\n"
	"Unread: [\"keen readers\"]\n"
	"{\"tool\": \"cannot_answer\", \"arguments\": {\"kind\": \"no_definition\", \"phrase\": \"keen readers\"}}\n";

static void
write_calendar(StringInfo out, Asker *asker)
{
	Timestamp now = calendar_local(asker->now, layer_zone(asker->layer));

	appendStringInfo(out, "Times take a grain, as in metric_time__month: %s.\n",
					 strings_join(pack_grains(asker->layer), ", "));
	appendStringInfo(out, "Today is %s, %s. Weeks start on %s.\n",
					 weekday_name(calendar_weekday(now)), calendar_day_text(now),
					 weekday_name(asker->layer->week_start));
	foreach_ptr (CustomGrain, grain, asker->layer->custom_grains)
	{
		const CustomPeriod *period = spine_period_at(asker, grain, now);

		if (period != NULL)
			appendStringInfo(out, "This %s is %s, from %s.\n", grain->name,
							 model_json_quote(doc_string(period->label)),
							 calendar_day_text(period->range.start));
	}
}

static List *
metrics_in_play(const Layer *layer, const Reading *reading)
{
	List *metrics = NIL;

	if (reading == NULL)
		return NIL;
	foreach_ptr (char, name, doc_strings(doc_get(reading->placed, "metrics")))
		metrics = lappend(metrics, layer_metric(layer, name));
	return list_concat_unique_ptr(list_delete_ptr(metrics, NULL), reading->candidates);
}

static const char *
question_turn(const Answer *answer, const Reading *reading)
{
	const char *turn = psprintf("Question: %s", model_json_quote(doc_string(answer->question)));

	if (reading == NULL)
		return turn;
	return psprintf("%s\nSettled: %s\nUnread: %s", turn,
					model_json_quote(tools_model_part(reading->placed)),
					model_json_quote(doc_from_strings(reading->unplaced)));
}

Chat
prompt_open_chat(Answer *answer, const Reading *reading)
{
	Pack pack = pack_build(answer, metrics_in_play(answer->asker->layer, reading));
	StringInfoData system;

	initStringInfo(&system);
	appendStringInfo(&system, "%s\nTools:\n", instructions);
	for (Tool tool = 0; tool < TOOL_COUNT; tool++)
		appendStringInfo(&system, "- %s: %s\n", tool_name(tool), tool_description(tool));
	appendStringInfo(&system, "\n%s\nOur catalog of metrics:\n%s", examples, pack.text);
	write_calendar(&system, answer->asker);
	return (Chat){.system = system.data,
				  .turns = strings_append(NIL, question_turn(answer, reading)),
				  .schema = schema_of_reply(answer->asker, reading, pack.is_whole)};
}
