/*
 * http.h
 *		Posting JSON to a model's server.
 */
#ifndef METRIC_AGENT_MODEL_HTTP_H
#define METRIC_AGENT_MODEL_HTTP_H

#include "nodes/pg_list.h"

typedef struct HttpRequest
{
	const char *url;
	List *headers; /* strings: "Name: value" */
	const char *body;
	size_t max_reply_bytes;
	int timeout_ms; /* for all tries together */
} HttpRequest;

typedef struct HttpReply
{
	int status; /* 0 if no whole reply came; failure then says why, and names no address */
	const char *failure;
	const char *body;
} HttpReply;

/* Tries again while the trouble may pass. Raises only when the statement is cancelled. */
extern HttpReply http_post(const HttpRequest *request);

#endif
