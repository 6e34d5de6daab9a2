/*
 * inbox.c
 *		Reading ahead on standard input. It uses read(), since poll() cannot see stdio's buffer.
 */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/inbox.h"

#define MAX_LINE_BYTES (4 * 1024 * 1024)

static Message *first = NULL;
static Message **last = &first;
static bool has_ended = false;

static char line[MAX_LINE_BYTES + 1];
static size_t line_length = 0; /* counts on past what the buffer holds */

static json_object *
parse_line(void)
{
	json_tokener *tokener = json_tokener_new();
	json_object *json;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	json = json_tokener_parse_ex(tokener, line, (int) line_length + 1);
	json_tokener_free(tokener);
	return json;
}

static void
end_line(void)
{
	bool fits = line_length <= MAX_LINE_BYTES;

	line[fits ? line_length : 0] = '\0';
	if (!fits || line[strspn(line, " \t\r")] != '\0')
	{
		Message *message = malloc(sizeof(Message));

		if (message == NULL)
			fail(EXIT_PROBLEM, "out of memory");
		*message = (Message){text_format("%s", line), fits ? parse_line() : NULL, NULL};
		*last = message;
		last = &message->next;
	}
	line_length = 0;
}

static void
read_more(void)
{
	char chunk[8192];
	ssize_t length = read(STDIN_FILENO, chunk, sizeof(chunk));

	if (length < 0 && errno != EINTR)
		fail(EXIT_PROBLEM, "could not read standard input: %s", strerror(errno));
	has_ended = length == 0;
	if (has_ended)
		end_line();
	for (ssize_t i = 0; i < length; i++)
	{
		if (chunk[i] == '\n')
			end_line();
		else if (line_length++ < MAX_LINE_BYTES)
			line[line_length - 1] = chunk[i];
	}
}

Message *
inbox_take(void)
{
	Message *message;

	while (first == NULL && !has_ended)
		read_more();
	message = first;
	if (message != NULL && (first = message->next) == NULL)
		last = &first;
	return message;
}

void
inbox_free(Message *message)
{
	json_object_put(message->json);
	free(message->text);
	free(message);
}

void
inbox_wait(int socket)
{
	struct pollfd sources[] = {{.fd = socket, .events = POLLIN},
							   {.fd = has_ended ? -1 : STDIN_FILENO, .events = POLLIN}};

	if (poll(sources, lengthof(sources), -1) > 0 && sources[1].revents != 0)
		read_more();
}

bool
inbox_cancels(json_object *id)
{
	for (const Message *message = first; message != NULL; message = message->next)
	{
		const char *method = json_member_text(message->json, "method");
		json_object *target;

		if (method != NULL && strcmp(method, "notifications/cancelled") == 0 &&
			json_pointer_get(message->json, "/params/requestId", &target) == 0 &&
			json_object_equal(target, id))
			return true;
	}
	return false;
}
