/*
 * settings.c
 *		The library's start-up, which does nothing but define settings.
 */
#include "postgres.h"

#include <limits.h>

#include "access/xact.h"
#include "fmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"

#include "api/settings.h"
#include "common/calendar.h"
#include "model/settings.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

bool setting_follow_up = false;
bool setting_flush_receipts = false;
int setting_receipt_days = 90;
int setting_max_rows = 10000;
int setting_timeout_ms = 0;
int setting_generated_timeout_ms = 30000;
double setting_generated_max_cost = 1e7;
bool setting_send_whole = true;
bool setting_use_rollups = true;
static char *setting_now = NULL;

static void
explain_bad_now(void *argument)
{
	errcontext("setting metric_agent.now, which takes a timestamp or an empty string");
}

TimestampTz
settings_now(void)
{
	ErrorContextCallback context = {.callback = explain_bad_now, .previous = error_context_stack};
	TimestampTz now;

	if (setting_now[0] == '\0')
		return GetCurrentStatementStartTimestamp();
	error_context_stack = &context;
	now = DatumGetTimestampTz(DirectFunctionCall3(timestamptz_in, CStringGetDatum(setting_now),
												  ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
	(void) calendar_fields(now); /* refuses infinity */
	error_context_stack = context.previous;
	return now;
}

void
_PG_init(void)
{
	DefineCustomStringVariable("metric_agent.now",
							   "Stands in for the clock when relative periods are resolved.", NULL,
							   &setting_now, "", PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomBoolVariable("metric_agent.follow_up",
							 "Makes metric_ask reply to its own last answer.", NULL,
							 &setting_follow_up, false, PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomBoolVariable(
		"metric_agent.flush_receipts",
		"Makes a transaction that wrote only receipts wait for them to reach disk.", NULL,
		&setting_flush_receipts, false, PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("metric_agent.receipt_days", "How many days receipts are kept.",
							"Zero keeps them for good.", &setting_receipt_days, 90, 0, 36500,
							PGC_SUSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("metric_agent.max_rows", "The most rows that an answer may hold.", NULL,
							&setting_max_rows, 10000, 1, 1000000, PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomIntVariable("metric_agent.timeout",
							"The longest that one statement may run on the warehouse.",
							"Zero means no limit.", &setting_timeout_ms, 0, 0, INT_MAX, PGC_SUSET,
							GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"metric_agent.generated_timeout", "The longest that generated SQL may run.", NULL,
		&setting_generated_timeout_ms, 30000, 1, INT_MAX, PGC_SUSET, GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomRealVariable("metric_agent.generated_max_cost",
							 "The highest cost that the planner may estimate for generated SQL.",
							 NULL, &setting_generated_max_cost, 1e7, 0, 1e300, PGC_SUSET, 0, NULL,
							 NULL, NULL);
	DefineCustomBoolVariable(
		"metric_agent.send_whole",
		"Sends statements whole to a postgres_fdw server that has their tables.",
		"When off, they go through the planner and the wrapper.", &setting_send_whole, true,
		PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomBoolVariable("metric_agent.use_rollups", "Lets the compiler read current rollups.",
							 NULL, &setting_use_rollups, true, PGC_USERSET, 0, NULL, NULL, NULL);
	model_settings_define();
	MarkGUCPrefixReserved("metric_agent");
}
