/*
 * inbox.h
 *		JSON-RPC messages from standard input, one a line, read ahead so that a cancel is seen in
 *		time.
 */
#ifndef METRIC_AGENT_INBOX_H
#define METRIC_AGENT_INBOX_H

#include "client/client.h"

typedef struct Message
{
	char *text;
	json_object *json; /* NULL if the line is not JSON, or is too long */
	struct Message *next;
} Message;

/* Waits for the next message; NULL at the end of input. */
extern Message *inbox_take(void);
extern void inbox_free(Message *message);

/* Waits until the socket can be read, or more input has been. */
extern void inbox_wait(int socket);

/* Whether a message still in the inbox cancels the request with this id. */
extern bool inbox_cancels(json_object *id);

#endif
