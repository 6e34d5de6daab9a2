/*
 * http.c
 *		HTTP through libcurl's multi interface, which leaves the waiting to us, so a cancel is seen.
 *
 * Nothing raises inside libcurl's callbacks, and no handle or socket outlives a try. Redirects are
 * not followed, so the key goes only where the superuser sent it.
 */
#include "postgres.h"

#include <curl/curl.h>

#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "common/compat.h"
#include "model/http.h"

#define MAX_RETRIES 2
#define FIRST_BACKOFF_MS 500L
#define CONNECT_TIMEOUT_MS 10000L
#define POLL_MS 50
#define NOTICE_AFTER_MS 2000

/* One request, over all of its tries. */
typedef struct Exchange
{
	const HttpRequest *request;
	TimestampTz deadline;
	TimestampTz notice_at; /* DT_NOEND once given */

	CURLM *multi;
	CURL *easy;
	struct curl_slist *headers;

	/* Of the latest try */
	char *body;
	size_t length;
	CURLcode result;
	long status;
	curl_off_t retry_after_s;
} Exchange;

static long
ms_until(TimestampTz time)
{
	return TimestampDifferenceMilliseconds(GetCurrentTimestamp(), time);
}

static void
stay_responsive(Exchange *exchange)
{
	CHECK_FOR_INTERRUPTS();
	if (GetCurrentTimestamp() < exchange->notice_at)
		return;
	exchange->notice_at = DT_NOEND;
	ereport(NOTICE, errmsg("waiting for the language model"));
}

static size_t
receive(char *data, size_t size, size_t count, void *argument)
{
	Exchange *exchange = argument;

	if (size * count > exchange->request->max_reply_bytes - exchange->length)
		return 0;
	memcpy(exchange->body + exchange->length, data, size * count);
	exchange->length += size * count;
	return size * count;
}

static void
require_memory(bool is_allocated)
{
	if (!is_allocated)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
}

static void
add_header(Exchange *exchange, const char *header)
{
	struct curl_slist *headers = curl_slist_append(exchange->headers, header);

	require_memory(headers != NULL);
	exchange->headers = headers;
}

static void
open_handles(Exchange *exchange)
{
	CURL *easy = exchange->easy = curl_easy_init();

	exchange->multi = curl_multi_init();
	require_memory(easy != NULL && exchange->multi != NULL);
	add_header(exchange, "Content-Type: application/json");
	add_header(exchange, "Expect:");
	foreach_ptr (char, header, exchange->request->headers)
		add_header(exchange, header);

	curl_easy_setopt(easy, CURLOPT_URL, exchange->request->url);
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, exchange->headers);
	curl_easy_setopt(easy, CURLOPT_USERAGENT, "metric_agent/" METRIC_AGENT_VERSION);
	curl_easy_setopt(easy, CURLOPT_POSTFIELDS, exchange->request->body);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
	curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, Max(ms_until(exchange->deadline), 1L));
	require_memory(curl_multi_add_handle(exchange->multi, easy) == CURLM_OK);
}

/* Each of these accepts a handle that was never made. */
static void
close_handles(Exchange *exchange)
{
	curl_multi_remove_handle(exchange->multi, exchange->easy);
	curl_easy_cleanup(exchange->easy);
	curl_multi_cleanup(exchange->multi);
	curl_slist_free_all(exchange->headers);
	exchange->easy = NULL;
	exchange->multi = NULL;
	exchange->headers = NULL;
}

static void
transfer(Exchange *exchange)
{
	const CURLMsg *message;
	int count;

	while (curl_multi_perform(exchange->multi, &count) == CURLM_OK && count > 0)
	{
		pgstat_report_wait_start(PG_WAIT_EXTENSION);
		curl_multi_poll(exchange->multi, NULL, 0, POLL_MS, NULL);
		pgstat_report_wait_end();
		stay_responsive(exchange);
	}
	message = curl_multi_info_read(exchange->multi, &count);
	exchange->result = message != NULL ? message->data.result : CURLE_FAILED_INIT;
	curl_easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &exchange->status);
	curl_easy_getinfo(exchange->easy, CURLINFO_RETRY_AFTER, &exchange->retry_after_s);
}

static void
try_once(Exchange *exchange)
{
	exchange->length = 0;
	PG_TRY();
	{
		open_handles(exchange);
		transfer(exchange);
	}
	PG_CATCH();
	{
		close_handles(exchange);
		PG_RE_THROW();
	}
	PG_END_TRY();
	close_handles(exchange);
	exchange->body[exchange->length] = '\0';
}

/* A refused connection is not tried again: when the model is down, askers should hear at once. */
static bool
may_pass(const Exchange *exchange)
{
	if (exchange->result != CURLE_OK)
		return exchange->result == CURLE_GOT_NOTHING || exchange->result == CURLE_PARTIAL_FILE ||
			   exchange->result == CURLE_RECV_ERROR || exchange->result == CURLE_SEND_ERROR;
	if (exchange->status == 429)
		return strstr(exchange->body, "insufficient_quota") == NULL;
	return exchange->status == 408 || exchange->status == 409 || exchange->status >= 500;
}

/* False, at once, if the pause would outlast the deadline. */
static bool
pause_before_retry(Exchange *exchange, int retries)
{
	int64 asked_ms = (int64) Min(exchange->retry_after_s, PG_INT32_MAX) * 1000;
	TimestampTz until = TimestampTzPlusMilliseconds(
		GetCurrentTimestamp(), asked_ms > 0 ? asked_ms : FIRST_BACKOFF_MS << retries);

	if (until >= exchange->deadline)
		return false;
	while (ms_until(until) > 0)
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 Min(ms_until(until), POLL_MS), PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		stay_responsive(exchange);
	}
	return true;
}

static const char *
describe_failure(CURLcode result)
{
	switch (result)
	{
		case CURLE_COULDNT_CONNECT:
			return "its server accepts no connection";
		case CURLE_OPERATION_TIMEDOUT:
			return "it did not reply in time";
		case CURLE_WRITE_ERROR:
			return "its reply is too long";
		case CURLE_GOT_NOTHING:
		case CURLE_PARTIAL_FILE:
		case CURLE_RECV_ERROR:
		case CURLE_SEND_ERROR:
			return "its server hung up";
		default:
			return curl_easy_strerror(result);
	}
}

HttpReply
http_post(const HttpRequest *request)
{
	Exchange *exchange = palloc0(sizeof(Exchange));
	TimestampTz start = GetCurrentTimestamp();

	exchange->request = request;
	exchange->deadline = TimestampTzPlusMilliseconds(start, request->timeout_ms);
	exchange->notice_at = TimestampTzPlusMilliseconds(start, NOTICE_AFTER_MS);
	exchange->body = palloc(request->max_reply_bytes + 1);

	try_once(exchange);
	for (int retries = 0;
		 retries < MAX_RETRIES && may_pass(exchange) && pause_before_retry(exchange, retries);
		 retries++)
		try_once(exchange);

	if (exchange->result != CURLE_OK)
		return (HttpReply){.failure = describe_failure(exchange->result)};
	return (HttpReply){.status = (int) exchange->status, .body = exchange->body};
}
