/*
 * provider.c
 *		OpenAI's chat and embeddings APIs, which most servers copy, and Anthropic's Messages API.
 *
 * The key is read from its file for each call and goes into one header. Whatever a server sends is
 * cleared of it before anything else reads it, as some repeat the key in their errors.
 */
#include "postgres.h"

#include "storage/fd.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "model/http.h"
#include "model/json.h"
#include "model/provider.h"
#include "model/settings.h"

#define MAX_CHAT_REPLY_BYTES (1024 * 1024)
#define MAX_EMBEDDING_REPLY_BYTES (128 * 1024) /* for each text */
#define MAX_KEY_BYTES 8192
#define MAX_LOGGED_CHARACTERS 500

/* Shorter keys are placeholders, such as "none", and removing those would damage replies. */
#define MIN_SECRET_BYTES 8

#define SEE_LOG "The server log has the reply."

/* Hosted reasoning models refuse a temperature, and count their thinking as output. */
static const char *const default_parameters[] = {
	[PROVIDER_COMPATIBLE] = "{\"max_tokens\": 1024, \"temperature\": 0, \"seed\": 1}",
	[PROVIDER_OPENAI] = "{\"max_completion_tokens\": 4096}",
	[PROVIDER_ANTHROPIC] = "{\"max_tokens\": 4096}"};

/* The URL and model that last took a call without a schema after refusing it with one. */
static char *schemaless_model = NULL;

/* NULL if the endpoint has no key. */
static const char *
read_key(const Endpoint *endpoint)
{
	char *key;
	FILE *file;

	if (endpoint->key_file[0] == '\0')
		return NULL;
	key = palloc0(MAX_KEY_BYTES + 1);
	file = AllocateFile(endpoint->key_file, "r");
	if (file == NULL)
		model_unavailable(psprintf("its key file cannot be opened: %m"),
						  "The file must be on the database server, and readable by its user.");
	key[fread(key, 1, MAX_KEY_BYTES, file)] = '\0';
	FreeFile(file);

	for (size_t length = strlen(key); length > 0 && isspace((unsigned char) key[length - 1]);)
		key[--length] = '\0';
	for (const char *c = key; c == key || *c != '\0'; c++)
	{
		if (*c <= ' ' || *c > '~')
			model_unavailable("its key file holds something other than a key",
							  "Save the key alone, as one line of ASCII with no byte order mark.");
	}
	return key;
}

static List *
authentication(Provider provider, const char *key)
{
	List *headers = NIL;

	if (provider == PROVIDER_ANTHROPIC)
		headers = strings_append(headers, "anthropic-version: 2023-06-01");
	if (key == NULL)
		return headers;
	return lappend(headers, provider == PROVIDER_ANTHROPIC
								? psprintf("x-api-key: %s", key)
								: psprintf("Authorization: Bearer %s", key));
}

static HttpReply
post(const Endpoint *endpoint, Provider provider, const char *path, const Doc *body,
	 size_t max_reply_bytes)
{
	const char *key = read_key(endpoint);
	bool ends_in_slash = endpoint->url[strlen(endpoint->url) - 1] == '/';
	HttpRequest request = {.url = psprintf("%s%s%s", endpoint->url, ends_in_slash ? "" : "/", path),
						   .headers = authentication(provider, key),
						   .body = model_to_utf8(doc_to_text(body)),
						   .max_reply_bytes = max_reply_bytes,
						   .timeout_ms = model_settings.timeout_ms};
	HttpReply reply = http_post(&request);

	if (reply.status == 0)
		model_unavailable(reply.failure,
						  "Check the model's server, its URL and metric_agent.model_timeout.");
	if (key != NULL && strlen(key) >= MIN_SECRET_BYTES)
		reply.body = strings_join(string_split(reply.body, key), "[key]");
	return reply;
}

/* What a server says about a failure may name accounts and hosts, so only the log gets it. */
static void
reject_reply(HttpReply reply)
{
	char *excerpt = pnstrdup(reply.body, MAX_LOGGED_CHARACTERS);

	for (char *c = excerpt; *c != '\0'; c++)
	{
		if (*c < ' ' || *c > '~')
			*c = '?';
	}
	ereport(LOG_SERVER_ONLY,
			errmsg("a language model's server sent HTTP status %d: %s", reply.status, excerpt));
	if (reply.status == 401 || reply.status == 403)
		model_unavailable("its server refused the key", "Check the key file. " SEE_LOG);
	if (reply.status == 200)
		model_unavailable("its reply is not in the API's format",
						  "Check the URL and metric_agent.model_provider. " SEE_LOG);
	model_unavailable(psprintf("its server sent HTTP status %d", reply.status), SEE_LOG);
}

/* The array that every good reply of an API has under some key; *whole gets the reply. */
static Doc *
require_array(HttpReply reply, const char *key, Doc **whole)
{
	*whole = reply.status == 200 ? model_json_read(reply.body, NULL) : NULL;
	if (!doc_is(doc_get(*whole, key), DOC_ARRAY))
		reject_reply(reply);
	return doc_get(*whole, key);
}

static void
add_message(Doc *messages, const char *role, const char *content)
{
	Doc *message = doc_append(messages, doc_object());

	doc_set_string(message, "role", role);
	doc_set_string(message, "content", content);
}

Doc *
provider_messages(const Chat *chat)
{
	Doc *messages = doc_array();

	add_message(messages, "system", chat->system);
	foreach_ptr (char, turn, chat->turns)
		add_message(messages, foreach_current_index(turn) % 2 == 0 ? "user" : "assistant", turn);
	return messages;
}

static void
fill_openai_body(Doc *body, const Chat *chat, const Doc *schema)
{
	Doc *format;

	doc_set(body, "messages", provider_messages(chat));
	if (schema == NULL)
		return;
	format = doc_set(body, "response_format", doc_object());
	doc_set_string(format, "type", "json_schema");
	format = doc_set(format, "json_schema", doc_object());
	doc_set_string(format, "name", "tool_call");
	doc_set(format, "schema", schema);
}

static void
fill_anthropic_body(Doc *body, const Chat *chat, const Doc *schema)
{
	Doc *messages = provider_messages(chat);
	Doc *system = doc_append(doc_set(body, "system", doc_array()), doc_object());
	Doc *format;

	doc_set_string(system, "type", "text");
	doc_set_string(system, "text", chat->system);
	doc_set_string(doc_set(system, "cache_control", doc_object()), "type", "ephemeral");
	messages->items = list_delete_first(messages->items);
	doc_set(body, "messages", messages);
	if (schema == NULL)
		return;
	format = doc_set(doc_set(body, "output_config", doc_object()), "format", doc_object());
	doc_set_string(format, "type", "json_schema");
	doc_set(format, "schema", schema);
}

static void
apply_parameters(Doc *body)
{
	Doc *parameters;

	if (model_settings.parameters[0] == '\0')
		return;
	parameters = model_json_parse(model_settings.parameters);
	if (!doc_is(parameters, DOC_OBJECT))
		model_unavailable("metric_agent.model_parameters is not a JSON object",
						  "Set it to something like {\"temperature\": null}, or reset it.");
	foreach_doc (parameter, parameters)
	{
		if (doc_is_null(parameter))
			doc_remove(body, parameter->key);
		else
			doc_set(body, parameter->key, parameter);
	}
}

static HttpReply
post_chat(const Chat *chat, const Doc *schema)
{
	Provider provider = model_settings.provider;
	Doc *body = model_json_parse(default_parameters[provider]);

	doc_set_string(body, "model", model_settings.chat.name);
	if (provider == PROVIDER_ANTHROPIC)
		fill_anthropic_body(body, chat, schema);
	else
		fill_openai_body(body, chat, schema);
	apply_parameters(body);
	return post(&model_settings.chat, provider,
				provider == PROVIDER_ANTHROPIC ? "messages" : "chat/completions", body,
				MAX_CHAT_REPLY_BYTES);
}

/* Servers differ in the schemas they take. The prompt gives the format too, and code checks it. */
static HttpReply
post_chat_with_schema_if_taken(const Chat *chat)
{
	const char *model = psprintf("%s %s", model_settings.chat.url, model_settings.chat.name);
	HttpReply reply;

	if (chat->schema == NULL || string_equal(model, schemaless_model))
		return post_chat(chat, NULL);
	reply = post_chat(chat, chat->schema);
	if (reply.status != 400 && reply.status != 422)
		return reply;
	reply = post_chat(chat, NULL);
	if (reply.status == 200)
	{
		char *previous = schemaless_model;

		schemaless_model = MemoryContextStrdup(TopMemoryContext, model);
		if (previous != NULL)
			pfree(previous);
	}
	return reply;
}

static int
token_count(const Doc *reply, const char *key)
{
	int count;

	if (!doc_to_int(doc_get(doc_get(reply, "usage"), key), &count))
		return 0;
	return Min(Max(count, 0), PG_INT32_MAX / 4);
}

static Completion
read_openai_reply(HttpReply reply)
{
	Doc *whole;
	Doc *choice = doc_at(require_array(reply, "choices", &whole), 0);
	const char *text = doc_get_text(doc_get(choice, "message"), "content");

	if (doc_get(choice, "message") == NULL)
		reject_reply(reply);
	return (Completion){.text = text != NULL ? text : "",
						.is_cut_off = string_equal(doc_get_text(choice, "finish_reason"), "length"),
						.input_tokens = token_count(whole, "prompt_tokens"),
						.output_tokens = token_count(whole, "completion_tokens")};
}

static Completion
read_anthropic_reply(HttpReply reply)
{
	Doc *whole;
	Doc *blocks = require_array(reply, "content", &whole);
	const char *stop = doc_get_text(whole, "stop_reason");
	List *texts = NIL;

	foreach_doc (block, blocks)
	{
		if (string_equal(doc_get_text(block, "type"), "text") && doc_get_text(block, "text"))
			texts = strings_append(texts, doc_get_text(block, "text"));
	}
	return (Completion){.text = strings_join(texts, ""),
						.is_cut_off = string_equal(stop, "max_tokens") ||
									  string_equal(stop, "model_context_window_exceeded"),
						.input_tokens = token_count(whole, "input_tokens") +
										token_count(whole, "cache_creation_input_tokens") +
										token_count(whole, "cache_read_input_tokens"),
						.output_tokens = token_count(whole, "output_tokens")};
}

Completion
provider_complete(const Chat *chat)
{
	HttpReply reply = post_chat_with_schema_if_taken(chat);
	Completion completion = model_settings.provider == PROVIDER_ANTHROPIC
								? read_anthropic_reply(reply)
								: read_openai_reply(reply);

	completion.model = pstrdup(model_settings.chat.name);
	return completion;
}

static bool
is_vector(const Doc *doc)
{
	foreach_doc (element, doc)
	{
		if (!doc_is(element, DOC_NUMBER))
			return false;
	}
	return doc_is(doc, DOC_ARRAY) && doc_items(doc) != NIL;
}

List *
provider_embed(const List *texts)
{
	int count = list_length(texts);
	Doc **by_index = palloc0(count * sizeof(Doc *));
	Doc *body = doc_object();
	List *vectors = NIL;
	HttpReply reply;
	Doc *items;

	doc_set_string(body, "model", model_settings.embedding.name);
	doc_set(body, "input", doc_from_strings(texts));
	reply = post(&model_settings.embedding, PROVIDER_COMPATIBLE, "embeddings", body,
				 (size_t) count * MAX_EMBEDDING_REPLY_BYTES);
	items = require_array(reply, "data", &body);
	foreach_doc (item, items)
	{
		int index;

		if (doc_to_int(doc_get(item, "index"), &index) && index >= 0 && index < count)
			by_index[index] = doc_get(item, "embedding");
	}
	for (int i = 0; i < count; i++)
	{
		if (!is_vector(by_index[i]))
			reject_reply(reply);
		vectors = lappend(vectors, by_index[i]);
	}
	return vectors;
}
