/*
 * failure.c
 *		From a raised error to a failure that any asker may read.
 *
 * The server's messages quote table names, hosts and the values of rows, any of which may be hidden
 * from the asker. So only the extension's own messages are passed on. The rest are replaced by a
 * fixed sentence, and go to the server's log and to the layer's owners.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "answer/call.h"
#include "common/errors.h"

typedef struct FailureKind
{
	int sqlstate; /* or a whole class */
	const char *code;
	const char *message; /* NULL if the error is the extension's own */
} FailureKind;

#define UNAVAILABLE "The warehouse cannot be reached. Try again later."
#define MEND_LAYER " An owner of the layer can find the cause with metric_check()."

/* The first that fits counts. */
static const FailureKind failure_kinds[] = {
	{ERRCODE_METRIC_NO_LAYER, "NO_LAYER", NULL},
	{ERRCODE_METRIC_INVALID_REQUEST, "INVALID_REQUEST", NULL},
	{ERRCODE_METRIC_TOO_MANY_ROWS, "TOO_MANY_ROWS", NULL},
	{ERRCODE_METRIC_CONTRACT_MISMATCH, "RESULT_CONTRACT_MISMATCH", NULL},
	{ERRCODE_METRIC_TIMEOUT, "TIMEOUT", NULL},
	{ERRCODE_METRIC_MODEL_UNAVAILABLE, "MODEL_UNAVAILABLE", NULL},
	{ERRCODE_METRIC_STEP_LIMIT, "STEP_LIMIT", NULL},
	{ERRCODE_METRIC_VERSION_MISMATCH, "VERSION_MISMATCH", NULL},
	{ERRCODE_METRIC_INVALID_LAYER, "INVALID_LAYER", "The layer has a fault." MEND_LAYER},
	{ERRCODE_UNDEFINED_TABLE, "RELATION_NOT_FOUND", "A table of the layer is missing." MEND_LAYER},
	{ERRCODE_UNDEFINED_SCHEMA, "RELATION_NOT_FOUND", "A table of the layer is missing." MEND_LAYER},
	{ERRCODE_UNDEFINED_COLUMN, "COLUMN_NOT_FOUND", "A column of the layer is missing." MEND_LAYER},
	{ERRCODE_INSUFFICIENT_PRIVILEGE, "PERMISSION_DENIED",
	 "The database refused access to something that this answer reads. Ask an owner of the layer."},
	{ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED, "PERMISSION_DENIED",
	 "The user mapping for the warehouse needs a password. Ask an owner of the layer."},
	{ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION, "PERMISSION_DENIED",
	 "The warehouse refused the login. Ask an owner of the layer."},
	{ERRCODE_LOCK_NOT_AVAILABLE, "TIMEOUT", "A table stayed locked for too long. Try again later."},
	{ERRCODE_CONNECTION_EXCEPTION, "WAREHOUSE_UNAVAILABLE", UNAVAILABLE},
	{ERRCODE_OPERATOR_INTERVENTION, "WAREHOUSE_UNAVAILABLE", UNAVAILABLE},
	{ERRCODE_FDW_ERROR, "WAREHOUSE_UNAVAILABLE", UNAVAILABLE},
	{ERRCODE_TRANSACTION_ROLLBACK, "CONFLICT", "Another transaction got in the way. Try again."},
	{ERRCODE_INSUFFICIENT_RESOURCES, "OUT_OF_RESOURCES",
	 "The database ran out of memory, disk or connections. Ask for less, or try again later."},
	{ERRCODE_PROGRAM_LIMIT_EXCEEDED, "TOO_COMPLEX", "This is too large to run. Ask for less."},
	{ERRCODE_DATA_EXCEPTION, "DATA_ERROR",
	 "A value could not be computed, or is not of the type needed. Check the request's values."},
	{ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION, "INVALID_SQL",
	 "The database refused the SQL for this answer." MEND_LAYER},
};

static const FailureKind *
failure_kind(int sqlstate)
{
	static const FailureKind unknown = {0, "INTERNAL_ERROR",
										"Something went wrong. The server's log has the cause."};

	for (size_t i = 0; i < lengthof(failure_kinds); i++)
	{
		const FailureKind *kind = &failure_kinds[i];

		if (kind->sqlstate == sqlstate || kind->sqlstate == ERRCODE_TO_CATEGORY(sqlstate))
			return kind;
	}
	return &unknown;
}

static char *
error_in_full(const ErrorData *error)
{
	char *text = psprintf("%s.%s%s%s%s", error->message, error->detail ? " " : "",
						  error->detail ? error->detail : "", error->hint ? " " : "",
						  error->hint ? error->hint : "");

	text[0] = (char) pg_ascii_toupper((unsigned char) text[0]);
	return text;
}

void
failure_from_error(Answer *answer, const ErrorData *error)
{
	const FailureKind *kind = failure_kind(error->sqlerrcode);
	const char *cause = error_in_full(error);

	answer_fail(answer, kind->code, kind->message != NULL ? kind->message : cause);
	answer->failure_sqlstate = error->sqlerrcode;
	answer_note_step(answer, answer->stage != NULL ? answer->stage : "read", kind->code, NULL);
	if (kind->message == NULL)
		return;
	if (answer->asker != NULL ? answer->asker->is_owner : superuser())
		answer->failure_detail = cause;
	ereport(LOG_SERVER_ONLY,
			(errmsg("metric_agent answer %s failed: %s", answer->id, kind->code),
			 errdetail_internal("%s", cause), errhidestmt(true), errhidecontext(true)));
}
