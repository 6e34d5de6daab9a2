/*
 * recording.c
 *		Reads and writes recordings: files with a JSON object on each line.
 *
 * They are files, not tables, so that they survive a rollback and work in a read-only transaction.
 * Replayed replies are recorded too: a new recording holds all that a run used, and nothing else.
 */
#include "postgres.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/string.h"
#include "miscadmin.h"
#include "storage/fd.h"

#include "common/strings.h"
#include "model/json.h"
#include "model/recording.h"
#include "model/settings.h"

const char *
recording_key(const Chat *chat)
{
	Doc *sent = provider_messages(chat);

	if (chat->schema != NULL)
		doc_append(sent, chat->schema);
	return string_fingerprint(doc_to_text(sent));
}

static bool
read_entry(const char *line, const char *key, Completion *completion)
{
	Doc *entry = strstr(line, key) != NULL ? model_json_read(line, NULL) : NULL;

	if (!string_equal(doc_get_text(entry, "key"), key) || doc_get_text(entry, "reply") == NULL)
		return false;
	*completion = (Completion){.model = doc_get_text(entry, "model"),
							   .text = doc_get_text(entry, "reply"),
							   .is_cut_off = doc_is_true(doc_get(entry, "cut_off"))};
	(void) doc_to_int(doc_get(entry, "input_tokens"), &completion->input_tokens);
	(void) doc_to_int(doc_get(entry, "output_tokens"), &completion->output_tokens);
	return true;
}

static bool
find_in_file(FILE *file, const char *key, Completion *completion)
{
	bool is_found = false;
	StringInfoData line;

	initStringInfo(&line);
	while (!is_found && pg_get_line_buf(file, &line))
	{
		CHECK_FOR_INTERRUPTS();
		is_found = read_entry(line.data, key, completion);
	}
	FreeFile(file);
	return is_found;
}

bool
recording_find(const char *key, Completion *completion)
{
	FILE *file;

	if (model_settings.replay[0] == '\0')
		return false;
	file = AllocateFile(model_settings.replay, "r");
	if (file == NULL)
		model_unavailable(psprintf("its recording cannot be opened: %m"),
						  "metric_agent.model_replay must name a file on the database server.");
	if (find_in_file(file, key, completion))
		return true;

	/* Asked the same twice, a model may differ, and a replay could follow only one reply. */
	file = model_settings.record[0] == '\0' ? NULL : AllocateFile(model_settings.record, "r");
	return file != NULL && find_in_file(file, key, completion);
}

static const char *
entry_line(const char *key, const char *question, const Completion *completion)
{
	Doc *entry = doc_object();

	doc_set_string(entry, "question", question);
	doc_set_string(entry, "reply", completion->text);
	if (completion->is_cut_off)
		doc_set(entry, "cut_off", doc_bool(true));
	doc_set(entry, "input_tokens", doc_int(completion->input_tokens));
	doc_set(entry, "output_tokens", doc_int(completion->output_tokens));
	doc_set_string(entry, "model", completion->model);
	doc_set_string(entry, "key", key);
	return model_to_utf8(psprintf("%s\n", doc_to_text(entry)));
}

void
recording_add(const char *key, const char *question, const Completion *completion)
{
	const char *line;
	int file;

	if (model_settings.record[0] == '\0')
		return;
	line = entry_line(key, question, completion);

	/* One appending write keeps lines whole when several backends record at once. */
	file = OpenTransientFile(model_settings.record, O_WRONLY | O_APPEND | O_CREAT | PG_BINARY);
	if (file < 0 || write(file, line, strlen(line)) != (ssize_t) strlen(line))
		model_unavailable(psprintf("its reply cannot be recorded: %m"),
						  "metric_agent.model_record must name a file that the server can write.");
	CloseTransientFile(file);
}
