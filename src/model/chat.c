/*
 * chat.c
 *		Gets a model's reply and reads it as a tool call. No other code sees a reply's text.
 */
#include "postgres.h"

#include "common/strings.h"
#include "model/json.h"
#include "model/quota.h"
#include "model/recording.h"
#include "model/settings.h"

/* Far more than any tool call needs; keeps a runaway reply out of later prompts and receipts. */
#define MAX_CALL_BYTES 16384

#define MAX_ALLOWED_SHOWN 30
#define END_OF_THINKING "</think>"
#define CALL_FORMAT "Reply with one JSON object: {\"tool\": ..., \"arguments\": {...}}."

bool
chat_is_configured(void)
{
	return model_settings.chat.url[0] != '\0' || model_settings.replay[0] != '\0';
}

void
chat_require_configured(void)
{
	if (!chat_is_configured())
		model_unavailable("none is configured", "A superuser can set metric_agent.model_url.");
}

static Completion
complete(const Answer *answer, const Chat *chat)
{
	const char *key = recording_key(chat);
	Completion completion;

	if (!recording_find(key, &completion))
	{
		if (model_settings.chat.url[0] == '\0')
			model_unavailable("the recording has no reply to these messages",
							  "The prompt or a refusal has changed since: record again.");
		quota_spend(answer->asker->role);
		completion = provider_complete(chat);
	}
	recording_add(key, answer->question, &completion);
	return completion;
}

/* Models wrap their JSON in thinking, prose and code fences; none of that is read. */
static Doc *
find_only_object(const char *text)
{
	const char *thought = strstr(text, END_OF_THINKING);
	const char *start = strchr(thought != NULL ? thought : text, '{');
	const char *rest;
	Doc *object;

	if (start == NULL)
		return NULL;
	object = model_json_read(model_to_utf8(start), &rest);
	return object != NULL && strchr(rest, '{') == NULL ? object : NULL;
}

static ToolCall
read_call(const Completion *completion)
{
	Doc *reply;
	Doc *arguments;

	if (completion->is_cut_off)
		return (ToolCall){.problem = "The reply was too long. " CALL_FORMAT};
	reply = find_only_object(completion->text);
	arguments = doc_get(reply, "arguments");
	if (doc_is_null(arguments))
		arguments = doc_object();
	if (!doc_is(doc_get(reply, "tool"), DOC_STRING) || !doc_is(arguments, DOC_OBJECT) ||
		strlen(doc_to_text(reply)) > MAX_CALL_BYTES)
		return (ToolCall){.problem = "That is not a tool call. " CALL_FORMAT};
	return (ToolCall){.tool = doc_get_text(reply, "tool"), .arguments = arguments};
}

static void
add_to_count(Doc *counts, const char *key, int amount)
{
	const char *count = doc_get_text(counts, key);

	doc_set(counts, key, doc_int((count != NULL ? strtoll(count, NULL, 10) : 0) + amount));
}

/* The provenance's "model": what all lanes together have spent on this answer. */
static void
count_usage(Answer *answer, const Completion *completion)
{
	Doc *usage = doc_get(answer->evidence, "model");

	if (usage == NULL)
		usage = doc_set(answer->evidence, "model", doc_object());
	doc_set_string(usage, "name", completion->model);
	add_to_count(usage, "calls", 1);
	add_to_count(usage, "input_tokens", completion->input_tokens);
	add_to_count(usage, "output_tokens", completion->output_tokens);
	add_to_count(usage, "refusals", 0);
}

ToolCall
chat_next_call(Answer *answer, Chat *chat)
{
	instr_time start = answer_clock();
	Completion completion = complete(answer, chat);
	ToolCall call = read_call(&completion);
	Doc *detail = doc_object();

	if (call.tool != NULL)
	{
		doc_set_string(detail, "tool", call.tool);
		doc_set(detail, "arguments", doc_copy(call.arguments));
	}
	chat->turns = strings_append(chat->turns, call.tool != NULL ? model_json_quote(detail)
																: "(not a tool call)");
	count_usage(answer, &completion);
	answer_note_time(answer, "model_ms", start);
	answer_note_step(answer, "model", call.tool != NULL ? "called a tool" : "called no tool",
					 detail);
	return call;
}

Doc *
chat_problems_to_doc(const List *problems)
{
	Doc *doc = doc_array();

	foreach_ptr (Problem, problem, problems)
	{
		Doc *entry = doc_append(doc, doc_object());

		doc_set_string(entry, "code", problem->code);
		doc_set_string(entry, "message", problem->message);
		if (problem->allowed != NIL)
			doc_set(entry, "allowed",
					doc_from_strings(list_copy_head(problem->allowed, MAX_ALLOWED_SHOWN)));
	}
	return doc;
}

Doc *
chat_send_refusal(Answer *answer, Chat *chat, const List *problems)
{
	Doc *refusal = doc_object();

	doc_set(refusal, "problems", chat_problems_to_doc(problems));
	chat->turns = lappend(chat->turns, psprintf("Refused: %s", model_json_quote(refusal)));
	add_to_count(doc_get(answer->evidence, "model"), "refusals", 1);
	return refusal;
}

void
chat_refuse(Answer *answer, Chat *chat, const List *problems)
{
	answer_note_step(answer, "check", "refused", chat_send_refusal(answer, chat, problems));
}

List *
chat_add_problem(List *problems, const char *code, const char *message, List *allowed)
{
	Problem *problem = palloc0(sizeof(Problem));

	problem->code = code;
	problem->message = message;
	problem->allowed = allowed;
	return lappend(problems, problem);
}
